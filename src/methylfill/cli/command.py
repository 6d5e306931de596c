"""Turn a stage into a Typer command."""

import inspect
import sys
from collections.abc import Callable, Iterator
from dataclasses import MISSING, Field, fields
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand

from methylfill.core import progress
from methylfill.core.options import flag
from methylfill.core.parallel import THREADS_HELP, keep_freed_memory, limit_threads, size_library_pools
from methylfill.stages.execute import execute, written
from methylfill.stages.idle import idle_options
from methylfill.stages.job import Job
from methylfill.stages.stage import Listing, Stage

REQUIRED = inspect.Parameter.empty


class GroupedCommand(TyperCommand):
    """Help with a section for each group of options. Typer's own sections need Rich, which is slow to import."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                if parameter.param_type_name == "argument":
                    sections["Inputs"] = [(parameter.metavar or "", record[1])]
                else:
                    sections.setdefault(getattr(parameter, "rich_help_panel", None) or "General", []).append(record)
        # Few need the settings of single methods, and they are many.
        for title, records in sorted(sections.items(), key=lambda section: section[0].startswith("Settings")):
            with formatter.section(title):
                formatter.write_dl(records, col_max=26)


def as_command(stage: Stage) -> Callable[..., None]:
    def command(*, threads: int | None, inputs: list[Path] | Path | None = None, **values: Any) -> None:
        with limit_threads(threads), progress.show():
            size_library_pools()
            keep_freed_memory()
            job = Job(stage, [inputs] if isinstance(inputs, Path) else inputs or [], values)
            execute(job)
            print_outcome(job)

    parameters = list(_parameters(stage))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _parameter(name: str, kind: Any, info: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=Annotated[kind, info], default=default)


def _parameters(stage: Stage) -> Iterator[inspect.Parameter]:
    if inputs := stage.inputs:
        argument = typer.Argument(metavar=inputs.metavar, help=inputs.description)
        yield _parameter("inputs", list[Path] if inputs.many else Path, argument, None if inputs.optional else REQUIRED)
    for number, destination in enumerate(stage.destinations):
        names = [flag(destination.option), *([] if number else ["-o"])]
        metavar = "DIR" if destination.folder else "FILE"
        info = typer.Option(*names, help=destination.description, metavar=metavar, rich_help_panel="Outputs")
        yield _parameter(destination.option, Path, info, REQUIRED if destination.required else None)
    for group in stage.options:
        yield from (_option(stage, declared, group.title_of(declared.name)) for declared in fields(group))
    if stage.listing:
        yield _parameter("list", bool, _list_option(stage.listing), False)
    yield _parameter("threads", int, typer.Option(help=THREADS_HELP, metavar="N"), None)


def _option(stage: Stage, declared: Field[Any], title: str) -> inspect.Parameter:
    text, choices, default = declared.metadata["help"], declared.metadata["choices"], stage.default(declared)
    name = flag(declared.name)
    info = typer.Option(
        f"{name}/--no-{name[2:]}" if default is True else name,
        help=f"{text} One of: {', '.join(choices)}." if choices else text,
        hidden=declared.name in (*stage.unused, *stage.rare),
        metavar=None if declared.type is bool else _metavar(declared),
        rich_help_panel=title,
    )
    return _parameter(declared.name, declared.type, info, REQUIRED if default is MISSING else default)


def _metavar(declared: Field[Any]) -> str:
    kind, *_ = get_args(declared.type) or (declared.type,)
    return "NAME" if declared.metadata["choices"] else {int: "N", float: "NUMBER", str: "TEXT", Path: "PATH"}[kind]


def _list_option(listing: Listing) -> Any:
    def show(asked: bool) -> None:
        if asked:
            typer.echo("\n".join(listing.lines()))
            raise typer.Exit

    return typer.Option("--list", callback=show, is_eager=True, help=listing.description)


def print_outcome(job: Job) -> None:
    if job.text:
        typer.echo(job.text)
    lines = [*job.closing_lines(), *(f"Warning: {message}" for message in idle_options(job))]
    for destination, place in written(job):
        pages = [path for output, path in destination.paths(place).items() if output.kind == "page"]
        lines += [f"Wrote {path}" for path in dict.fromkeys([*pages, place])]
    for line in lines:
        print(progress.printable(line), file=sys.stderr)

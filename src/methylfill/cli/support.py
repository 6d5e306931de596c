"""Turn a plain function into a Typer command: expand its option groups, and add --threads."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import Field, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from methylfill.core import progress
from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, flag
from methylfill.core.parallel import keep_freed_memory, limit_threads, size_library_pools
from methylfill.formats.writing.atomic import refuse_overwrite

Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Data files or folders, merged into one matrix.")
]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write; the format follows the extension.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Most threads to use. Default: every available core.")]


def _parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _option(declared: Field[Any], default: Any) -> inspect.Parameter:
    text, choices = declared.metadata["help"], declared.metadata["choices"]
    name = flag(declared.name)
    names = f"{name}/--no-{name[2:]}" if default is True else name
    info = typer.Option(names, help=f"{text} One of: {', '.join(choices)}." if choices else text)
    return _parameter(declared.name, Annotated[declared.type, info], default)


def option_groups(function: Callable[..., None]) -> dict[str, type[OptionGroup]]:
    return {
        name: parameter.annotation
        for name, parameter in inspect.signature(function).parameters.items()
        if isinstance(parameter.annotation, type) and issubclass(parameter.annotation, OptionGroup)
    }


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """A parameter annotated with an OptionGroup becomes that group's options; a subclass may change defaults."""
    groups = option_groups(function)
    parameters = []
    for name, parameter in inspect.signature(function).parameters.items():
        if name in groups:
            parameters += [_option(declared, declared.default) for declared in fields(groups[name])]
        else:
            parameters.append(_parameter(name, parameter.annotation, parameter.default))
    parameters.append(_parameter("threads", Threads, None))

    @wraps(function)
    def command(*, threads: int | None, **values: Any) -> None:
        with limit_threads(threads), progress.show():
            size_library_pools()
            keep_freed_memory()
            built = {
                name: group(**{declared.name: values.pop(declared.name) for declared in fields(group)})
                for name, group in groups.items()
            }
            outputs = [values["output"]] if values.get("output") else []
            outputs += [path for group in built.values() for path in group.outputs()]
            if len({path.resolve() for path in outputs}) < len(outputs):
                raise MethylfillError(f"{outputs[-1]}: two outputs would be written here. Give each its own name.")
            protect_inputs(outputs, values.get("inputs") or [], built.values())
            function(**values, **built)

    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[Path], groups: Iterable[OptionGroup]) -> None:
    refuse_overwrite(outputs, [*inputs, *(path for group in groups for path in group.paths())])

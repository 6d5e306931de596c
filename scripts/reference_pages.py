"""Write the manual's references for the command line and Python from the stages. A test fails while they are stale."""

from collections.abc import Iterable, Iterator
from dataclasses import MISSING, Field
from pathlib import Path
from typing import Any

from methylfill import api
from methylfill.core.options import flag
from methylfill.stages.registry import STAGES
from methylfill.stages.stage import Stage

DOCS = Path(__file__).resolve().parent.parent / "docs"
GENERATED = "<!-- Written by scripts/reference_pages.py. Do not edit. -->"


def table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def anchor(heading: str) -> str:
    return "#" + "-".join("".join(letter for letter in heading.lower() if letter.isalnum() or letter in " -").split())


def sections(stage: Stage) -> dict[str, list[Field[Any]]]:
    """The options that a stage uses, under their headings in --help."""
    found: dict[str, list[Field[Any]]] = {}
    for group in stage.options:
        for declared in stage.shown(group):
            found.setdefault(group.title_of(declared.name), []).append(declared)
    return found


def option_row(declared: Field[Any]) -> tuple[str, str, str]:
    name, default, choices = flag(declared.name), declared.default, declared.metadata["choices"]
    text = declared.metadata["help"] + (f" One of: {', '.join(choices)}." if choices else "")
    if isinstance(default, bool):
        return f"`{name}`, `--no-{name[2:]}`" if default else f"`{name}`", "on" if default else "off", text
    return f"`{name}`", "required" if default is MISSING else "" if default is None else f"`{default}`", text


def command(stage: Stage) -> Iterator[str]:
    places = [f"{flag(each.option)} {'DIR' if each.folder else 'FILE'}" for each in stage.destinations if each.required]
    words = ["methylfill", stage.name, *([stage.inputs.metavar] if stage.inputs else []), *places]
    yield from (f"### {stage.name}", stage.summary, f"```text\n{' '.join(words)}\n```")
    arguments = [(f"`{stage.inputs.metavar}`", stage.inputs.description)] if stage.inputs else []
    arguments += [(f"`{flag(each.option)}`", each.description) for each in stage.destinations]
    arguments += [("`--list`", stage.listing.description)] if stage.listing else []
    yield table(("Argument", "Meaning"), arguments)
    if len(stage.outputs) > 1:
        yield table(("Output", "Holds"), ((f"`{output.file}`", output.description) for output in stage.outputs))
    if links := [f"[{title}]({anchor(title)})" for title in sections(stage)]:
        yield f"Options: {'; '.join(links)}."
    for name, value in stage.defaults.items():
        if name not in stage.unused:
            yield f"In this command, the default of `{flag(name)}` is `{value}`."


def command_line() -> Iterator[str]:
    yield "# Command line reference"
    yield (
        "Most studies need only [`run`](#run), and the other commands do one part of its work each. Each command below "
        "links to its groups of [options](#options). It may not use every option of a group, and "
        "`methylfill COMMAND --help` lists just those that it does. Every command takes `--threads N`, which limits "
        "the processor cores that it uses."
    )
    yield (
        "`methylfill methods` lists the [methods of filling](methods.md), `methylfill --version` shows the version, "
        "and `methylfill --r-helper` prints the function that [opens a result in R](r.md#opening-a-result-in-r)."
    )
    yield "## Commands"
    options: dict[str, dict[str, Field[Any]]] = {}
    for stage in STAGES.values():
        yield from command(stage)
        for title, declared in sections(stage).items():
            options.setdefault(title, {}).update({each.name: each for each in declared})
    yield "## Options"
    for title, by_name in options.items():
        yield from (f"### {title}", table(("Option", "Default", "Meaning"), map(option_row, by_name.values())))


def python() -> Iterator[str]:
    yield "# Python reference"
    yield (
        "[Python](python.md) introduces these functions and what they return. Each keyword is the "
        "[command's option](cli.md#options) of the same name, with `_` in place of `-`."
    )
    for name, stage in api.FUNCTIONS.items():
        keywords = list(api.keywords(stage))
        first = [keyword.name for keyword in keywords if keyword.name == "data" or keyword.default is api.REQUIRED]
        yield from (f"## {name}", f"`methylfill.{name}({', '.join([*first, '...'])}) -> {api.return_type(stage)}`")
        yield f"{stage.summary} It does what [`methylfill {stage.name}`](cli.md{anchor(stage.name)}) does."
        if stage.example:
            yield f"```python\n{stage.example}\n```"
        returned = [output for output in stage.outputs if output.kind in api.RETURNED and not stage.returns]
        if returned:
            rows = ((f"`.{output.name}`", f"`{api.RETURNED[output.kind]}`", output.description) for output in returned)
            yield table(("Attribute", "Type", "Holds"), rows)
        yield "Keywords: " + ", ".join(f"`{keyword.name}`" for keyword in keywords if keyword.name != "data") + "."


def pages() -> dict[Path, str]:
    parts = {"cli.md": command_line(), "api.md": python()}
    return {DOCS / name: "\n\n".join([GENERATED, *paragraphs]) + "\n" for name, paragraphs in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")

"""What the generators share."""

from dataclasses import Field
from pathlib import Path, PurePosixPath
from typing import Any

import jinja2

from methylfill import __version__
from methylfill.core.platforms import PLATFORMS
from methylfill.formats.writing.write import companion_of
from methylfill.stages.commands.cells import CELL_REFERENCES
from methylfill.stages.run import BETAS
from methylfill.stages.stage import Destination, Output, Stage

ROOT = Path(__file__).resolve().parents[2]
NOTICE = "Written by `make forms` from the registry of stages. Do not edit."

# Options that take one of these words, or else a file.
WORD_OR_FILE = {
    "reference": ("atlas", "blood", "none"),
    "cell_reference": tuple(CELL_REFERENCES),
    "target": tuple(PLATFORMS),
}

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=jinja2.StrictUndefined,
    autoescape=jinja2.select_autoescape(["xml.jinja"]),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(notice=NOTICE, version=__version__, **values)


def options_of(stage: Stage) -> list[Field[Any]]:
    return [declared for group in stage.options for declared in stage.shown(group)]


def extension(output: Output) -> str:
    return "".join(PurePosixPath(output.file).suffixes)


def companion(output: Output, path: str) -> str:
    """The file beside a table of betas that marks its filled cells, or nothing for any other output."""
    return companion_of(Path(path)).as_posix() if output.name == BETAS.name else ""


def usual_place(destination: Destination) -> str:
    """Where a destination's outputs lie in the folder of a run."""
    output, path = next(iter(destination.paths(Path()).items()))
    return (output.file.removesuffix(path.as_posix()).rstrip("/") or ".") if destination.folder else output.file

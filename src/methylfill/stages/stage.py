"""How a stage is declared. The command line, Python, Nextflow and Galaxy are all derived from these declarations."""

import os
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Literal

from methylfill.annotation.options import GenomeOptions, IslandsOptional
from methylfill.core.options import OptionGroup
from methylfill.formats.options import ReadOptions
from methylfill.formats.registry import writable
from methylfill.formats.writing.write import TABLE_EXTENSIONS
from methylfill.quality.options import FilterOptions

if TYPE_CHECKING:
    from methylfill.stages.job import Job

type Work = Callable[[Job], None]

READING = (ReadOptions, GenomeOptions)
LOADING = (FilterOptions, *READING)
LOADING_TO_SCORE = (FilterOptions, ReadOptions, IslandsOptional)


@dataclass(frozen=True)
class Input:
    """The arguments of a command."""

    metavar: str
    description: str
    many: bool = True
    optional: bool = False


DATA = Input("INPUT...", "Data files or folders, merged into one matrix.")


@dataclass(frozen=True)
class Output:
    """Something that a stage makes.

    The work keeps a Dataset for a matrix, a Polars DataFrame for a table and text for a page. For files it keeps a
    function that writes them, given the path or, if the destination is a folder, the folder.
    """

    name: str  # Its attribute in Python, channel in Nextflow and dataset in Galaxy.
    file: str  # Its path in the folder of a run. With a *, a pattern for several files.
    description: str
    kind: Literal["matrix", "table", "page", "files"] = "table"
    optional: bool = False  # Whether some data or options give none.
    heading: str = ""  # How an optional table starts, by which an earlier copy is told from a user's own file.


@dataclass(frozen=True)
class Destination:
    """An option that says where outputs go: the file of one, or a folder for several."""

    option: str
    description: str
    outputs: tuple[Output, ...]
    folder: bool = False
    required: bool = True  # On the command line. Python returns the outputs, and so needs no destination for them.
    extensions: tuple[str, ...] = ()  # Those that the file may have. None listed means any.
    listed: bool = False  # Whether the folder gets a list of what was written, and loses earlier outputs.

    def paths(self, place: Path) -> dict[Output, Path]:
        """Outputs that share a subfolder in a run, such as qc/, go straight into their own stage's folder."""
        if not self.folder:
            return dict.fromkeys(self.outputs, place)
        shared = os.path.commonpath([PurePosixPath(output.file).parent for output in self.outputs])
        return {output: place / PurePosixPath(output.file).relative_to(shared) for output in self.outputs}


def matrix_file(output: Output) -> Destination:
    description = "The matrix to write. Its extension names the format; only .h5ad holds every layer."
    return Destination("output", description, (output,), extensions=tuple(writable()))


def table_file(output: Output) -> Destination:
    return Destination("output", f"The table to write, such as {output.file}.", (output,), extensions=TABLE_EXTENSIONS)


@dataclass(frozen=True)
class RunStep:
    """A stage's part in `run`, which also takes these options and writes the stage's outputs."""

    work: Work  # It finds the loaded matrix in `job.dataset`, and what earlier stages kept in `job.kept`.
    options: tuple[type[OptionGroup], ...] = ()
    check: Work | None = None  # Fails early, before the data are read.
    check_data: Work | None = None  # Fails once they are read, before the long work.
    optional: bool = False  # Whether some data or options skip it.


@dataclass(frozen=True)
class Listing:
    """What --list prints."""

    description: str
    lines: Callable[[], list[str]]


@dataclass(frozen=True, kw_only=True)
class Stage:
    name: str  # Two words make a subcommand.
    summary: str
    order: int  # Its place in --help and in a run.
    work: Work
    inputs: Input | None = DATA
    options: tuple[type[OptionGroup], ...] = ()
    destinations: tuple[Destination, ...]
    defaults: Mapping[str, Any] = field(default_factory=dict)  # Where they differ from those of the options.
    unused: tuple[str, ...] = ()  # Options of its groups that do nothing here. They parse, but are not shown.
    rare: tuple[str, ...] = ()  # Options that work, and that --help leaves to other commands to explain.
    in_run: RunStep | None = None
    listing: Listing | None = None
    function: str = ""  # Its name in Python, if not its own.
    returns: Output | None = None  # What Python returns. Default: an object with every output.
    example: str = ""  # Of its use in Python.

    @property
    def identifier(self) -> str:
        return self.name.replace(" ", "_")

    @property
    def outputs(self) -> tuple[Output, ...]:
        return tuple(output for destination in self.destinations for output in destination.outputs)

    def shown(self, group: type[OptionGroup]) -> list[Field[Any]]:
        """The options of one of its groups that it uses."""
        return [declared for declared in fields(group) if declared.name not in self.unused]

    def default(self, declared: Field[Any]) -> Any:
        return self.defaults.get(declared.name, declared.default)

"""The commands that fill gaps."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from methylfill.annotation.options import GenomeOptions
from methylfill.cli.support import Inputs, Output
from methylfill.core.options import option
from methylfill.filling.options import FillOptions
from methylfill.filling.registry import METHODS
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.write import check_output, write
from methylfill.qc.options import FilterOptions

if TYPE_CHECKING:
    from methylfill.core.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class MorelOptions(FillOptions):
    method: str = option("morel-rf", "Fills the gaps that a whole platform shares.", choices=list(METHODS))


@dataclass(frozen=True, kw_only=True)
class OsmiOptions(FillOptions):
    method: str = option("osmi", "Fills every kind of gap that it can; boost fills the rest.", choices=list(METHODS))


def finish(filled: Dataset, output: Path) -> None:
    from methylfill.report.summary import print_summary

    write(filled, output)
    print_summary(filled, [output])


def _command(options: type[FillOptions], stages: int, description: str) -> Callable[..., None]:
    """A command that fills the first `stages` kinds of gap, where no earlier stage has."""

    def command(
        inputs: Inputs,
        output: Output,
        filling: FillOptions,
        filtering: FilterOptions,
        reading: ReadOptions,
        genome: GenomeOptions,
    ) -> None:
        check_output(output)
        from methylfill.core.dataset import GAP_KINDS
        from methylfill.filling.fill import fill
        from methylfill.stages.load import load_annotated

        finish(fill(load_annotated(inputs, reading, genome, filtering), filling, GAP_KINDS[:stages]), output)

    command.__annotations__["filling"] = options
    command.__doc__ = description
    return command


COMMANDS: dict[str, Callable[..., None]] = {
    "impute": _command(FillOptions, 3, "Fill every gap, and write the matrix."),
    "sporadic": _command(FillOptions, 1, "Fill gaps at CpGs that the sample's own platform has."),
    "morel": _command(MorelOptions, 2, "Fill CpGs that a whole platform lacks, after any sporadic gaps."),
    "osmi": _command(OsmiOptions, 3, "Fill the gaps still open, from each sample's neighbouring CpGs."),
}

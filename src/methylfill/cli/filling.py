"""The commands that fill gaps."""

from collections.abc import Callable
from pathlib import Path

from methylfill.cli.support import Inputs, Output
from methylfill.genome.options import GenomeOptions
from methylfill.impute.options import FillOptions
from methylfill.io.options import ReadOptions


def _fill(
    inputs: list[Path], output: Path, filling: FillOptions, reading: ReadOptions, genome: GenomeOptions, stages: int
) -> None:
    from methylfill.dataset import GAP_KINDS
    from methylfill.genome.annotate import annotate
    from methylfill.impute.stage import fill
    from methylfill.io.write import write
    from methylfill.load import load

    write(fill(annotate(load(inputs, reading, genome), genome), filling, GAP_KINDS[:stages]), output)


def impute(inputs: Inputs, output: Output, filling: FillOptions, reading: ReadOptions, genome: GenomeOptions) -> None:
    """Fill every gap, and write the matrix."""
    _fill(inputs, output, filling, reading, genome, stages=3)


def sporadic(inputs: Inputs, output: Output, filling: FillOptions, reading: ReadOptions, genome: GenomeOptions) -> None:
    """Fill gaps at CpGs that the sample's own platform has."""
    _fill(inputs, output, filling, reading, genome, stages=1)


COMMANDS: dict[str, Callable[..., None]] = {"impute": impute, "sporadic": sporadic}

"""Commands for annotation."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.annotation.options import GenomeOptions
from methylfill.cli.support import Inputs, Output
from methylfill.core.platforms import PLATFORMS
from methylfill.formats.options import ReadOptions

Wanted = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[PLATFORM|INPUT]...", help=f"Data files, or any of: {', '.join(PLATFORMS)}. Default: all of those."
    ),
]
Folder = Annotated[
    Path | None, typer.Option("--output", "-o", help="The folder to prepare for --annotation-dir. Default: the cache.")
]


def annotate(inputs: Inputs, output: Output, reading: ReadOptions, genome: GenomeOptions) -> None:
    """Write each CpG's position and island, as a table that --annotation takes, or with the matrix as h5ad."""
    from methylfill.annotation import annotate as stage
    from methylfill.formats.writing.write import write
    from methylfill.report.summary import print_summary
    from methylfill.stages.load import load

    dataset = stage.annotate(load(inputs, reading, genome), genome)
    (write if output.suffix == ".h5ad" else stage.write_annotation)(dataset, output)
    print_summary(dataset, [output], [f"{dataset.record['annotation']['placed']:,} CpGs have a position"])


def fetch(reading: ReadOptions, genome: GenomeOptions, inputs: Wanted = None, output: Folder = None) -> None:
    """Download the annotation that some platforms or data files need, for later runs without a network."""
    from methylfill.stages import fetching

    folder = fetching.fetch(inputs or [], output, reading, genome)
    typer.echo(
        f"{folder} has: {', '.join(sorted(path.stem for path in folder.glob('*.parquet'))) or 'nothing'}", err=True
    )


COMMANDS: dict[str, Callable[..., None]] = {"annotate": annotate, "annotation fetch": fetch}

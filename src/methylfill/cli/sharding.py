"""The commands that spread one large job over many tasks."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.annotation.options import GenomeOptions
from methylfill.cli.filling import finish
from methylfill.cli.support import Inputs, Output, protect_inputs
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.write import check_output
from methylfill.qc.options import FilterOptions


def split(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for model.npz and shard-NNNN.npz.")],
    shards: Annotated[int, typer.Option(min=1, max=9999, help="Into how many stretches to cut the genome.")],
    filling: FillOptions,
    filtering: FilterOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
) -> None:
    """Fit boost once, and cut the matrix into shards."""
    from methylfill.filling.shards import split
    from methylfill.stages.load import load_annotated

    written = split(load_annotated(inputs, reading, genome, filtering), filling, shards, output)
    typer.echo(f"Wrote the model and {written} of the {shards} shards asked for to {output}", err=True)


def fill(
    shard: Annotated[Path, typer.Argument(help="One shard-NNNN.npz.")],
    model: Annotated[Path, typer.Option(help="The model.npz of the same split.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write: part-NNNN.npz.")],
) -> None:
    """Fill one shard."""
    from methylfill.filling.shards import fill_shard

    protect_inputs([output], [shard, model], [])
    fill_shard(shard, model, output)


def gather(
    inputs: Inputs,
    parts: Annotated[Path, typer.Option(help="The folder with model.npz and every part-NNNN.npz.")],
    output: Output,
    filling: FillOptions,
    filtering: FilterOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
) -> None:
    """Put the filled shards into the matrix. Give the inputs and options of the split."""
    check_output(output)
    from methylfill.filling.shards import gather
    from methylfill.stages.load import load_annotated

    finish(gather(load_annotated(inputs, reading, genome, filtering), filling, parts), output)


COMMANDS: dict[str, Callable[..., None]] = {"shard split": split, "shard fill": fill, "shard gather": gather}

"""The evaluate command."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.cli.support import Inputs, protect_inputs
from methylfill.evaluate.options import EvaluateOptions
from methylfill.genome.options import GenomeOptions
from methylfill.impute.options import FillOptions
from methylfill.io.options import ReadOptions

Outdir = Annotated[Path | None, typer.Option(help="A folder for the tables: ranking, breakdown, components, clocks.")]


def evaluate(
    inputs: Inputs,
    evaluating: EvaluateOptions,
    filling: FillOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
    outdir: Outdir = None,
) -> None:
    """Hide measured values, and rank methods by how well they restore them."""
    from methylfill.evaluate.results import TABLES
    from methylfill.evaluate.run import evaluate as rank
    from methylfill.load import load_annotated

    if outdir:
        protect_inputs([outdir / f"{name}.tsv" for name in TABLES], inputs, [filling, reading, genome])
    result = rank(load_annotated(inputs, reading, genome), evaluating, filling)
    typer.echo(result)
    if outdir:
        result.write(outdir)


COMMANDS: dict[str, Callable[..., None]] = {"evaluate": evaluate}

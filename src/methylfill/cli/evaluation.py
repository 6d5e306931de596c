"""The evaluate command."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.annotation.options import GenomeOptions
from methylfill.cli.support import Inputs, protect_inputs
from methylfill.evaluation.options import EvaluateOptions
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions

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
    from methylfill.evaluation.results import TABLES
    from methylfill.evaluation.run import evaluate as rank
    from methylfill.stages.load import load_annotated

    if outdir:
        protect_inputs([outdir / f"{name}.tsv" for name in TABLES], inputs, [filling, reading, genome])
    result = rank(load_annotated(inputs, reading, genome), evaluating, filling)
    typer.echo(result)
    if outdir:
        result.write(outdir)


COMMANDS: dict[str, Callable[..., None]] = {"evaluate": evaluate}

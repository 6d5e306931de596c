"""The command that makes reference panels."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.cli.support import Inputs
from methylfill.genome.options import GenomeOptions
from methylfill.io.options import ReadOptions
from methylfill.io.write import check_output, write
from methylfill.reference.options import PanelOptions


def build(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The panel to write, ending in .h5ad.")],
    panel: PanelOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
) -> None:
    """Make a panel for --reference from your own cohort."""
    from methylfill.load import load_annotated
    from methylfill.phrases import count
    from methylfill.reference.build import build_panel

    check_output(output, (".h5ad",))
    cohort = load_annotated(inputs, reading, genome)
    built = build_panel(cohort, panel.donors)
    write(built, output)
    donors, cpgs = built.shape
    typer.echo(f"Wrote {output}: {donors:,} of {count(cohort.shape[0], 'sample')}, at {count(cpgs, 'CpG')}.", err=True)


COMMANDS: dict[str, Callable[..., None]] = {"reference build": build}

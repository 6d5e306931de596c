"""The command that makes reference panels."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.annotation.options import GenomeOptions
from methylfill.cli.support import Inputs
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.write import check_output, write
from methylfill.reference.options import PanelOptions


def build(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The panel to write, ending in .h5ad.")],
    panel: PanelOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
) -> None:
    """Make a panel for --reference from your own cohort."""
    from methylfill.core.phrases import count
    from methylfill.reference.build import build_panel
    from methylfill.stages.load import load_annotated

    check_output(output, (".h5ad",))
    cohort = load_annotated(inputs, reading, genome)
    built = build_panel(cohort, panel.donors)
    write(built, output)
    donors, cpgs = built.shape
    typer.echo(f"Wrote {output}: {donors:,} of {count(cohort.shape[0], 'sample')}, at {count(cpgs, 'CpG')}.", err=True)


COMMANDS: dict[str, Callable[..., None]] = {"reference build": build}

"""The simulate command."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.simulation.options import SimulateOptions


def simulate(outdir: Annotated[Path, typer.Option(help="The folder to write into.")], options: SimulateOptions) -> None:
    """Invent a cohort with gaps, for tests and timing."""
    from methylfill.simulation.write import write_cohort

    for name in write_cohort(options, outdir):
        typer.echo(outdir / name)


COMMANDS: dict[str, Callable[..., None]] = {"simulate": simulate}

"""The methods command."""

from typing import Annotated

import typer

from methylfill.core.options import flag
from methylfill.filling.registry import METHODS, Method

COLUMNS = ("method", "gaps", "needs", "summary", "options", "citation")


def _row(method: Method) -> tuple[str, ...]:
    needs = method.needs if "unshared" in method.kinds else ("cohort", *method.needs)
    options = ",".join(map(flag, method.options))
    return method.name, ",".join(method.kinds), ",".join(needs), method.summary, options, method.citation


Tsv = Annotated[bool, typer.Option("--tsv", help="Write a tab-separated table, with options and citations too.")]


def methods(tsv: Tsv = False, threads: Annotated[int, typer.Option(hidden=True)] = 1) -> None:
    """List the imputation methods, with the gaps that each suits and what it needs."""
    # Every command takes --threads, so that a wrapper may always give it.
    rows = [COLUMNS, *map(_row, METHODS.values())]
    if tsv:
        typer.echo("\n".join("\t".join(row) for row in rows))
        return
    widths = [max(len(row[column]) for row in rows) for column in range(4)]
    for row in rows:
        typer.echo("  ".join((cell or "-").ljust(width) for cell, width in zip(row, widths, strict=False)).rstrip())
    typer.echo(
        "\nsporadic: the sample's platform has the CpG. block: only others have it. unshared: no sample has it."
        "\nboost fills the gaps that a method does not suit, except that buck goes before the MOREL methods."
    )

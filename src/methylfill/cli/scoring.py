"""The clocks command."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.annotation.options import GenomeOptions
from methylfill.cli.support import Inputs, protect_inputs
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.write import TABLE_EXTENSIONS, check_output, write_table
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.registry import CLOCKS


def _list_clocks(asked: bool) -> None:
    if asked:
        for clock in CLOCKS.values():
            typer.echo(f"{clock.name:<13}Tissue: {clock.tissue}. Unit: {clock.unit}. Terms: {clock.terms}.")
            typer.echo(f"{'':<13}{clock.citation}.")
        raise typer.Exit


def clocks(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The table of scores to write, such as clocks.tsv.")],
    scoring: ClockOptions,
    filling: FillOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
    ages: Annotated[
        Path | None,
        typer.Option(help="A folder for tables of age acceleration and accuracy, if the sample sheet has ages."),
    ] = None,
    list: Annotated[
        bool,
        typer.Option(
            "--list", callback=_list_clocks, is_eager=True, help="Show each clock's tissue, unit, terms and citation."
        ),
    ] = False,
) -> None:
    """Score epigenetic clocks, filling the CpGs that they lack."""
    from methylfill.core.progress import printable
    from methylfill.scoring.ages import FILES, age_tables
    from methylfill.scoring.score import score_clocks
    from methylfill.scoring.table import describe_scores
    from methylfill.stages.load import load_annotated

    check_output(output, TABLE_EXTENSIONS)
    protect_inputs([ages / name for name in FILES] if ages else [], inputs, [scoring, filling, reading, genome])
    dataset = load_annotated(inputs, reading, genome)
    scores = score_clocks(dataset, scoring, filling, genome)
    lines = [notice["message"] for notice in dataset.record.get("notices", []) if notice["level"] == "warning"]
    lines += describe_scores(scores)
    if ages and (tables := age_tables(dataset, scores, scoring)):
        tables.write(ages)
    elif ages:
        lines.append("No age tables: no sample has both a score in years and an age in --samples.")
    write_table(scores, output)
    typer.echo("\n".join(map(printable, [*lines, f"Wrote {output}"])), err=True)


COMMANDS: dict[str, Callable[..., None]] = {"clocks": clocks}

"""The commands that describe data, and the whole run."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from methylfill.annotation.options import GenomeOptions
from methylfill.cli.support import Inputs, protect_inputs
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.qc.options import FilterOptions
from methylfill.report.options import ReportOptions, RunOptions
from methylfill.scoring.options import ClockOptions


def run(
    inputs: Inputs,
    outdir: Annotated[Path, typer.Option("--outdir", "-o", help="The folder to write the results into.")],
    running: RunOptions,
    filling: FillOptions,
    scoring: ClockOptions,
    filters: FilterOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
) -> None:
    """Do everything: check quality, fill every gap, score the clocks and write a report."""
    from methylfill.report.summary import print_summary
    from methylfill.scoring.table import describe_scores
    from methylfill.stages import workflow

    protect_inputs(workflow.run_files(outdir), inputs, [filling, scoring, reading, genome])
    dataset, scores = workflow.run(
        inputs,
        outdir,
        running=running,
        filling=filling,
        scoring=scoring,
        filters=filters,
        reading=reading,
        genome=genome,
    )
    print_summary(dataset, [outdir / "report.html", outdir], describe_scores(scores)[:2])


def qc(
    inputs: Inputs,
    folder: Annotated[Path, typer.Option("--output", "-o", help="The folder to write the tables into.")],
    filters: FilterOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
) -> None:
    """Count the gaps, find platforms and failed samples, and check the sample sheet."""
    from methylfill.qc.findings import describe_gaps, with_findings
    from methylfill.report.summary import print_summary
    from methylfill.stages import workflow

    protect_inputs(workflow.qc_files(folder), inputs, [reading, genome])
    quality = workflow.qc(inputs, folder, filters, reading, genome)
    print_summary(with_findings(quality), [folder], describe_gaps(quality))


def report(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML page to write.")],
    reporting: ReportOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
) -> None:
    """Write a self-contained page on a matrix, filled or not."""
    from methylfill.qc.findings import with_findings
    from methylfill.report.summary import print_summary
    from methylfill.stages import workflow

    protect_inputs(workflow.report_files(output, reporting), inputs, [reporting, reading, genome])
    print_summary(with_findings(workflow.report(inputs, output, reporting, reading, genome)), [output])


COMMANDS: dict[str, Callable[..., None]] = {"run": run, "qc": qc, "report": report}

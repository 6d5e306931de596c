from dataclasses import dataclass
from functools import partial
from pathlib import Path

from methylfill.bridging.options import BridgeOptions
from methylfill.core import progress
from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option
from methylfill.stages.commands.associate import CPG_TESTS
from methylfill.stages.commands.cells import CellOptions, cells_of
from methylfill.stages.commands.clocks import SCORES
from methylfill.stages.job import Job
from methylfill.stages.stage import READING, Destination, Output, RunStep, Stage
from methylfill.stages.study import ACCELERATION, ACCURACY, MEAN_CHANGE, keep_study_tables

PAGE = Output("html", "report.html", "The report: one page, with no script and no network use.", "page")
SUMMARY = Output("summary", "summary.tsv", "The warnings and headline figures.")
MULTIQC = Output("multiqc", "multiqc/methylfill_*_mqc.json", "Custom content for MultiQC.", "files")


@dataclass(frozen=True, kw_only=True)
class ReportOptions(OptionGroup):
    title = "Tables to show"

    clock_scores: Path | None = option(None, "The table that `methylfill clocks` wrote, to show in the report.")
    cpg_tests: Path | None = option(None, "The table that `methylfill associate` wrote, to show in the report.")


def _write_texts(texts: dict[str, str], folder: Path) -> None:
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def _step(job: Job) -> None:
    from methylfill.quality.findings import with_findings
    from methylfill.reporting import multiqc
    from methylfill.reporting.page import render
    from methylfill.reporting.summary import summary_table
    from methylfill.scoring.ages import AgeTables

    quality, kept = job.quality(), job.kept
    ages = AgeTables(kept[ACCELERATION.name], kept[ACCURACY.name]) if ACCELERATION.name in kept else None
    tables = {output.name: kept.get(output.name) for output in (SCORES, CPG_TESTS, MEAN_CHANGE)}
    with progress.step("Drawing the report"):
        job.keep(PAGE, render(quality, ages=ages, cells=cells_of(job), **tables))
    job.keep(SUMMARY, summary_table(with_findings(quality)))
    job.keep(MULTIQC, partial(_write_texts, multiqc.custom_content(quality)))


def _take_cpg_tests(job: Job, path: Path) -> None:
    import polars as pl

    from methylfill.association.table import SCHEMA, doubts
    from methylfill.formats.result_tables import read_result_table

    table = read_result_table(path, SCHEMA, "associate").with_columns(pl.col("chrom", "note").replace("NA", None))
    if len(foreign := table["probe_id"].filter(~table["probe_id"].is_in(job.dataset.cpgs["probe_id"].implode()))):
        raise MethylfillError(
            f"{path}: the CpG {foreign[0]!r} is not in the matrix. "
            "Give the table that `methylfill associate` wrote for this matrix."
        )
    for notice in doubts(table):
        job.dataset = job.dataset.with_notice(**notice)
    job.keep(CPG_TESTS, table)


def _work(job: Job) -> None:
    from methylfill.scoring.table import describe_scores
    from methylfill.stages.scoring import read_scores

    path = job[ReportOptions].clock_scores
    scores = read_scores(path) if path else None
    job.load_as_filled()
    if tests := job[ReportOptions].cpg_tests:
        _take_cpg_tests(job, tests)
    samples = job.quality().samples["sample_id"]
    if scores is not None:
        if foreign := set(scores["sample_id"]) - set(samples):
            raise MethylfillError(
                f"{path}: the sample {min(map(str, foreign))!r} is not in the matrix. "
                "Give the table that `methylfill clocks` wrote for this matrix."
            )
        job.keep(SCORES, scores)
        job.say(*describe_scores(scores))
        keep_study_tables(job, scores)
    _step(job)


STAGE = Stage(
    name="report",
    summary="Write a self-contained page on a matrix, filled or not.",
    order=70,
    work=_work,
    options=(ReportOptions, CellOptions, BridgeOptions, *READING),
    destinations=(
        Destination("output", "The HTML page to write.", (PAGE,), extensions=(".html", ".htm")),
        Destination(
            "save_summary", "Also write the summary and the warnings to this table.", (SUMMARY,), required=False
        ),
        Destination(
            "save_multiqc",
            "Also write MultiQC custom content into this folder.",
            (MULTIQC,),
            folder=True,
            required=False,
        ),
    ),
    in_run=RunStep(_step),
    example='methylfill.report("filled.h5ad", clock_scores="clocks.tsv", output="report.html")',
)

from functools import partial
from typing import TYPE_CHECKING

from methylfill.annotation.options import GenomeOptions
from methylfill.bridging.options import BridgeOptions
from methylfill.core.record import BRIDGE_CODES
from methylfill.filling.options import METHOD_SETTINGS, FillOptions
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.batch import BatchOptions
from methylfill.stages.commands.cells import CellOptions, check_cell_reference
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING_TO_SCORE, Listing, Output, RunStep, Stage, table_file
from methylfill.stages.study import STUDY, keep_study_tables

if TYPE_CHECKING:
    from methylfill.stages.scoring import Scored

SCORES = Output("scores", "clocks.tsv", "A row per sample and clock, with its interval.")


def _check(job: Job) -> None:
    from methylfill.stages.scoring import check_clock_options

    check_clock_options(job[ClockOptions])


def _score(job: Job) -> Scored:
    from methylfill.stages.scoring import score_dataset

    quality = job.quality()
    score = partial(score_dataset, options=job[ClockOptions], filling=job[FillOptions], genome=job[GenomeOptions])
    if job.each_alone:
        from methylfill.stages.alone_scoring import score_each

        scored = score_each(job.dataset, score)
    else:
        scored = score(job.dataset, quality=quality)
    job.dataset = scored.dataset
    job.keep(SCORES, scored.table)
    job.say(*scored.lines)
    return scored


def _work(job: Job) -> None:
    job.summarise = False
    _check(job)
    check_cell_reference(job)
    job.load_annotated()
    scored = _score(job)
    notes = (notice for notice in job.dataset.record.get("notices", []) if notice["level"] == "info")
    job.say(*(notice["message"] for notice in notes if notice["code"] in BRIDGE_CODES))
    if scored.table["n_imputed"].sum():
        job.say(f"Reference for filling: {scored.dataset.record['scoring']['reference']}.")
    if STUDY.option in job.places:
        keep_study_tables(job, scored.table, None if job.each_alone else scored.lineup)
        if not any(output.name in job.kept for output in STUDY.outputs):
            job.say("No study tables: they need scores, and ages or people's visits in --samples.")


def _step(job: Job) -> None:
    scored = _score(job)
    keep_study_tables(job, scored.table, None if job.each_alone else scored.lineup)


def _catalogue() -> list[str]:
    width = max(map(len, CLOCKS)) + 2
    return [
        f"{clock.name:<{width}}Tissue: {clock.tissue}. Unit: {clock.unit}. Published error: {clock.error}.\n"
        f"{'':<{width}}Terms: {clock.terms}.{' Its weights are downloaded.' if clock.resource else ''}\n"
        f"{'':<{width}}{clock.citation}."
        for clock in CLOCKS.values()
    ]


STAGE = Stage(
    name="clocks",
    summary="Score epigenetic clocks, filling the CpGs that they lack.",
    order=30,
    work=_work,
    options=(ClockOptions, CellOptions, FillOptions, BatchOptions, BridgeOptions, *LOADING_TO_SCORE),
    destinations=(table_file(SCORES), STUDY),
    unused=("max_error", "self_check", "denoise"),
    rare=METHOD_SETTINGS,
    in_run=RunStep(_step, (ClockOptions,), _check),
    listing=Listing("Show each clock's tissue, unit, error, terms and citation.", _catalogue),
    returns=SCORES,
    example='methylfill.clocks("betas.tsv", clocks=["horvath2013", "phenoage"])',
)

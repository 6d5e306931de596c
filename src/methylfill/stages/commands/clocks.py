from typing import TYPE_CHECKING

from methylfill.annotation.options import GenomeOptions
from methylfill.filling.options import METHOD_SETTINGS, FillOptions
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Destination, Listing, Output, RunStep, Stage, table_file

if TYPE_CHECKING:
    import polars as pl

    from methylfill.scoring.lineup import Lineup
    from methylfill.stages.scoring import Scored

SCORES = Output("scores", "clocks.tsv", "A row per sample and clock, with its interval.")
ACCELERATION = Output(
    "age_acceleration",
    "age_acceleration.tsv",
    "Each score against the sample's age.",
    optional=True,
    heading="sample_id\tclock\tage\tscore\t",
)
ACCURACY = Output(
    "age_accuracy",
    "age_accuracy.tsv",
    "How well each clock follows the ages.",
    optional=True,
    heading="clock\tn_samples\tmae_",
)
AGES = Destination(
    "ages",
    "A folder for tables of age acceleration and accuracy, if the sample sheet has ages.",
    (ACCELERATION, ACCURACY),
    folder=True,
    required=False,
)


def _check(job: Job) -> None:
    from methylfill.stages.scoring import check_clock_options

    check_clock_options(job[ClockOptions])


def _score(job: Job) -> Scored:
    from methylfill.stages.scoring import score_dataset

    quality = job.quality()
    scored = score_dataset(job.dataset, job[ClockOptions], job[FillOptions], job[GenomeOptions], quality)
    job.dataset = scored.dataset
    job.keep(SCORES, scored.table)
    job.say(*scored.lines)
    return scored


def keep_age_tables(job: Job, scores: pl.DataFrame, options: ClockOptions | None, lineup: Lineup | None = None) -> None:
    from methylfill.scoring.ages import age_tables

    if tables := age_tables(job.dataset, scores, options, lineup):
        job.keep(ACCELERATION, tables.acceleration)
        job.keep(ACCURACY, tables.accuracy)


def _work(job: Job) -> None:
    job.summarise = False
    _check(job)
    job.load_annotated()
    scored = _score(job)
    if scored.table["n_imputed"].sum():
        job.say(f"Reference for filling: {scored.dataset.record['scoring']['reference']}.")
    if AGES.option in job.places:
        keep_age_tables(job, scored.table, job[ClockOptions], scored.lineup)
        if ACCELERATION.name not in job.kept:
            job.say("No age tables: no sample has both a score in years and an age in --samples.")


def _step(job: Job) -> None:
    scored = _score(job)
    keep_age_tables(job, scored.table, job[ClockOptions], scored.lineup)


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
    options=(ClockOptions, FillOptions, *LOADING),
    destinations=(table_file(SCORES), AGES),
    unused=("max_error", "self_check"),
    rare=METHOD_SETTINGS,
    in_run=RunStep(_step, (ClockOptions,), _check),
    listing=Listing("Show each clock's tissue, unit, error, terms and citation.", _catalogue),
    returns=SCORES,
    example='methylfill.clocks("betas.tsv", clocks=["horvath2013", "phenoage"])',
)

from typing import TYPE_CHECKING

from methylfill.annotation.options import GenomeOptions
from methylfill.filling.options import METHOD_SETTINGS, FillOptions
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Destination, Listing, Output, RunStep, Stage, table_file

if TYPE_CHECKING:
    import polars as pl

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
    from methylfill.scoring.coefficients import read_coefficients

    if coefficients := job[ClockOptions].coefficients:
        read_coefficients(coefficients)


def _score(job: Job) -> list[str]:
    """Returns a description of the scores."""
    from methylfill.scoring.score import score_clocks
    from methylfill.scoring.table import describe_scores

    scores = score_clocks(job.dataset, job[ClockOptions], job[FillOptions], job[GenomeOptions])
    job.keep(SCORES, scores)
    return describe_scores(scores)


def keep_age_tables(job: Job, scores: pl.DataFrame, options: ClockOptions | None) -> None:
    from methylfill.scoring.ages import age_tables

    if tables := age_tables(job.dataset, scores, options):
        job.keep(ACCELERATION, tables.acceleration)
        job.keep(ACCURACY, tables.accuracy)


def _work(job: Job) -> None:
    job.summarise = False
    job.load_annotated()
    job.say(*_score(job))
    if AGES.option in job.places:
        keep_age_tables(job, job.kept[SCORES.name], job[ClockOptions])
        if ACCELERATION.name not in job.kept:
            job.say("No age tables: no sample has both a score in years and an age in --samples.")


def _step(job: Job) -> None:
    from methylfill.scoring.locate import with_clock_sites

    job.dataset = with_clock_sites(job.dataset, job[GenomeOptions], job[ClockOptions])
    job.quality()
    job.say(*_score(job)[:2])
    keep_age_tables(job, job.kept[SCORES.name], job[ClockOptions])


def _catalogue() -> list[str]:
    return [
        f"{clock.name:<13}Tissue: {clock.tissue}. Unit: {clock.unit}. Terms: {clock.terms}.\n{'':<13}{clock.citation}."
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
    listing=Listing("Show each clock's tissue, unit, terms and citation.", _catalogue),
    returns=SCORES,
    example='methylfill.clocks("betas.tsv", clocks=["horvath2013", "phenoage"])',
)

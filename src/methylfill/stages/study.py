"""The study tables, which `clocks`, `report` and `run` make from the scores and the sample sheet. Cheap to import."""

from typing import TYPE_CHECKING

from methylfill.core.phrases import count
from methylfill.scoring.options import ClockOptions
from methylfill.stages.commands.cells import cells_of
from methylfill.stages.job import Job
from methylfill.stages.stage import Destination, Output

if TYPE_CHECKING:
    import polars as pl

    from methylfill.scoring.lineup import Lineup


def _table(name: str, description: str, heading: str) -> Output:
    return Output(name, f"{name}.tsv", description, optional=True, heading=heading.replace(" ", "\t"))


ACCELERATION = _table("age_acceleration", "Age acceleration, plain and adjusted.", "sample_id clock age score ")
ACCURACY = _table("age_accuracy", "How well each clock follows the ages.", "clock n_samples mae_")
CHANGE = _table("change", "Each person's change since the first visit.", "person clock unit from_visit ")
MEAN_CHANGE = _table("mean_change", "The mean change between visits.", "clock unit from_visit to_visit ")
STUDY = Destination(
    "ages",
    "A folder for the study tables: age acceleration if the sample sheet has ages, and change if it has visits.",
    (ACCELERATION, ACCURACY, CHANGE, MEAN_CHANGE),
    folder=True,
    required=False,
)


def keep_study_tables(job: Job, scores: pl.DataFrame, lineup: Lineup | None = None) -> None:
    from methylfill.scoring.ages import age_tables

    dataset = job.quality().dataset  # It names every sample's platform.
    if "age" in dataset.samples.columns:
        options = job[ClockOptions] if ClockOptions in job.stage.options else None
        if tables := age_tables(dataset, scores, options, lineup, cells_of(job)):
            job.keep(ACCELERATION, tables.acceleration)
            job.keep(ACCURACY, tables.accuracy)
    _keep_changes(job, dataset.samples, scores)


def _keep_changes(job: Job, sheet: pl.DataFrame, scores: pl.DataFrame) -> None:
    import polars as pl

    from methylfill.scoring.change import changes, mean_changes
    from methylfill.scoring.table import DECIMALS, UNCORRECTED
    from methylfill.scoring.visits import read_visits

    if isinstance(visits := read_visits(sheet), str):
        job.dataset = job.dataset.with_notice("unordered-visits", f"There are no tables of change, since {visits}.")
    if not isinstance(visits, pl.DataFrame):
        return
    changed = changes(scores.join(sheet.select("sample_id", "platform"), "sample_id", maintain_order="left"), visits)
    if changed.is_empty():
        return
    for output, table in ((CHANGE, changed), (MEAN_CHANGE, mean_changes(changed))):
        job.keep(output, table.with_columns(pl.col(pl.Float64).round(DECIMALS)))
    if (people := changed.filter("across_platforms")["person"].n_unique()) and UNCORRECTED not in scores.columns:
        job.dataset = job.dataset.with_notice(
            "change-across-platforms",
            f"For {count(people, 'participant')} the visits are on different platforms, so the change includes the "
            "platforms' offset, which can be years. Measure some samples on both platforms to remove it.",
        )

"""Scores against the ages in the sample sheet."""

from dataclasses import dataclass, replace

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.scoring.lineup import Lineup
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.plain import plain_scores
from methylfill.scoring.registry import CLOCKS
from methylfill.scoring.table import DECIMALS

FEWEST_TO_FIT = 3


@dataclass(frozen=True, eq=False)
class AgeTables:
    """For the clocks that give years. "Unfilled" and "before" leave out every CpG that was not measured."""

    acceleration: pl.DataFrame  # sample_id, clock, age, score, score_unfilled, difference, acceleration
    accuracy: pl.DataFrame  # clock, n_samples, and mae, rmse and r2, each _before and _after


def age_tables(
    dataset: Dataset, scores: pl.DataFrame, options: ClockOptions | None = None, lineup: Lineup | None = None
) -> AgeTables | None:
    """None unless some sample has both an age and a score in years."""
    if "age" not in dataset.samples.columns:
        return None
    ages = dataset.samples.select("sample_id", pl.col("age").cast(pl.Float64).fill_nan(None))
    rows = scores.filter(pl.col("unit") == "years").join(ages, "sample_id", maintain_order="left")
    rows = rows.drop_nulls(["age", "score"])
    if rows.is_empty():
        return None

    age, score = pl.col("age"), pl.col("score")
    options = options or ClockOptions(bmiq="BMIQ" in rows["preprocessing"])
    with_gaps = rows.filter(pl.col("n_imputed") > 0)["clock"].unique().to_list()
    unfilled = _unfilled_scores(dataset, with_gaps, options, lineup)
    can_fit = (pl.len() >= FEWEST_TO_FIT) & (age.n_unique() > 1)
    residual = score - score.mean() - pl.cov(age, score) / age.var() * (age - age.mean())
    acceleration = rows.join(unfilled, ["sample_id", "clock"], "left", maintain_order="left").select(
        "sample_id",
        "clock",
        age,
        score,
        score_unfilled=pl.when(pl.col("n_imputed") > 0).then("unfilled").otherwise(score),
        difference=score - age,
        acceleration=pl.when(can_fit).then(residual).over("clock"),
    )
    columns = {"before": pl.col("score_unfilled"), "after": score}
    accuracy = acceleration.group_by("clock", maintain_order=True).agg(
        n_samples=pl.len().cast(pl.Int64),
        **{f"mae_{when}": (column - age).abs().mean() for when, column in columns.items()},
        **{f"rmse_{when}": (column - age).pow(2).mean().sqrt() for when, column in columns.items()},
        **{f"r2_{when}": pl.when(can_fit).then(pl.corr(age, column).pow(2)) for when, column in columns.items()},
    )
    tidy = pl.col(pl.Float64).fill_nan(None).round(DECIMALS)
    return AgeTables(acceleration.with_columns(tidy), accuracy.with_columns(tidy))


def _unfilled_scores(dataset: Dataset, names: list[str], options: ClockOptions, lineup: Lineup | None) -> pl.DataFrame:
    # These clocks have their scores already, so no limit applies.
    options = replace(options, min_measured=0)
    lineup = lineup or Lineup.of(dataset, [CLOCKS[name] for name in names if name in CLOCKS], options.min_measured)
    clocks = [placed for placed in lineup.wanted() if placed.entry.name in names]
    tables = [pl.DataFrame(schema={"sample_id": pl.String, "clock": pl.String, "unfilled": pl.Float64})]
    for name, (unfilled,) in plain_scores(dataset, clocks, options, [lambda _, __, measured, ___: measured]).items():
        tables.append(dataset.samples.select("sample_id", clock=pl.lit(name), unfilled=pl.Series(unfilled)))
    return pl.concat(tables)

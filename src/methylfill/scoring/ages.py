"""Scores against the ages in the sample sheet."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.scoring.gather import gather
from methylfill.scoring.layout import ClockProbes
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.scaling import scaled
from methylfill.scoring.table import DECIMALS

FEWEST_TO_FIT = 3


@dataclass(frozen=True, eq=False)
class AgeTables:
    """For the clocks that give years. "Unfilled" and "before" leave out every CpG that was not measured."""

    acceleration: pl.DataFrame  # sample_id, clock, age, score, score_unfilled, difference, acceleration
    accuracy: pl.DataFrame  # clock, n_samples, and mae, rmse and r2, each _before and _after


def age_tables(dataset: Dataset, scores: pl.DataFrame, options: ClockOptions | None = None) -> AgeTables | None:
    """None unless some sample has both an age and a score in years."""
    if "age" not in dataset.samples.columns:
        return None
    ages = dataset.samples.select("sample_id", pl.col("age").cast(pl.Float64).fill_nan(None))
    rows = scores.filter(pl.col("unit") == "years").join(ages, "sample_id", maintain_order="left")
    rows = rows.drop_nulls(["age", "score"])
    if rows.is_empty():
        return None

    age, score = pl.col("age"), pl.col("score")
    unfilled = _unfilled_scores(dataset, rows.filter(pl.col("n_imputed") > 0)["clock"].unique().to_list(), options)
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


def _unfilled_scores(dataset: Dataset, names: list[str], options: ClockOptions | None) -> pl.DataFrame:
    tables = [pl.DataFrame(schema={"sample_id": pl.String, "clock": pl.String, "unfilled": pl.Float64})]
    if names:
        # These clocks have their scores already, so no limit applies.
        layout = ClockProbes.of(
            dataset, ClockOptions(coefficients=options.coefficients if options else None, min_measured=0)
        )
        layout = replace(layout, chosen=[name for name in layout.chosen if name in names])
        extract = gather(dataset, layout, np.unique(layout.columns[layout.columns >= 0]), for_filling=False)
        measured = extract.dataset.measured()
        for name in layout.chosen:
            model = layout.models[name]
            (inputs,) = scaled(name, layout, extract, [extract.at(measured, layout.members[name], np.nan)])
            unfilled = pl.Series(model.score(np.nansum(inputs * model.weights, axis=1)))
            tables.append(dataset.samples.select("sample_id", clock=pl.lit(name), unfilled=unfilled))
    return pl.concat(tables)

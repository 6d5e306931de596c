"""Scores against the ages in the sample sheet."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats
from methylfill.core.harmonised import harmonised
from methylfill.core.numerics import mean_of
from methylfill.core.probes import rows_of
from methylfill.data.bundled import bundled
from methylfill.scoring.acceleration import FEWEST_TO_FIT, accelerations
from methylfill.scoring.composition import fractions_by_sample
from methylfill.scoring.gather import Cohort, at
from methylfill.scoring.lineup import Lineup, Placed
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.plain import StandIn, plain_scores
from methylfill.scoring.registry import CLOCKS
from methylfill.scoring.table import DECIMALS

# The treatments of gaps that are compared, each with its column of scores.
TREATMENTS = {"before": "score_unfilled", "after": "score", "mean_filled": "score_mean_filled"}


@dataclass(frozen=True, eq=False)
class AgeTables:
    """For the clocks that give years. docs/study.md describes the columns."""

    acceleration: pl.DataFrame
    accuracy: pl.DataFrame


def age_tables(
    dataset: Dataset,
    scores: pl.DataFrame,
    options: ClockOptions | None = None,
    lineup: Lineup | None = None,
    cells: pl.DataFrame | None = None,
) -> AgeTables | None:
    """None unless some sample has both an age and a score in years."""
    sheet = dataset.samples
    if "age" not in sheet.columns:
        return None
    terms = {name: pl.col(name) if name in sheet.columns else pl.lit(None, pl.String) for name in ("platform", "sex")}
    known = sheet.select("sample_id", pl.col("age").cast(pl.Float64).fill_nan(None), **terms)
    rows = scores.filter(pl.col("unit") == "years").join(known, "sample_id", maintain_order="left")
    rows = rows.drop_nulls(["age", "score"]).with_columns(pl.col("lower", "upper").fill_null(pl.col("score")))
    if rows.is_empty():
        return None

    options = options or ClockOptions(bmiq="BMIQ" in rows["preprocessing"])
    table = _with_accelerations(_with_other_treatments(rows, dataset, options, lineup), cells).select(
        *("sample_id", "clock", "age", "score", "score_unfilled"),
        (pl.col("score") - pl.col("age")).alias("difference"),
        pl.col("^acceleration.*$"),
        *("adjusted_for", "lower", "upper", "score_mean_filled"),
    )
    tidy = pl.col(pl.Float64).fill_nan(None).round(DECIMALS)
    with_sheet = table.with_columns(tidy).join(
        sheet.drop("age"), "sample_id", suffix="_in_sheet", maintain_order="left"
    )
    return AgeTables(with_sheet, _accuracy(table).with_columns(tidy))


def _with_accelerations(rows: pl.DataFrame, cells: pl.DataFrame | None) -> pl.DataFrame:
    fractions = rows.select("sample_id").clear() if cells is None else fractions_by_sample(cells)

    def for_clock(part: pl.DataFrame) -> pl.DataFrame:
        own = part.select("sample_id").join(fractions, "sample_id", "left", maintain_order="left")
        return part.hstack(accelerations(part, own[:, 1:].to_numpy() if own.width > 1 else np.empty((own.height, 0))))

    return pl.concat(map(for_clock, rows.with_row_index().partition_by("clock"))).sort("index")


def _accuracy(table: pl.DataFrame) -> pl.DataFrame:
    age = pl.col("age")
    can_fit = (pl.len() >= FEWEST_TO_FIT) & (age.n_unique() > 1)
    measures = {}
    for treatment, column in TREATMENTS.items():
        score, is_whole = pl.col(column), ~pl.col(column).has_nulls()
        measures[f"mae_{treatment}"] = pl.when(is_whole).then((score - age).abs().mean())
        measures[f"rmse_{treatment}"] = pl.when(is_whole).then((score - age).pow(2).mean().sqrt())
        measures[f"r2_{treatment}"] = pl.when(is_whole & can_fit).then(pl.corr(age, score).pow(2))
    first = [f"{measure}_{when}" for measure in ("mae", "rmse", "r2") for when in ("before", "after")]
    accuracy = table.group_by("clock", maintain_order=True).agg(n_samples=pl.len().cast(pl.Int64), **measures)
    return accuracy.select("clock", "n_samples", *first, pl.col("^.*_mean_filled$"))


def _with_other_treatments(
    rows: pl.DataFrame, dataset: Dataset, options: ClockOptions, lineup: Lineup | None
) -> pl.DataFrame:
    """Add the scores with gaps left out, and with gaps set to means."""
    has_gaps, columns = pl.col("n_imputed") > 0, ("score_unfilled", "score_mean_filled")
    names = rows.filter(has_gaps)["clock"].unique().to_list()
    tables = [pl.DataFrame(schema={"sample_id": pl.String, "clock": pl.String, **dict.fromkeys(columns, pl.Float64)})]
    if names:
        # These clocks have their scores already, so no limit applies.
        options = replace(options, min_measured=0)
        lineup = lineup or Lineup.of(dataset, [CLOCKS[name] for name in names if name in CLOCKS], options.min_measured)
        clocks = [placed for placed in lineup.wanted() if placed.entry.name in names]
        stand_ins: list[StandIn] = [lambda placed, samples, measured, cohort: measured, _MeanFilling(clocks)]
        for name, found in plain_scores(harmonised(dataset), clocks, options, stand_ins).items():
            others = [
                pl.Series(column, values, nan_to_null=True) for column, values in zip(columns, found, strict=True)
            ]
            tables.append(dataset.samples.select("sample_id", pl.lit(name).alias("clock"), *others))
    joined = rows.join(pl.concat(tables), ["sample_id", "clock"], "left", maintain_order="left")
    return joined.with_columns(pl.when(has_gaps).then(column).otherwise("score").alias(column) for column in columns)


class _MeanFilling:
    """A gap gets its CpG's mean in the cohort, or else in blood, or else the sample's."""

    def __init__(self, clocks: list[Placed]) -> None:
        blood = bundled("blood")
        wanted = pl.concat([placed.clock.cpgs for placed in clocks])
        blood = blood.filter(pl.col("probe_id").is_in(wanted.implode()))
        self._blood = {
            placed: blood["beta"].gather(rows_of(placed.clock.cpgs, blood["probe_id"])).to_numpy() for placed in clocks
        }

    def __call__(self, placed: Placed, samples: slice, measured: Floats, cohort: Cohort) -> Floats:
        for means in (at(cohort.means, placed.columns, np.nan), self._blood[placed], mean_of(measured, 1)[:, None]):
            measured = np.where(np.isnan(measured), means, measured)
        return measured

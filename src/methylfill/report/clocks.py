"""The report's section on clocks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from methylfill.core.values import subsample
from methylfill.qc.quality import Quality
from methylfill.report import figures
from methylfill.scoring.ages import AgeTables
from methylfill.scoring.registry import CLOCKS

MOST_LISTED_SAMPLES, FEWEST_TO_PLOT, MOST_TO_PLOT = 50, 3, 500


@dataclass(frozen=True)
class ClockSection:
    clocks: list[dict[str, Any]]  # Those with a score, general ones first.
    unscored: list[tuple[str, str]]  # Each clock with no score at all, and the first reason.
    by_sample: list[tuple[str, list[dict[str, Any] | None]]]  # For a small study: every score.
    accuracy: list[dict[str, Any]]
    against_age: bool
    years: tuple[float, float]  # An axis that holds every score in years, and the ages.
    age: float | None  # Of a lone sample.


def clock_section(quality: Quality, scores: pl.DataFrame, ages: AgeTables | None) -> ClockSection:
    sheet = quality.dataset.samples
    age = pl.col("age").cast(pl.Float64) if "age" in sheet.columns else pl.lit(None, pl.Float64)
    sheet = sheet.select("sample_id", age=age.fill_nan(None), group=pl.Series(quality.gaps.groups))
    scored = scores.drop_nulls("score").join(sheet, "sample_id", maintain_order="left")
    scored = scored.with_columns(pl.col("lower", "upper").fill_null(pl.col("score")))
    against_age = sheet["age"].count() >= max(FEWEST_TO_PLOT, sheet.height / 2)
    clocks = [_describe(rows, against_age) for rows in scored.partition_by("clock")]
    clocks.sort(key=lambda clock: clock["specialised"])

    names = [clock["name"] for clock in clocks]
    unscored = scores.filter(~pl.col("clock").is_in(names)).unique("clock", keep="first", maintain_order=True)
    reasons = unscored.select("clock", pl.col("note").fill_null("").str.strip_prefix("no score: ")).rows()
    by_sample = []
    if 1 < sheet.height <= MOST_LISTED_SAMPLES and clocks:
        cells = {(row["sample_id"], row["clock"]): row for row in scored.iter_rows(named=True)}
        by_sample = [(sample, [cells.get((sample, name)) for name in names]) for sample in sheet["sample_id"]]

    general = [clock for clock in clocks if not clock["specialised"]] or clocks
    rows = {row["clock"]: row for row in ages.accuracy.iter_rows(named=True)} if ages and sheet.height > 1 else {}
    accuracy = [rows[clock["name"]] for clock in general if clock["name"] in rows]
    for row in accuracy:
        if row["clock"] not in CLOCKS:  # `report` on its own lacks the weights, and must give the same page as `run`.
            row.update(mae_before=None, r2_before=None)
    ends = [clock[end] for clock in clocks if clock["unit"] == "years" for end in ("lower", "upper")]
    ends += [0, 1, *sheet["age"].drop_nulls()]
    years = (float(np.floor(min(ends) / 10) * 10), float(np.ceil(max(ends) / 10) * 10))
    return ClockSection(clocks, reasons, by_sample, accuracy, against_age, years, sheet["age"][0])


def _describe(rows: pl.DataFrame, against_age: bool) -> dict[str, Any]:
    known = CLOCKS.get(rows["clock"][0])
    clock = rows.select(
        pl.col("clock").first().alias("name"),
        pl.col("unit", "n_cpgs").first(),
        pl.col("score", "lower", "upper").median(),
        samples=pl.len(),
        lowest=pl.col("score").min(),
        highest=pl.col("score").max(),
        reach=((pl.col("upper") - pl.col("lower")) / 2).mean(),
        filled=(pl.col("n_imputed") / pl.col("n_cpgs")).mean(),
    ).row(0, named=True)
    clock |= {"tissue": known and known.tissue, "specialised": bool(known and known.specialised), "figure": None}
    plotted = rows.drop_nulls("age") if against_age else rows
    if plotted.height >= FEWEST_TO_PLOT and not clock["specialised"]:
        plotted = plotted[subsample(np.ones(plotted.height, np.bool_), MOST_TO_PLOT)]
        clock["points"] = plotted.height
        clock["figure"] = figures.clock(
            plotted["age"].to_numpy() if against_age else None,
            plotted["score"].to_numpy(),
            plotted.select("lower", "upper").to_numpy().T,
            plotted["group"].to_numpy(),
            in_years=clock["unit"] == "years",
        )
    return clock

"""The report's section on clocks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from methylfill.core.phrases import listing
from methylfill.core.values import subsample
from methylfill.quality.check import Quality
from methylfill.reporting.methods import Methods
from methylfill.reporting.plot import Axis, Plot
from methylfill.reporting.style import CROWDED, MUTED, RULE, mark_samples
from methylfill.reporting.subject import Subject
from methylfill.scoring.entry import NO_TERMS
from methylfill.scoring.registry import CLOCKS

MOST_LISTED_SAMPLES, FEWEST_TO_PLOT, MOST_TO_PLOT = 50, 3, 500


@dataclass(frozen=True)
class ClockSection:
    clocks: list[dict[str, Any]]  # Those with a score, general ones first.
    unscored: list[tuple[str, str]]  # Each clock with no score at all, and the first reason.
    by_sample: list[tuple[str, list[dict[str, Any] | None]]]  # For a small study: every score.
    against_age: bool
    years: tuple[float, float]  # An axis that holds every score in years, and the ages.
    age: float | None  # Of a lone sample.


def describe(subject: Subject) -> dict[str, Any] | None:
    if subject.scores is None or subject.scores.is_empty():
        return None
    known = [CLOCKS[name] for name in _scored(subject) if name in CLOCKS]
    return {
        "clocks": clock_section(subject.quality, subject.scores),
        "terms": [clock for clock in known if clock.terms != NO_TERMS],
    }


def state_methods(subject: Subject, methods: Methods) -> None:
    if clocks := _scored(subject):
        names = [name + methods.cite(CLOCKS[name].citation if name in CLOCKS else "") for name in clocks]
        methods.sentences.append(
            f"The epigenetic {'clocks' if len(names) > 1 else 'clock'} {listing(names, len(names))} "
            f"{'were' if len(names) > 1 else 'was'} scored with any missing CpGs imputed, and with a 90% interval for "
            "the error due to imputation and, for sequencing, to the sampling of reads."
        )
    if clocks and subject.scores is not None:
        for (step,), rows in subject.scores.drop_nulls("preprocessing").group_by("preprocessing", maintain_order=True):
            its_clocks = rows["clock"].unique(maintain_order=True)
            if step != "none":
                methods.sentences.append(f"As published, {listing(its_clocks, len(its_clocks))} used {step}.")
            elif its_clocks.is_in(["horvath2013", "knight", "altumage"]).any():
                methods.sentences.append("Where the table of scores says so, the published BMIQ step was left out.")


def _scored(subject: Subject) -> list[str]:
    """The clocks with a score, general ones first."""
    if subject.scores is None:
        return []
    names = subject.scores.drop_nulls("score")["clock"].unique(maintain_order=True)
    return sorted(names, key=lambda name: name in CLOCKS and CLOCKS[name].specialised)


def clock_section(quality: Quality, scores: pl.DataFrame) -> ClockSection:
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

    ends = [clock[end] for clock in clocks if clock["unit"] == "years" for end in ("lower", "upper")]
    ends += [0, 1, *sheet["age"].drop_nulls()]
    years = (float(np.floor(min(ends) / 10) * 10), float(np.ceil(max(ends) / 10) * 10))
    return ClockSection(clocks, reasons, by_sample, against_age, years, sheet["age"][0])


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
        clock["figure"] = _plot(plotted, against_age)
    return clock


def _plot(rows: pl.DataFrame, against_age: bool) -> Plot:
    """Scores with their intervals, against age or else in rising order."""
    x = (rows["age"] if against_age else rows["score"].rank("ordinal")).to_numpy()
    bounds = rows.select("lower", "upper").to_numpy()
    diagonal = [x.min(), x.max()] if against_age and rows["unit"][0] == "years" else []
    across = Axis.around("Age in years", x) if against_age else Axis("Samples, by score", 0, len(x) + 1)
    plot = Plot(across, Axis.around("", np.r_[bounds.ravel(), diagonal]), 240, 202)
    wide = bounds[:, 1] > bounds[:, 0]
    plot.lines(x[wide, None], bounds[wide], RULE if len(x) > CROWDED else MUTED, 1)
    mark_samples(plot, x, rows["score"].to_numpy(), rows["group"].to_numpy(), largest=2.7)
    if diagonal:
        plot.lines(diagonal, diagonal, MUTED, 1, "dashed")
    return plot

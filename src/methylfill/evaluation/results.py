"""The tables of an evaluation, printed and written."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from methylfill.core.phrases import count, listing
from methylfill.core.progress import printable

Schema = dict[str, type[pl.DataType]]

EXPERIMENT = ("protocol", "setting", "kind")
KEY: Schema = dict.fromkeys((*EXPERIMENT, "method"), pl.String)
ERRORS: Schema = {"cells": pl.Int64, **dict.fromkeys(("mae", "rmse", "rae", "r2", "coverage"), pl.Float64)}
CLOCK: Schema = {**KEY, "clock": pl.String, "unit": pl.String}
INTERVAL = ("se", "lower", "upper")
TABLES: dict[str, Schema] = {
    "ranking": {
        **KEY,
        "rank": pl.Int64,
        **ERRORS,
        **dict.fromkeys(("rmse_sem", "seconds", "memory_mb"), pl.Float64),
        **dict.fromkeys(("trials", "samples", "cpgs"), pl.Int64),
        "note": pl.String,
    },
    "breakdown": {**KEY, "by": pl.String, "level": pl.String, **ERRORS},
    "components": {
        **KEY,
        "among": pl.String,
        "component": pl.String,
        "r_other_cpgs": pl.Float64,
        "r_truth": pl.Float64,
    },
    "clocks": {
        **CLOCK,
        "scores": pl.Int64,
        **dict.fromkeys(("mean_shift", "mean_abs_shift", "max_abs_shift"), pl.Float64),
    },
    "clock_scores": {**CLOCK, "sample_id": pl.String, "true_score": pl.Float64, "score": pl.Float64},
    "reliability": {
        **CLOCK,
        "scores": pl.Int64,
        **dict.fromkeys(("residual_variance", *INTERVAL, "loading", "reliability", "error_variance"), pl.Float64),
        "note": pl.String,
    },
    "reliability_differences": {
        **CLOCK,
        "scores": pl.Int64,
        "other_method": pl.String,
        **dict.fromkeys(("difference", *INTERVAL), pl.Float64),
    },
}
# Each printed column's heading and format.
PRINTED = {
    "mae": ("MAE", ".4f"),
    "rmse": ("RMSE", ".4f"),
    "rae": ("RAE", ".3f"),
    "r2": ("R2", ".3f"),
    "coverage": ("in 90%", ".1%"),
    "seconds": ("seconds", ".2f"),
    "memory_mb": ("MB", ".0f"),
}


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Tidy tables, whose rows start with the protocol, its setting, the kind of gap and the method."""

    ranking: pl.DataFrame
    breakdown: pl.DataFrame
    components: pl.DataFrame
    clocks: pl.DataFrame
    clock_scores: pl.DataFrame
    reliability: pl.DataFrame
    reliability_differences: pl.DataFrame
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        blocks = []
        for key, table in self.ranking.group_by(*EXPERIMENT, maintain_order=True):
            fitted = self.reliability.filter(**dict(zip(EXPERIMENT, key, strict=True))).drop_nulls("residual_variance")
            blocks.append("\n".join(map(printable, [*_lines(table), *_residuals(fitted)])))
        return "\n\n".join([*blocks, *self.notes])


def _residuals(fitted: pl.DataFrame) -> list[str]:
    """One line, for the first clock."""
    if fitted.is_empty():
        return []
    clock = fitted["clock"][0]
    variances = fitted.filter(clock=clock).select("method", "residual_variance").rows()
    return [f"Residual variance of {clock}: {', '.join(f'{method} {value:.3g}' for method, value in variances)}"]


def _lines(table: pl.DataFrame) -> list[str]:
    first = table.row(0, named=True)
    width = max(map(len, table["method"])) + 2
    size = f"{count(first['samples'], 'sample')} × {count(first['cpgs'], 'CpG')}"
    lines = [
        f"{first['kind'].capitalize()} gaps ({first['protocol']}: {first['setting']}): "
        f"{count(first['cells'], 'hidden value')} in {size}",
        f"rank  {'method':<{width}}" + "".join(f"{heading:>9}" for heading, _ in PRINTED.values()),
    ]
    for row in table.drop_nulls("rank").iter_rows(named=True):
        figures = "".join(f"{_figure(row[name], form):>9}" for name, (_, form) in PRINTED.items())
        lines.append(f"{row['rank']:>4}  {row['method']:<{width}}{figures}  {row['note'] or ''}".rstrip())
    for failed in table.filter(pl.col("rank").is_null()).partition_by("note"):
        lines.append(f"   -  {listing(failed['method'], most=len(failed))}: {failed['note'][0]}")
    return lines


def _figure(value: Any, form: str) -> str:
    return "-" if value is None else format(value, form)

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
        **KEY,
        "clock": pl.String,
        "unit": pl.String,
        "scores": pl.Int64,
        **dict.fromkeys(("mean_shift", "mean_abs_shift", "max_abs_shift"), pl.Float64),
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
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        experiments = self.ranking.partition_by(*EXPERIMENT)
        return "\n\n".join([*("\n".join(map(printable, _lines(table))) for table in experiments), *self.notes])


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

"""Sample sheets."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from methylfill.dataset import Dataset
from methylfill.io.text import read_table


def join_sheet(dataset: Dataset, sheet: Any, ignore_extra: bool = False) -> Dataset:
    table = read_table(sheet) if isinstance(sheet, Path) else pl.DataFrame(sheet)
    table = table.with_columns(pl.col("^age$").cast(pl.Float64))
    kept = dataset.samples.drop(set(table.columns) - {"sample_id"}, strict=False)
    return replace(dataset, samples=kept.join(table, "sample_id", "left", maintain_order="left"))

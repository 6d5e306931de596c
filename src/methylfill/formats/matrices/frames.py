"""Matrices whose columns already have types: Parquet files, and DataFrames of Polars or pandas."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from methylfill.core import grid
from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, allocate, spans
from methylfill.core.limits import check_size
from methylfill.formats.matrices.columns import plan_columns, plan_rows, samples_in_rows
from methylfill.formats.matrices.marks import require_marks, says_filled
from methylfill.formats.matrices.matrix import finish_columns, finish_rows, holds_fraction, probe_ids
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.layers import FILLED_KEY
from methylfill.text.input_file import InputFile
from methylfill.text.layout import HEAD_ROWS
from methylfill.text.rows import parse_numbers

HEAD_CELLS = 20_000


class Columns:
    """A table that is read a few columns at a time, so that it need not fit in memory twice."""

    def __init__(self, source: InputFile, table: pl.LazyFrame) -> None:
        self.source, self._table = source, table
        self.names = table.collect_schema().names()
        self.height: int = table.select(pl.len()).collect().item()

    def read(self, numbers: list[int]) -> pl.DataFrame:
        return self._table.select(pl.nth(numbers)).collect()

    @property
    def _head_rows(self) -> int:
        return min(HEAD_ROWS, max(20, HEAD_CELLS // len(self.names)))

    @cached_property
    def _head(self) -> pl.DataFrame:
        return self._table.head(self._head_rows).collect()

    def _first(self, number: int) -> pl.Series:
        return self._head.to_series(number)

    def cells(self, number: int) -> list[str]:
        return ["" if cell is None else str(cell).strip() for cell in self._first(number).to_list()]

    def numbers(self, numbers: list[int]) -> Floats:
        values = np.empty((len(numbers), self.height), np.float32)
        for row, (number, column) in enumerate(zip(numbers, self.read(numbers), strict=True)):
            if not column.dtype.is_numeric():
                text = column.cast(pl.String)
                column, wrong = parse_numbers(text, pl.Float32)
                if len(wrong):
                    raise self.source.error(
                        f"{text[wrong[0]][:60]!r} in row {wrong[0] + 1} of column {self.names[number]} is not a "
                        "number. Correct it, or leave it empty."
                    )
            values[row] = column.cast(pl.Float32).to_numpy()
        return values


def _series(name: str, values: Any) -> pl.Series:
    """From a pandas column or index, whose objects may be of any mix of types."""
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiu":
        return pl.Series(name, values.to_numpy(), nan_to_null=True)
    return pl.Series(
        name, [None if absent else str(cell) for cell, absent in zip(values, values.isna(), strict=True)], pl.String
    )


class PandasColumns(Columns):
    def __init__(self, source: InputFile, table: Any) -> None:
        self.source, self._frame, self.height = source, table, len(table)
        self._index = [table.index.get_level_values(level) for level in range(table.index.nlevels)]
        self.names = ["" if level.name is None else str(level.name) for level in self._index]
        self.names += [str(name) for name in table.columns]

    def _column(self, number: int, rows: slice) -> pl.Series:
        levels = len(self._index)
        return _series(
            str(number), self._index[number][rows] if number < levels else self._frame.iloc[rows, number - levels]
        )

    def _first(self, number: int) -> pl.Series:
        return self._column(number, slice(self._head_rows))

    def read(self, numbers: list[int]) -> pl.DataFrame:
        return pl.DataFrame([self._column(number, grid.ALL) for number in numbers])

    def numbers(self, numbers: list[int]) -> Floats:
        part = self._frame.iloc[:, [number - len(self._index) for number in numbers]]
        if min(numbers) < len(self._index) or any(dtype.kind not in "fiu" for dtype in set(part.dtypes)):
            return super().numbers(numbers)
        return np.array(part.to_numpy(np.float32, na_value=np.nan).T, order="C")


def _columns_of(source: InputFile, data: Any) -> Columns:
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return Columns(source, data.lazy())
    if hasattr(data, "iloc"):
        return PandasColumns(source, data.to_frame(data.name or "sample") if data.ndim == 1 else data)
    raise source.error(f"a {type(data).__name__} has no names. Give a path, a DataFrame or an AnnData.")


def as_polars(data: Any) -> pl.DataFrame:
    """A small table from either library. A pandas index becomes a column, unless it only counts the rows."""
    table = _columns_of(InputFile.in_memory("The table"), data)
    counts_rows = isinstance(table, PandasColumns) and type(data.index).__name__ == "RangeIndex"
    numbers = list(range(counts_rows, len(table.names)))
    return pl.DataFrame(
        {table.names[at] or "name": column for at, column in zip(numbers, table.read(numbers), strict=True)}
    )


def _groups(columns: int, height: int) -> Iterator[slice]:
    """Few and large, since a Parquet file's index is parsed for each."""
    return spans(columns, max(1, grid.MEMORY_CELLS // 4 // max(height, 1)))


def read_typed_table(table: Columns, form: str, options: ReadOptions) -> Dataset:
    source, names = table.source, table.names
    if not table.height or not names:
        raise source.error("the table has no rows. Check the step that made it.")
    if samples_in_rows(names, table.cells, options):
        rows = plan_rows(names, table.cells)
        if rows.name is None:
            raise source.error("the samples are in rows, but no column has their names. Add one, named sample_id.")
        check_size(source.label, table.height, len(rows.probes))
        betas = allocate((table.height, len(rows.probes)), np.float32)
        for span in _groups(len(rows.probes), table.height):
            betas[:, span] = table.numbers(rows.probes[span]).T
        first, *others = table.read([rows.name, *rows.others])
        described = {names[number]: column for number, column in zip(rows.others, others, strict=True)}
        described.pop("sample_id", None)
        samples = pl.DataFrame({"sample_id": first.cast(pl.String)} | described)
        return finish_rows(source, form, betas, samples, pl.Series(names).gather(rows.probes), options)

    plan = plan_columns(source.label, names, table.cells)
    check_size(source.label, sites=table.height)
    ids = table.read(plan.ids).select(probe_ids([pl.nth(place) for place in range(len(plan.ids))])).to_series()
    if ids.has_nulls():
        raise source.error(f"row {ids.is_null().arg_true()[0] + 1} has no probe id. Add it, or remove the row.")
    for number in plan.wordy:
        if table.read([number]).select(holds_fraction(pl.first()).any()).item():
            raise source.error(f"column {names[number]} has both text and values. Leave a missing value empty.")
    betas, failures = allocate((len(plan.samples), table.height), np.float32), 0
    for span in _groups(len(plan.samples), table.height):
        betas[span, :], failed = plan.betas(table.numbers, options, span)
        failures += failed
    labels = [table.read([number]).to_series().cast(pl.String).alias(names[number]) for number in plan.labels]
    return finish_columns(source, form, plan, betas, ids, labels, failures, options)


@contextmanager
def parquet_faults(source: InputFile) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as fault:
        reason = str(fault).partition("\n")[0]
        raise source.error(f"this Parquet file cannot be read ({reason}). Download or write it again.") from fault


def parquet_columns(source: InputFile) -> Columns:
    return Columns(source, pl.scan_parquet(source.path.absolute(), glob=False, hive_partitioning=False))


def read_parquet(source: InputFile, options: ReadOptions) -> Dataset:
    with parquet_faults(source):
        dataset = read_typed_table(parquet_columns(source), "Parquet", options)
        with source.path.open("rb") as file:
            metadata = pl.read_parquet_metadata(file)
    return require_marks(source, dataset, options, is_filled=says_filled(metadata))


def read_frame(data: Any, options: ReadOptions) -> Dataset:
    source = InputFile.in_memory("DataFrame")
    dataset = read_typed_table(_columns_of(source, data), "DataFrame", options)
    return require_marks(source, dataset, options, is_filled=FILLED_KEY in getattr(data, "attrs", ()))

"""Read back a table that one of our own commands wrote."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.formats.small_tables import read_table


def read_result_table(path: Path, schema: pl.Schema, command: str, optional: Collection[str] = ()) -> pl.DataFrame:
    table = read_table(path)
    schema = pl.Schema({name: dtype for name, dtype in schema.items() if name in table.columns or name not in optional})
    remedy = f"Give the table that `methylfill {command}` wrote."
    if lacking := [name for name in schema if name not in table.columns]:
        raise MethylfillError(f"{path}: has no column {lacking[0]!r}. {remedy}")
    numbers = pl.col(name for name, dtype in schema.items() if dtype.is_numeric())
    try:
        return table.select(schema.names()).with_columns(numbers.replace(["", "NA"], None)).cast(schema)
    except pl.exceptions.InvalidOperationError as fault:
        raise MethylfillError(f"{path}: has text where a number should be. {remedy}") from fault

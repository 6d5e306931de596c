"""Writing the tables of src/methylfill/data, for the scripts that rebuild them."""

import sys
from pathlib import Path

import polars as pl

DATA = Path(__file__).resolve().parent.parent / "src" / "methylfill" / "data"


def store(name: str, table: pl.DataFrame, *, check: bool) -> None:
    """With `check`, a table that differs is an error, and nothing is written."""
    path = DATA / f"{name}.parquet"
    # The bytes of a Parquet file change with the library's version, so equal contents are left alone.
    if path.exists() and pl.read_parquet(path).equals(table):
        print(f"{path.name}: up to date, {table.height:,} rows")
    elif check:
        sys.exit(f"{path.name}: differs from what the pinned packages give")
    else:
        table.write_parquet(path, compression_level=19, statistics=False)
        print(f"{path.name}: written, {table.height:,} rows")

"""Tables as people save them."""

from pathlib import Path

import polars as pl


def read_table(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="," if ".csv" in path.name else "\t", null_values="NA", infer_schema=False)

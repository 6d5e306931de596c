"""The tables that scripts/rebuild_data.py makes."""

from pathlib import Path
from typing import Literal

import polars as pl

Name = Literal["blood", "clock_weights", "dunedinpace_means"]


def bundled_path(name: Name) -> Path:
    return Path(__file__).with_name(f"{name}.parquet")


def bundled(name: Name) -> pl.DataFrame:
    """`clock_weights` has clock, probe_id and weight, with a row named intercept; the others have probe_id and beta."""
    return pl.read_parquet(bundled_path(name), glob=False)

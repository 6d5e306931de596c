"""Read any supported input."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from methylfill.dataset import Dataset
from methylfill.io.options import ReadOptions


def from_memory(data: Any, options: ReadOptions) -> Dataset:
    table = data if isinstance(data, pl.DataFrame) else pl.from_pandas(data.reset_index())
    values = table[:, 1:]
    betas = np.ascontiguousarray(values.cast(pl.Float32).to_numpy().T)
    return Dataset(betas, pl.DataFrame({"sample_id": values.columns}), pl.DataFrame({"probe_id": table[:, 0]}))


def _read(path: Path, options: ReadOptions) -> Dataset:
    if path.suffix == ".h5ad":
        from methylfill.io.h5ad import read_h5ad

        return read_h5ad(path)
    if path.suffix == ".parquet":
        return from_memory(pl.read_parquet(path), options)
    return from_memory(pl.read_csv(path, separator="," if ".csv" in path.name else "\t", null_values="NA"), options)


def read_inputs(paths: Sequence[Path], options: ReadOptions) -> list[Dataset]:
    return [_read(path, options) for path in paths]

"""The import stage: any supported inputs to one dataset."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from methylfill.dataset import Dataset
from methylfill.genome.options import GenomeOptions
from methylfill.io.options import ReadOptions


def load(inputs: Sequence[Path], reading: ReadOptions, genome: GenomeOptions) -> Dataset:
    path = inputs[0]
    if path.suffix == ".h5ad":
        from methylfill.io.h5ad import read_h5ad

        return read_h5ad(path)
    table = pl.read_parquet(path) if path.suffix == ".parquet" else pl.read_csv(path, separator="\t", null_values="NA")
    betas = np.ascontiguousarray(table.drop("probe_id").cast(pl.Float32).to_numpy().T)
    return Dataset(betas, pl.DataFrame({"sample_id": table.drop("probe_id").columns}), table.select("probe_id"))


def assemble(parts: list[Dataset], reading: ReadOptions, genome: GenomeOptions) -> Dataset:
    return parts[0]

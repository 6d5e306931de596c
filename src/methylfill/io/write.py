"""Write a matrix in the format that its extension names."""

from pathlib import Path

import polars as pl

from methylfill.dataset import Dataset
from methylfill.io.atomic import atomic_file


def write(dataset: Dataset, path: Path) -> None:
    with atomic_file(path) as partial:
        if path.suffix == ".h5ad":
            from methylfill.io.h5ad import write_h5ad

            write_h5ad(dataset, partial)
        else:
            names = dataset.samples["sample_id"]
            columns = [
                pl.Series(name, row, nan_to_null=True) for name, row in zip(names, dataset.betas[:, :], strict=True)
            ]
            pl.DataFrame([dataset.cpgs["probe_id"], *columns]).write_csv(partial, separator="\t", null_value="NA")

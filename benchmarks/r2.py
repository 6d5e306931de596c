"""The true R² of filled values in each band of `r2`, where half of a real cohort lacks 30% of the CpGs.

python benchmarks/r2.py [--seed N]
"""

from pathlib import Path

import numpy as np
import polars as pl
import typer

from methylfill.core.dataset import Dataset
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.quality.r2 import with_r2

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
MOST_CPGS, MOST_SAMPLES, BANDS = 8000, 150, 5


def one_sample_a_person(data: Path, cohort: str) -> pl.DataFrame:
    betas = pl.read_parquet(data / f"cohorts/{cohort}.parquet")
    if cohort in ("blood", "cortex"):
        sheet = pl.read_csv(data / f"cohorts/{cohort}.samples.csv").filter(pl.col("age") > 17)
        sheet = sheet.unique("person" if cohort == "blood" else "age", keep="first", maintain_order=True)
        betas = betas.select("probe_id", *sheet["sample_id"].head(MOST_SAMPLES))
    return betas.drop_nans().drop_nulls().head(MOST_CPGS)


def main(seed: int = 0, data: Path = DATA) -> None:
    positions = pl.read_parquet(data / "annotation/human_hg38.parquet", columns=["probe_id", "chrom", "pos"])
    for cohort in ("colon", "liver", "blood", "cortex"):
        table, random = one_sample_a_person(data, cohort), np.random.default_rng(seed)
        truth = np.ascontiguousarray(table.drop("probe_id").to_numpy().T, np.float32)
        lacking, block = random.permutation(len(truth)) < len(truth) // 2, random.random(table.height) < 0.3
        given = Dataset(
            np.where(np.outer(lacking, block), np.float32(np.nan), truth),
            pl.DataFrame({"sample_id": table.columns[1:], "platform": lacking.astype(str)}),
            table.select("probe_id").join(positions, "probe_id", "left", maintain_order="left"),
        )
        filled = with_r2(fill(given, FillOptions(reference="none")))
        pairs = zip(filled.betas[:, :][lacking].T[block], truth[lacking].T[block], strict=True)
        true = [np.corrcoef(*pair)[0, 1] ** 2 for pair in pairs]
        bands = (filled.cpgs["r2"].filter(block) * BANDS).floor().clip(0, BANDS - 1)
        found = pl.DataFrame({"band": bands, "true": true}).drop_nans().group_by("band").agg(pl.mean("true"), pl.len())
        cells = (f"{band / BANDS:.1f}+: {mean:.2f} ({cpgs:,})" for band, mean, cpgs in found.sort("band").rows())
        print(cohort, *cells, sep="\t", flush=True)


if __name__ == "__main__":
    typer.run(main)

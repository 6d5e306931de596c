"""Split the colon cohort into a 450K file, an EPIC file and a Bismark sample; merge and fill them; print the errors.

python benchmarks/merging.py [--data FOLDER]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl
import typer

from methylfill.core.dataset import Source
from methylfill.formats.h5ad.storage import read_h5ad

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
ON_450K = 20
COVERED, MEAN_DEPTH = 0.6, 20


def bismark(probes: pl.DataFrame, sample: str, random: np.random.Generator) -> pl.DataFrame:
    """Reads drawn from the sample's betas at some of the placed probes, with a row for each strand."""
    sites = probes.drop_nulls(["pos", sample]).filter(pl.col("probe_id").str.starts_with("cg"))
    sites = sites.filter(random.random(sites.height) < COVERED)
    strands = []
    for offset in (0, 1):
        reads = random.poisson(MEAN_DEPTH / 2, sites.height)
        methylated = random.binomial(reads, sites[sample].to_numpy())
        rows = sites.select(
            "chrom",
            start=pl.col("pos") + offset,
            end=pl.col("pos") + offset,
            percent=100 * methylated / np.maximum(reads, 1),
            methylated=methylated,
            unmethylated=reads - methylated,
        )
        strands.append(rows.filter(reads > 0))
    return pl.concat(strands).sort("chrom", "start")


def main(data: Annotated[Path, typer.Option(help="The folder with cohorts/ and annotation/.")] = DATA) -> None:
    annotation = data / "annotation" / "human_hg38.parquet"
    colon = pl.read_parquet(data / "cohorts" / "colon.parquet")
    probes = colon.join(pl.read_parquet(annotation), "probe_id", "left", maintain_order="left")
    random = np.random.default_rng(0)
    sequenced, *arrays = random.permutation(colon.columns[1:]).tolist()
    groups = {"450K": arrays[:ON_450K], "EPIC": arrays[ON_450K:], "Bismark": [sequenced]}

    with tempfile.TemporaryDirectory() as scratch:
        inputs = [Path(scratch, name) for name in ("450k.tsv", "epic.tsv", f"{sequenced}.bismark.cov")]
        probes.filter("on_450k").select("probe_id", *groups["450K"]).write_csv(inputs[0], separator="\t")
        probes.select("probe_id", *groups["EPIC"]).write_csv(inputs[1], separator="\t")
        bismark(probes, sequenced, random).write_csv(inputs[2], separator="\t", include_header=False)
        output = Path(scratch, "filled.h5ad")
        options = ["--annotation", str(annotation), "--genome", "hg38", "--offline", "--output", str(output)]
        subprocess.run([sys.executable, "-m", "methylfill", "impute", *map(str, inputs), *options], check=True)
        result = read_h5ad(output)

    names = result.samples["sample_id"].to_list()
    truth = result.cpgs.select("probe_id").join(colon, "probe_id", "left", maintain_order="left")
    expected, sources = truth.select(names).to_numpy().T, result.sources()
    measured = np.ma.masked_invalid(result.measured())
    means = measured.mean(axis=0).filled(np.nan)
    print("| Samples | Filled cells | RMSE | MAE | RMSE of the CpG's mean | Inside the 90% interval |")
    print("| --- | --- | --- | --- | --- | --- |")
    assert result.error is not None
    multiplier = np.zeros(len(Source))
    for kind, stage in result.record["stages"].items():
        multiplier[Source[kind.upper()]] = stage["interval_multiplier"]
    for group in ("450K", "Bismark"):
        cells = np.isin(names, groups[group])[:, None] & (multiplier[sources] > 0) & ~np.isnan(expected + means)
        errors = np.abs(result.betas[:, :] - expected)[cells]
        inside = errors <= (multiplier[sources] * result.error[:, :])[cells]
        rmse, baseline = (np.sqrt(np.mean(np.square(each))) for each in (errors, (means - expected)[cells]))
        print(
            f"| {group} | {cells.sum():,} | {rmse:.4f} | {errors.mean():.4f} | {baseline:.4f} | {inside.mean():.1%} |"
        )
    noise = (measured - expected)[names.index(sequenced)]
    print(
        f"\nThe Bismark sample's own reads differ from its array values by an RMSE of {np.sqrt((noise**2).mean()):.4f}."
    )


if __name__ == "__main__":
    typer.run(main)

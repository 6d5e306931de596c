"""Write galaxy/test-data: a tiny simulated cohort, in the forms that the tools' tests need."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

DATA = Path(__file__).resolve().parent.parent / "galaxy/test-data"
READS = 20


def methylfill(arguments: str, folder: Path) -> None:
    subprocess.run([sys.executable, "-m", "methylfill", *arguments.split()], cwd=folder, check=True)


def write_calls(sites: pl.DataFrame, sample: str, name: str) -> None:
    """A Bismark coverage file."""
    methylated = (pl.col(sample) * READS).round().cast(pl.Int64)
    calls = sites.select(
        "chrom", "pos", end="pos", percent=methylated * 100 // READS, yes=methylated, no=READS - methylated
    )
    calls.write_csv(DATA / name, separator="\t", include_header=False)


def main() -> None:
    methylfill("simulate --outdir . --n-samples 12 --n-cpgs 300 --per-platform --no-truth --unshared-rate 0", DATA)
    with tempfile.TemporaryDirectory() as results:
        inputs = "platform1.tsv platform2.tsv --samples samples.tsv --annotation annotation.tsv"
        methylfill(f"run {inputs} --clocks hannum --offline --outdir {results}", DATA)
        shutil.copy(f"{results}/betas.h5ad", DATA / "filled.h5ad")
        shutil.copy(f"{results}/clocks.tsv", DATA)

    betas = pl.read_csv(DATA / "platform1.tsv", separator="\t", null_values="NA")
    betas[:, :2].write_csv(DATA / "one_sample.csv")
    cell_types = betas.select("probe_id", first=betas.columns[1], second=betas.columns[2]).drop_nulls()
    cell_types.write_csv(DATA / "cell_types.tsv", separator="\t")
    betas.head(40).with_columns((pl.col(pl.Float64) * 100).round(1)).write_csv(DATA / "percent.tsv", separator="\t")
    sites = betas.drop_nulls().join(pl.read_csv(DATA / "annotation.tsv", separator="\t"), "probe_id")
    for sample, name in zip(betas.columns[1:], ("left.cov", "right.cov"), strict=False):
        write_calls(sites.sort("chrom", "pos").head(40), sample, name)


if __name__ == "__main__":
    main()

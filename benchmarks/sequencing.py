"""Shallow sequencing: accuracy on thinned and on imitated reads, and the time of --denoise beside bsseq's BSmooth.

python benchmarks/sequencing.py
python benchmarks/sequencing.py --only library --sites 50000
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from jobs import ROOT, ours
from meter import USAGE_COLUMNS, append, measure

DATA = ROOT.parent / "shared" / "data"
JUDGE_DEPTH = 20
COHORTS = (("colon", 42, 2), ("colon", 42, 15), ("placenta", 8, 3))  # Samples, and reads a site.
BSMOOTH = """
suppressMessages({library(bsseq); library(data.table)})
calls <- fread("calls/sample.cov")
reads <- matrix(calls$V5 + calls$V6)
counts <- BSseq(chr = calls$V1, pos = calls$V2, M = matrix(calls$V5), Cov = reads, sampleNames = "a")
smooth <- getMeth(BSmooth(counts), type = "smooth")
fwrite(data.table(probe_id = paste0(calls$V1, ":", calls$V2), sample = smooth[, 1]), "bsmooth.tsv", sep = "\\t")
"""


def write_calls(path: Path, sites: pl.DataFrame, methylated: np.ndarray, reads: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    percent = 100 * methylated / np.maximum(reads, 1)
    calls = sites.select("chrom", "pos", end="pos", percent=percent, yes=methylated, no=reads - methylated)
    calls.filter(reads > 0).write_csv(path, separator="\t", include_header=False)


def table_at(path: Path, sites: pl.DataFrame) -> np.ndarray:
    """sites × samples."""
    ids = sites.select(probe_id=pl.format("{}:{}", "chrom", "pos"))
    table = pl.read_csv(path, separator="\t", null_values="NA", infer_schema_length=None)
    return ids.join(table, "probe_id", "left", maintain_order="left").drop("probe_id").to_numpy()


def fill(folder: Path, sites: pl.DataFrame, *options: str) -> list[np.ndarray]:
    """The values, and the ends of their intervals."""
    layers = ("betas", "lower", "upper")
    exports = [ours("export", "out.h5ad", "--layer", layer, "--output", f"{layer}.tsv") for layer in layers]
    for command in (ours("impute", "calls", *options, "--output", "out.h5ad"), *exports):
        subprocess.run([*command, "--offline"], cwd=folder, check=True, capture_output=True)
    return [table_at(folder / f"{layer}.tsv", sites) for layer in layers]


def rmse(misses: np.ndarray) -> str:
    return f"{np.sqrt(np.nanmean(np.square(misses))):.4f}"


def thinned(folder: Path, depth: int, most: int | None) -> tuple[pl.DataFrame, np.ndarray]:
    """Write the first library's reads, thinned. Gives the sites that keep a read, and their raw shares."""
    sites = pl.read_parquet(DATA / "cohorts/wgbs.parquet")[:most].with_columns(chrom=pl.lit("chr22"))
    methylated, reads = (sites[name].to_numpy().astype(np.int64) for name in ("M_r1", "Cov_r1"))
    random = np.random.default_rng(depth)
    yes, no = (random.binomial(count, depth / reads.mean()) for count in (methylated, reads - methylated))
    write_calls(folder / "calls/sample.cov", sites, yes, yes + no)
    covered = yes + no > 0
    return sites.filter(covered), yes[covered] / (yes + no)[covered]


def library(folder: Path, options: argparse.Namespace) -> None:
    print("Reads a site\tRaw\tDefault\t--denoise\tIn the interval, widened by the second library's noise")
    for depth in (2, 5):
        sites, raw = thinned(folder, depth, options.sites)
        deep = (sites["Cov_r2"] >= JUDGE_DEPTH).to_numpy()
        judged = sites.filter(deep)
        reads = judged["Cov_r2"].to_numpy()
        truth = judged["M_r2"].to_numpy() / reads
        default = fill(folder, judged)[0][:, 0]
        denoised, lower, upper = (layer[:, 0] for layer in fill(folder, judged, "--denoise"))
        smoothed = (truth * reads + 0.5) / (reads + 1)
        noise = 1.645 * np.sqrt(smoothed * (1 - smoothed) / reads)
        reach = np.where(truth > denoised, upper - denoised, denoised - lower)
        covered = np.mean(np.abs(truth - denoised) <= np.hypot(reach, noise))
        print(depth, *(rmse(values - truth) for values in (raw[deep], default, denoised)), f"{covered:.1%}", sep="\t")


def cohorts(folder: Path, options: argparse.Namespace) -> None:
    print("Cohort\tSamples\tReads a site\tMean of measured\tPooled reads\tmethylfill\tIn the interval")
    places = pl.read_parquet(DATA / "annotation/human_hg38.parquet", columns=["probe_id", "chrom", "pos"]).drop_nulls()
    places = places.filter(~pl.col("chrom").is_in(["chrX", "chrY"]))
    for name, samples, depth in COHORTS:
        table = pl.read_parquet(DATA / f"cohorts/{name}.parquet").drop_nans().drop_nulls().join(places, "probe_id")
        table = table.sort("chrom", "pos", "probe_id").filter(pl.col("pos").diff().abs() > 1)[: options.sites]
        truth = table[:, 1 : samples + 1].to_numpy().clip(0, 1)
        random, own = np.random.default_rng(depth), folder / f"{name}-{depth}"
        reads = random.poisson(depth * random.gamma(4, 1 / 4, truth.shape))
        methylated = random.binomial(reads, truth)
        for sample in range(samples):
            write_calls(own / f"calls/{sample:03}.cov", table, methylated[:, sample], reads[:, sample])
        values, lower, upper = fill(own, table)
        measured = reads >= 5
        shares = (measured * methylated / np.maximum(reads, 1)).sum(axis=1) / np.maximum(measured.sum(axis=1), 1)
        pooled = methylated.sum(axis=1) / np.maximum(reads.sum(axis=1), 1)
        gaps = ~measured & measured.any(axis=1, keepdims=True)
        errors = (rmse((guess - truth)[gaps]) for guess in (shares[:, None], pooled[:, None], values))
        print(name, samples, depth, *errors, f"{((lower <= truth) & (truth <= upper))[gaps].mean():.1%}", sep="\t")


def timing(folder: Path, options: argparse.Namespace) -> None:
    options.output.parent.mkdir(parents=True, exist_ok=True)
    if not options.output.exists():
        append(options.output, ("reads", "program", *USAGE_COLUMNS, "rmse"))
    commands = {
        "denoise": ours("impute", "calls/sample.cov", "--denoise", "--offline", "--output", "denoise.tsv"),
        "bsmooth": ("Rscript", "-e", BSMOOTH) if shutil.which("Rscript") else (),
    }
    for depth in options.depths:
        sites = thinned(folder, depth, options.sites)[0].filter(pl.col("Cov_r2") >= JUDGE_DEPTH)
        truth = (sites["M_r2"] / sites["Cov_r2"]).to_numpy()
        for name, command in commands.items():
            (result := folder / f"{name}.tsv").unlink(missing_ok=True)
            usage = measure(command, folder)
            error = rmse(table_at(result, sites)[:, 0] - truth) if result.exists() else ""
            append(options.output, (depth, name, *usage.cells(), error))


def main() -> None:
    parts = {part.__name__: part for part in (library, cohorts, timing)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--sites", type=int, help="use only the first so many sites")
    parser.add_argument("--depths", nargs="*", type=int, default=[2, 5, 11], help="reads a site, for the timing")
    parser.add_argument("--output", type=Path, default=ROOT / "results" / "sequencing.tsv", help="the timings' table")
    options = parser.parse_args()
    for name in options.only:
        with tempfile.TemporaryDirectory(prefix="methylfill-benchmark-") as scratch:
            parts[name](Path(scratch), options)


if __name__ == "__main__":
    main()

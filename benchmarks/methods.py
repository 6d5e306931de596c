"""Time each method, whole process, beside its counterpart in CpGtools or ultra-impute.

    python benchmarks/methods.py --output methods.tsv
    python benchmarks/methods.py --output methods.tsv --cpgs 10000 --methods buck,morel-rf --peer-seconds 60

Both programs read and write the same tab-separated matrix from `methylfill simulate`, and a row is appended as each
ends. CpGtools is installed from PyPI into .tools/. ultra-impute is not on PyPI: its rows need --ultra-impute-python,
a Python that can import it. `mae` is over the gaps that a program filled, and `empty` counts those it did not.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from meter import METHYLFILL, USAGE_COLUMNS, append, measure, peer

from methylfill.core.grid import Floats
from methylfill.filling.registry import METHODS

COLUMNS = ("cpgs", "samples", "method", "program", *USAGE_COLUMNS, "mae", "empty")
PANEL_SAMPLES = 32

# A subcommand of `beta_impute` and its options. Its moving window is turned to run along the sample, as ours does.
CPGTOOLS_COMMANDS = {
    "mean": "mean",
    "median": "median",
    "min": "min",
    "max": "max",
    "random": "rand",
    "constant": "constant 0.5",
    "window": "mw --axis columns",
    "genomic-knn": "gnn --gfile sites.bed",
    "knn": "knn --weights uniform",
    "fknn": "knn",
    "ref-knn": "refknn --reference panel.tsv",
    "buck": "buck",
    "missforest": "rf",
    "softimpute": "softimpute",
    "morel-rf": "morel",
}
ULTRA_IMPUTE_CALLS = {
    "ffill": "fill_trend(axis=1, method='ffill')",
    "bfill": "fill_trend(axis=1, method='bfill')",
    "random": "fill_rand(axis=1)",
    "em": "fill_EM()",
    "iterative": "fill_IterativeImputer()",
    "svd": "fill_IterativeSVD()",
    "nnm": "fill_NNM()",
    "mf": "fill_MatrixFactorization()",
    "morel-knn": "fill_morel(second_model='KNN')",
    "morel-svr": "fill_morel(second_model='SVR')",
    "morel-dnn": "fill_morel(second_model='DNN')",
}
ULTRA_IMPUTE_SCRIPT = """
import pandas, ultra_impute
betas = pandas.read_csv("betas.tsv", sep="\\t", index_col=0)
ultra_impute.MissFiller(betas).{call}.round(5).to_csv("filled.tsv", sep="\\t", na_rep="NA")
"""


@dataclass(frozen=True)
class Case:
    folder: Path
    truth: pl.DataFrame
    hidden: np.ndarray

    def score(self) -> tuple[str, int]:
        filled = read_matrix(self.folder / "filled.tsv")
        filled = self.truth.select("probe_id").join(filled, on="probe_id", how="left", maintain_order="left")
        misses = np.abs(values_of(filled.select(self.truth.columns)) - values_of(self.truth))[self.hidden]
        empty = int(np.isnan(misses).sum())
        return (f"{np.nanmean(misses):.5f}" if empty < len(misses) else ""), empty


def read_matrix(path: Path) -> pl.DataFrame:
    table = pl.read_csv(path, separator="\t", null_values="NA", infer_schema=False)
    return table.rename({table.columns[0]: "probe_id"}).with_columns(pl.exclude("probe_id").cast(pl.Float32))


def values_of(matrix: pl.DataFrame) -> Floats:
    return matrix.drop("probe_id").to_numpy()


def make_case(folder: Path, cpgs: int, samples: int, blocks: bool) -> Case:
    """5% of the cells hidden, or 30% of the CpGs in one of two platforms: ultra-impute cannot take both at once."""
    rates = ("2", "0", "0.3") if blocks else ("1", "0.05", "0")
    command = [*METHYLFILL, "simulate", "--outdir", str(folder), "--n-cpgs", str(cpgs), "--unshared-rate", "0"]
    command += ["--n-samples", str(samples + PANEL_SAMPLES)]
    command += ["--n-platforms", rates[0], "--sporadic-rate", rates[1], "--block-rate", rates[2]]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    # The cohort is drawn from each platform alike, and the other samples are ref-knn's panel.
    sheet = pl.read_csv(folder / "samples.tsv", separator="\t")
    ids = sheet.sort(pl.int_range(pl.len()).over("platform"), maintain_order=True)["sample_id"].to_list()
    sites = pl.read_csv(folder / "annotation.tsv", separator="\t", infer_schema=False).cast({"pos": int})
    # CpGtools' window follows the file, and ours the genome.
    sites = sites.sort("chrom", "pos")
    betas, truth = (
        sites.select("probe_id").join(read_matrix(folder / name), on="probe_id", maintain_order="left")
        for name in ("betas.tsv", "truth.tsv")
    )
    cohort = ["probe_id", *sorted(ids[:samples])]
    betas.select(cohort).write_csv(folder / "betas.tsv", separator="\t", null_value="NA")
    truth.select("probe_id", *ids[samples:]).write_csv(folder / "panel.tsv", separator="\t", null_value="NA")
    bed = sites.select("chrom", pl.col("pos").alias("start") - 1, "pos", "probe_id", pl.col("island").fill_null("N/A"))
    bed.write_csv(folder / "sites.bed", separator="\t", include_header=False)
    hidden = np.isnan(values_of(betas.select(cohort))) & ~np.isnan(values_of(truth.select(cohort)))
    return Case(folder, truth.select(cohort), hidden)


def commands(method: str, options: argparse.Namespace) -> Iterator[tuple[str, list[str]]]:
    """Each program's name and command. An empty command is a peer that is not installed."""
    ours = [*METHYLFILL, "impute", "betas.tsv", "--offline", "--method", method, "--output", "filled.tsv"]
    if "unshared" in METHODS[method].kinds and method not in ("constant", "ref-knn"):
        ours += ["--annotation", "annotation.tsv"]
    if "reference" in METHODS[method].needs:
        ours += ["--reference", "panel.tsv"]
    yield "methylfill", ours
    if options.no_peers:
        return
    if method in CPGTOOLS_COMMANDS:
        subcommand, *arguments = CPGTOOLS_COMMANDS[method].split()
        yield "CpGtools", [peer("cpgtools", "beta_impute"), subcommand, "betas.tsv", "filled.tsv", *arguments]
    if method in ULTRA_IMPUTE_CALLS:
        script, python = ULTRA_IMPUTE_SCRIPT.format(call=ULTRA_IMPUTE_CALLS[method]), options.ultra_impute_python
        yield "ultra-impute", [str(python.absolute()), "-c", script] if python else []


def warm_up(options: argparse.Namespace) -> None:
    """Let every program cache its bytecode before it is timed, as it would have in daily use."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    methods = set(options.methods.split(","))
    modules = ["methylfill.cli.main", "methylfill.filling.fill", "methylfill.filling.methods.forest"]
    modules += ["methylfill.filling.methods.morel.training"] * ("morel-dnn" in methods)
    starts = [[sys.executable, "-c", f"import {', '.join(modules)}"]]
    if not options.no_peers and methods & CPGTOOLS_COMMANDS.keys():
        starts.append([peer("cpgtools", "beta_impute"), "--help"])
    if not options.no_peers and methods & ULTRA_IMPUTE_CALLS.keys() and options.ultra_impute_python:
        starts.append([options.ultra_impute_python, "-c", "import ultra_impute"])
    for command in starts:
        subprocess.run(command, capture_output=True, check=False)


def compare(method: str, case: Case, size: tuple[int, int], options: argparse.Namespace) -> None:
    limits = (3600.0, 0.0)
    for program, command in commands(method, options):
        (case.folder / "filled.tsv").unlink(missing_ok=True)
        usage = measure(command, case.folder, *limits)
        append(options.output, (*size, method, program, *usage.cells(), *(case.score() if usage.seconds else ("", ""))))
        if program == "methylfill":
            limits = (min(options.peer_seconds, options.peer_factor * (usage.seconds or 3600)), options.peer_gigabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--output", type=Path, required=True, help="the table to append to")
    parser.add_argument("--cpgs", default="10000,250000", help="comma-separated sizes (default: %(default)s)")
    parser.add_argument("--samples", type=int, default=32)
    parser.add_argument("--methods", default=",".join(METHODS), help="comma-separated (default: all)")
    parser.add_argument("--peer-seconds", type=float, default=600, help="stop a peer after this long (default: 600)")
    parser.add_argument("--peer-factor", type=float, default=np.inf, help="or after this many times our own time")
    parser.add_argument("--peer-gigabytes", type=float, default=12, help="most memory for a peer (default: 12)")
    parser.add_argument("--no-peers", action="store_true", help="time methylfill alone")
    parser.add_argument("--ultra-impute-python", type=Path, help="a Python that can import ultra_impute 2.0.5")
    options = parser.parse_args()
    methods = options.methods.split(",")
    if unknown := [method for method in methods if method not in METHODS]:
        parser.error(f"unknown methods: {', '.join(unknown)}")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    warm_up(options)
    if not options.output.exists():
        append(options.output, COLUMNS)
    for cpgs in map(int, options.cpgs.split(",")):
        with tempfile.TemporaryDirectory(prefix="methylfill-benchmark-") as scratch:
            cases: dict[bool, Case] = {}
            for method in methods:
                blocks = "sporadic" not in METHODS[method].kinds
                if blocks not in cases:
                    cases[blocks] = make_case(Path(scratch, str(blocks)), cpgs, options.samples, blocks)
                compare(method, cases[blocks], (cpgs, options.samples), options)


if __name__ == "__main__":
    main()

"""Whole-process time and peak memory of every job, beside the floor and the peers, on fresh simulated data.

    python benchmarks/bench.py                           # everything, then every method: several hours
    python benchmarks/bench.py --only blocks,colon --no-peers

A row is appended to the output as each program ends. The largest job needs 40 GB in the temporary folder.

Peers from PyPI are installed into .tools, or into the folder BENCH_PEERS. Two others are timed only if they are named:
BENCH_SLIDEIMP is an Rscript that has slideimp and data.table, and BENCH_RELEASE is a checkout of methylfill 0.1.0.
"""

import argparse
import os
import secrets
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from jobs import COPY_TEXT, JOBS, ROOT, Command, Job, beta_impute, impute, ours, released, slideimp
from meter import USAGE_COLUMNS, append, measure

COLUMNS = ("job", "cpgs", "samples", "seed", "program", *USAGE_COLUMNS)
SCOREBOARD = ROOT.parent / "shared" / "bench" / "scoreboard.py"
SHORT_SECONDS = 4
REAL_CASES = {"colon": "*-block-colon", "scoreboard": "*"}  # Of the scoreboard's cohorts: slideimp needs a cohort.


def wanted_peers(peers: Mapping[str, Callable[[], Command]], options: argparse.Namespace) -> dict[str, Command]:
    return {
        name: command()
        for name, command in peers.items()
        if not options.no_peers and name.startswith(tuple(options.peers.split(",")))
    }


def time_each(
    commands: Mapping[str, Command],
    folder: Path,
    label: tuple[object, ...],
    options: argparse.Namespace,
    limit: float = 3600,
) -> None:
    """A short run is repeated, and the one of median time is kept."""
    if options.prepare:
        return
    for name, command in commands.items():
        runs = [measure(command, folder, limit)]
        if (runs[0].seconds or SHORT_SECONDS) < SHORT_SECONDS:
            runs += [measure(command, folder, limit) for _ in range(options.repeats - 1)]
        middle = statistics.median_low(run.seconds or 0 for run in runs)
        append(options.output, (*label, name, *next(run for run in runs if (run.seconds or 0) == middle).cells()))


@contextmanager
def inputs(name: str, write: Command, options: argparse.Namespace) -> Iterator[Path]:
    """A fresh folder of what the command writes into its last argument, read once to bring it into the page cache."""
    with tempfile.TemporaryDirectory(prefix="methylfill-benchmark-", dir=options.inputs) as scratch:
        kept, folder = Path(options.inputs or scratch, name), Path(scratch, "work")
        if not kept.exists():
            subprocess.run([*write, folder], check=True, capture_output=True)
            folder.rename(kept)
        shutil.copytree(kept, folder, copy_function=os.link)
        for path in filter(Path.is_file, folder.rglob("*")):
            with path.open("rb") as file, Path(os.devnull).open("wb") as nowhere:
                shutil.copyfileobj(file, nowhere)
        os.sync()  # Or the kernel would write the input to disk during the first run.
        yield folder


def run_job(name: str, job: Job, cpgs: int, samples: int, options: argparse.Namespace) -> None:
    size = ("--n-cpgs", str(cpgs), "--n-samples", str(samples), "--seed", str(options.seed))
    simulate = ours("simulate", "--no-truth", *size, *job.simulation.split(), "--outdir")
    label = (name, cpgs, samples, options.seed)
    with inputs("-".join(map(str, label)), simulate, options) as folder:
        time_each(job.ours, folder, label, options)
        if (cpgs, samples) == (job.cpgs, job.samples) or "tiny" in options.sizes:
            time_each({"floor": job.floor}, folder, label, options)
            time_each(wanted_peers(job.peers, options), folder, label, options, options.peer_seconds)


def run_real(name: str, options: argparse.Namespace) -> None:
    if not SCOREBOARD.exists():
        print(f"{name} is skipped: {SCOREBOARD} is absent", file=sys.stderr)
        return
    peers = {"slideimp": slideimp, "release": released(impute("tsv"))}
    if name == "colon":
        peers["beta_impute morel"] = beta_impute("morel")
    write = (sys.executable, str(SCOREBOARD), "--only", "sporadic", "block", "block3", "--write")
    with inputs("scoreboard", write, options) as cases:
        for folder in sorted(cases.glob(REAL_CASES[name])):
            label = (folder.name.partition("-")[2], "", "", "")
            time_each({"boost": impute("tsv"), "floor": COPY_TEXT}, folder, label, options)
            time_each(wanted_peers(peers, options), folder, label, options, options.peer_seconds)


def run_script(name: str, options: argparse.Namespace) -> None:
    """These jobs have inputs and tables of their own."""
    limit = ["--peer-seconds", str(options.peer_seconds)]
    script, *arguments = {
        "denoise": ["sequencing.py", "--only", "timing"],
        "idats": ["idat_import.py", *limit, *["--peers"] * options.no_peers],
        "methods": ["methods.py", *limit, *["--no-peers"] * options.no_peers],
    }[name]
    output = options.output.with_name(f"{name}.tsv")
    subprocess.run([sys.executable, ROOT / "benchmarks" / script, *arguments, "--output", output], check=True)


def sizes_of(name: str, job: Job, asked: str) -> list[tuple[int, int]]:
    if "tiny" in asked:
        return [(min(job.cpgs, 3_000), min(job.samples, 24))]
    sizes = [(job.cpgs, job.samples)] * ("full" in asked)
    if "tenths" in asked and not name.startswith("commands"):
        sizes += [(job.cpgs // 10, job.samples), *[(job.cpgs, -(-job.samples // 10))] * (job.samples > 1)]
    return sizes


def main() -> None:
    names = [*REAL_CASES, *JOBS, "denoise", "idats", "methods"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--output", type=Path, default=ROOT / "results" / "bench.tsv", help="the table to append to")
    parser.add_argument("--only", default=",".join(names), help="comma-separated (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a new one")
    parser.add_argument(
        "--sizes",
        default="full,tenths",
        help="tenths: a tenth of the CpGs, and a tenth of the samples; tiny: only to see that a job runs",
    )
    parser.add_argument("--repeats", type=int, default=3, help=f"of a run under {SHORT_SECONDS} s (default: 3)")
    parser.add_argument("--inputs", type=Path, help="keep the inputs in this folder, for later runs with the same seed")
    parser.add_argument("--prepare", action="store_true", help="only write the --inputs and install the peers")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--peers", default="", help="only peers whose names begin so, comma-separated")
    parser.add_argument("--peer-seconds", type=float, default=600, help="stop a peer after this long (default: 600)")
    options = parser.parse_args()
    if unknown := set(options.only.split(",")) - set(names):
        parser.error(f"unknown jobs: {', '.join(unknown)}")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for folder in filter(None, (options.output.parent, options.inputs)):
        folder.mkdir(parents=True, exist_ok=True)
    if not options.output.exists():
        append(options.output, COLUMNS)
    for name in options.only.split(","):
        if name in REAL_CASES:
            run_real(name, options)
        elif name in JOBS:
            for cpgs, samples in sizes_of(name, JOBS[name], options.sizes):
                run_job(name, JOBS[name], cpgs, samples, options)
        elif not options.prepare:
            run_script(name, options)


if __name__ == "__main__":
    main()

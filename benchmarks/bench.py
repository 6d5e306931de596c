"""Whole-process time and peak memory of every job, beside the floor and the peers, on fresh simulated data.

    python benchmarks/bench.py                           # everything, then every method: several hours
    python benchmarks/bench.py --only blocks,colon --no-peers

A row is appended to the output as each program ends. The largest job needs 40 GB in the temporary folder.
"""

import argparse
import os
import secrets
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from jobs import COPY_TEXT, JOBS, ROOT, Command, Job, beta_impute, impute, ours
from meter import USAGE_COLUMNS, append, measure

COLUMNS = ("job", "cpgs", "samples", "seed", "program", *USAGE_COLUMNS)
SCOREBOARD = ROOT.parent / "shared" / "bench" / "scoreboard.py"
SHORT_SECONDS, SHORT_REPEATS = 4, 3


def time_each(
    commands: Mapping[str, Command],
    folder: Path,
    label: tuple[object, ...],
    options: argparse.Namespace,
    limit: float = 3600,
) -> None:
    """A short run is repeated, and the one of median time is kept."""
    for name, command in commands.items():
        runs = [measure(command, folder, limit)]
        if (runs[0].seconds or SHORT_SECONDS) < SHORT_SECONDS:
            runs += [measure(command, folder, limit) for _ in range(SHORT_REPEATS - 1)]
        middle = statistics.median_low(run.seconds or 0 for run in runs)
        append(options.output, (*label, name, *next(run for run in runs if (run.seconds or 0) == middle).cells()))


def run_job(name: str, job: Job, cpgs: int, samples: int, options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="methylfill-benchmark-") as scratch:
        size = ("--n-cpgs", str(cpgs), "--n-samples", str(samples), "--seed", str(options.seed))
        simulate = ours("simulate", "--outdir", scratch, "--no-truth", *size, *job.simulation.split())
        subprocess.run(simulate, check=True, capture_output=True)
        os.sync()  # Or the kernel would write the input to disk during the first run.
        label = (name, cpgs, samples, options.seed)
        commands = {**job.ours, "floor": job.floor} if (cpgs, samples) == (job.cpgs, job.samples) else job.ours
        time_each(commands, Path(scratch), label, options)
        if "floor" in commands and not options.no_peers:
            peers = {peer: command() for peer, command in job.peers.items()}
            time_each(peers, Path(scratch), label, options, options.peer_seconds)


def run_colon(options: argparse.Namespace) -> None:
    """The one job on real data: the scoreboard's block/colon case."""
    if not SCOREBOARD.exists():
        print(f"colon is skipped: {SCOREBOARD} is absent", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory(prefix="methylfill-benchmark-") as scratch:
        subprocess.run([sys.executable, SCOREBOARD, "--only", "block", "--write", scratch], check=True)
        folder, label = next(Path(scratch).glob("*-block-colon")), ("colon", "", "", "")
        time_each({"boost": impute("tsv"), "floor": COPY_TEXT}, folder, label, options)
        if not options.no_peers:
            time_each({"beta_impute morel": beta_impute("morel")()}, folder, label, options, options.peer_seconds)


def main() -> None:
    names = ["colon", *JOBS, "methods"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--output", type=Path, default=ROOT / "results" / "bench.tsv", help="the table to append to")
    parser.add_argument("--only", default=",".join(names), help="comma-separated (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a new one")
    parser.add_argument(
        "--sizes", default="full,tenths", help="tenths: a tenth of the CpGs, and a tenth of the samples"
    )
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--peer-seconds", type=float, default=600, help="stop a peer after this long (default: 600)")
    options = parser.parse_args()
    if unknown := set(options.only.split(",")) - set(names):
        parser.error(f"unknown jobs: {', '.join(unknown)}")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options.output.parent.mkdir(parents=True, exist_ok=True)
    if not options.output.exists():
        append(options.output, COLUMNS)
    for name in options.only.split(","):
        if name == "colon":
            run_colon(options)
        elif name == "methods":
            arguments = [
                "--output",
                options.output.with_name("methods.tsv"),
                "--peer-seconds",
                str(options.peer_seconds),
            ]
            subprocess.run(
                [sys.executable, ROOT / "benchmarks" / "methods.py", *arguments, *["--no-peers"] * options.no_peers],
                check=True,
            )
        else:
            job = JOBS[name]
            sizes = [(job.cpgs, job.samples)] * ("full" in options.sizes)
            if "tenths" in options.sizes and not name.startswith("commands"):
                sizes += [(job.cpgs // 10, job.samples), *[(job.cpgs, -(-job.samples // 10))] * (job.samples > 1)]
            for cpgs, samples in sizes:
                run_job(name, job, cpgs, samples, options)


if __name__ == "__main__":
    main()

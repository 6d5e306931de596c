"""Time a whole process, and install the peers that are timed beside methylfill."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

METHYLFILL = (sys.executable, "-m", "methylfill")
TOOLS = Path(__file__).resolve().parent.parent / ".tools"
PEER_ENVIRONMENTS = Path(os.environ.get("BENCH_PEERS", TOOLS))
# Each with what it needs but does not declare.
PEERS = {
    "cpgtools": ["cpgtools==3.0.2", "EpigeneticPacemaker"],
    "biolearn": ["biolearn==0.9.1", "pandas<3", "torch", "seaborn"],
    "mepylome": ["pandas", "pyranges1", "dash", "psutil", "scikit-learn", "tqdm", "toml", "xxhash", "numba"],
    "pylluminator": ["pandas", "pyranges1", "statsmodels", "pyarrow"],
    "methylprep": ["methylprep==1.7.1", "pandas<2", "numpy<2", "setuptools"],
}
# These declare much that reading IDATs does not use, and that would have to be compiled.
WITHOUT_DEPENDENCIES = {"mepylome": "mepylome==0.13.2", "pylluminator": "pylluminator==2.2"}
OLDER_PYTHON = {"methylprep": "python3.11"}
USAGE_COLUMNS = ("outcome", "seconds", "cpu_seconds", "peak_mb", "disk_mb")
DISK_INTERVAL = 0.2

# Starts a program and reports its usage. A child's peak memory starts from its parent's, so the parent must be small.
METER = """
import os, resource, subprocess, sys, time
limit = int(float(sys.argv[1]) * 2**30)
if limit:
    resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:], stdout=sys.stderr).pid, 0)
peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, flush=True)
os._exit(status != 0)
"""


@dataclass(frozen=True)
class Usage:
    """CPU time and memory leave out workers that the program does not wait for."""

    outcome: str
    seconds: float | None = None
    cpu_seconds: float | None = None
    peak_mb: float | None = None
    disk_mb: float | None = None  # The largest rise in the use of the folder's file system, so unlinked files count.

    def cells(self) -> list[str]:
        figures = ((self.seconds, ".2f"), (self.cpu_seconds, ".2f"), (self.peak_mb, ".0f"), (self.disk_mb, ".0f"))
        return [self.outcome, *("" if figure is None else format(figure, form) for figure, form in figures)]


def measure(command: Sequence[str], folder: Path, seconds: float = 3600, gigabytes: float = 0) -> Usage:
    """An empty command is a program that is not installed."""
    if not command:
        return Usage("not installed")
    log = folder / "log.txt"
    metered = [sys.executable, "-S", "-c", METER, str(gigabytes), *command]
    # Programs cache their bytecode in daily use.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    disk, deadline = [shutil.disk_usage(folder).used], time.monotonic() + seconds
    with (
        log.open("w") as errors,
        subprocess.Popen(
            metered,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            start_new_session=True,
        ) as process,
    ):
        try:
            while process.returncode is None:
                if time.monotonic() > deadline:
                    return Usage(f"stopped after {seconds:.0f} s")
                with suppress(subprocess.TimeoutExpired):
                    usage = process.communicate(timeout=DISK_INTERVAL)[0]
                disk.append(shutil.disk_usage(folder).used)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        last_line = ["", *log.read_text(errors="replace").strip().splitlines()][-1]
        return Usage("failed: " + " ".join(last_line.split())[:160])
    wall, cpu, peak = map(float, usage.split())
    return Usage("done", wall, cpu, peak, (max(disk) - disk[0]) / 2**20)


def peer(package: str, program: str) -> str:
    """The path of a program in the package's own environment."""
    environment = PEER_ENVIRONMENTS / f"peer-{package}"
    if not any(environment.glob(f"lib/*/site-packages/{package}-*.dist-info")):
        subprocess.run([OLDER_PYTHON.get(package, sys.executable), "-m", "venv", "--clear", environment], check=True)
        install = [str(environment / "bin" / "python"), "-m", "pip", "install", "--quiet"]
        subprocess.run([*install, *PEERS[package]], check=True)
        if package in WITHOUT_DEPENDENCIES:
            subprocess.run([*install, "--no-deps", WITHOUT_DEPENDENCIES[package]], check=True)
    return str(environment / "bin" / program)


def append(path: Path, row: Sequence[object]) -> None:
    line = "\t".join(map(str, row))
    with path.open("a") as file:
        file.write(line + "\n")
    print(line, flush=True)

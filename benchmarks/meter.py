"""Time a whole process, and install the peers that are timed beside methylfill."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

METHYLFILL = (sys.executable, "-m", "methylfill")
TOOLS = Path(__file__).resolve().parent.parent / ".tools"
CPGTOOLS = "cpgtools==3.0.2"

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

    def cells(self) -> list[str]:
        figures = ((self.seconds, ".2f"), (self.cpu_seconds, ".2f"), (self.peak_mb, ".0f"))
        return [self.outcome, *("" if figure is None else format(figure, form) for figure, form in figures)]


def measure(command: Sequence[str], folder: Path, seconds: float = 3600, gigabytes: float = 0) -> Usage:
    """An empty command is a program that is not installed."""
    if not command:
        return Usage("not installed")
    log = folder / "log.txt"
    metered = [sys.executable, "-S", "-c", METER, str(gigabytes), *command]
    # Programs cache their bytecode in daily use.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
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
            usage = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            return Usage(f"stopped after {seconds:.0f} s")
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        last_line = ["", *log.read_text(errors="replace").strip().splitlines()][-1]
        return Usage("failed: " + " ".join(last_line.split())[:160])
    return Usage("done", *map(float, usage.split()))


def cpgtools(program: str) -> str:
    """The path of one of CpGtools' programs."""
    environment = TOOLS / "peer-cpgtools"
    if not (environment / "bin" / program).exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
        subprocess.run([environment / "bin" / "python", "-m", "pip", "install", "--quiet", CPGTOOLS], check=True)
    return str(environment / "bin" / program)


def append(path: Path, row: Sequence[object]) -> None:
    line = "\t".join(map(str, row))
    with path.open("a") as file:
        file.write(line + "\n")
    print(line, flush=True)

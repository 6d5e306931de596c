"""Run one method on one trial, as `impute` would, and measure what it costs."""

import ctypes
import re
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Floats, Mask
from methylfill.core.intervals import beta_interval
from methylfill.core.panel import Reference
from methylfill.filling.fill import fill, imputer
from methylfill.filling.options import FillOptions
from methylfill.filling.registry import METHODS
from methylfill.filling.validation.check import for_trial
from methylfill.filling.validation.holdout import Holdout


@dataclass(frozen=True, eq=False)
class Attempt:
    """The arrays have one entry per hidden cell."""

    estimate: Floats  # NaN where the method gave none.
    covered: Mask | None = None  # Whether the 90% interval holds the truth.
    seconds: float | None = None
    memory_mb: float | None = None
    fallback: float = 0  # The share of its gaps for which the method had nothing, and used a mean.


def attempt(method: str, holdout: Holdout, filling: FillOptions, reference: Reference | None) -> Attempt:
    """A holdout that has a panel conceals some hidden CpGs in it, and that panel stands in for the reference."""
    kind = holdout.kind.name.lower()
    if kind not in filling.kinds_of(method):
        raise MethylfillError(f"It does not fill {kind} gaps.")
    first_stage = filling.sporadic_method if holdout.kind == Source.BLOCK else None
    options = replace(for_trial(filling), method=method, sporadic_method=first_stage)
    kinds = (Source.SPORADIC, Source.BLOCK) if holdout.kind == Source.BLOCK else (holdout.kind,)
    problem = holdout.problem
    imputer(METHODS[method])  # Importing it is no part of its cost.
    with _watch_memory() as peak:
        start = time.perf_counter()
        filled = fill(problem.dataset, options, kinds, reference=problem.panel or reference, check=False)
        seconds, memory_mb = time.perf_counter() - start, peak() / 1e6

    estimate, covered = filled.betas[:, :][holdout.samples, holdout.cpgs], None
    stage = filled.record["stages"][kind]
    multiplier = stage.get("interval_multiplier")
    if multiplier is not None and filled.error is not None:
        lower, upper = beta_interval(estimate, filled.error[:, :][holdout.samples, holdout.cpgs], multiplier)
        covered = (lower <= holdout.truth) & (holdout.truth <= upper)
    return Attempt(estimate, covered, seconds, memory_mb, stage.get("fallback_cells", 0) / stage["gaps"])


@contextmanager
def _watch_memory() -> Iterator[Callable[[], int]]:
    """Yields a function that gives the most bytes in use so far, above what was in use at the start."""
    try:
        if sys.platform != "linux":
            raise OSError
        ctypes.CDLL(None).malloc_trim(0)  # Or a method would reuse, unseen, what the one before it freed.
        Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    except OSError, AttributeError:
        tracemalloc.start()  # Sees NumPy's arrays, but not the buffers of compiled libraries.
        try:
            yield lambda: tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    else:
        before = _peak_resident()
        yield lambda: max(0, _peak_resident() - before)


def _peak_resident() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])

"""Tell calls at CpGs from calls at other cytosines by their spacing, in files that do not name the context."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from methylfill.formats.sequencing.strands import Positions, distinct, unbroken_runs

TOO_CLOSE = (
    "the calls lie too close together to be at CpGs only. Call the CpG context alone (Bismark without --CX, modkit "
    "with --cpg), or give the genome as --fasta to keep only the CpGs."
)
# Among CpG calls, under 1% lie in odd runs of three or more; among calls at every cytosine, 10 to 20% do.
MOST_IN_ODD_RUNS, ENOUGH_TO_JUDGE = 0.08, 1000
# Fewer calls are judged by two signs together. Other cytosines are unmethylated. And two bases lie between the two
# strands of every CHG, and between a quarter of all neighbouring cytosines, but between few CpGs.
FEWEST_TO_JUDGE, MOST_ODDLY_SPACED, UNMETHYLATED, MOSTLY = 10, 0.45, 0.1, 0.6
JUDGED_PER_FILE = 200_000


def one_base_apart(sites: Positions) -> int:
    """No two CpGs are."""
    return int(np.count_nonzero(np.diff(sites) == 1))


def in_odd_runs(lengths: NDArray[np.intp]) -> int:
    return int(lengths[(lengths > 1) & (lengths % 2 == 1)].sum())


def is_crowded(crowded: int, calls: int) -> bool:
    return calls >= ENOUGH_TO_JUDGE and crowded > MOST_IN_ODD_RUNS * calls


@dataclass
class Spacing:
    """Counts over the first calls of one file."""

    stranded: bool
    calls: int = 0
    crowded: int = 0
    two_apart: int = 0
    unmethylated: float = 0

    def add(self, pos: Positions, counts: NDArray[np.float32]) -> None:
        if self.calls >= JUDGED_PER_FILE:
            return
        calls, (methylated, total) = distinct(pos), counts.sum(axis=0)
        self.calls += len(calls)
        self.crowded += one_base_apart(calls) if self.stranded else in_odd_runs(unbroken_runs(calls)[1])
        self.two_apart += int(np.count_nonzero(np.diff(calls) == 2))
        self.unmethylated += len(calls) * float(np.mean(methylated <= UNMETHYLATED * total))

    def too_close(self) -> bool:
        if self.stranded:
            return self.crowded > max(1, MOST_IN_ODD_RUNS * self.calls)
        return is_crowded(self.crowded, self.calls) or (
            self.calls >= FEWEST_TO_JUDGE
            and self.unmethylated > MOSTLY * self.calls
            and self.crowded + 2 * self.two_apart > MOST_ODDLY_SPACED * self.calls
        )

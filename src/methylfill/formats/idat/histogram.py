"""Statistics of intensities from their counts. An intensity is one of 65,536 whole numbers, so nothing is sorted."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core.numerics import Doubles
from methylfill.formats.idat.file import Intensities

LEVELS = np.arange(1 << 16, dtype=np.float64)
HUBER_K, HUBER_TOLERANCE, MAD_TO_SD = 1.5, 1e-6, 1.4826


@dataclass(frozen=True, eq=False)
class Histogram:
    values: Doubles  # Distinct or not, but in order.
    counts: NDArray[np.intp]

    @classmethod
    def of(cls, *intensities: Intensities, scale: Doubles = LEVELS) -> Self:
        """`scale` has the value of each level."""
        counts = np.sum([np.bincount(part.ravel(), minlength=len(LEVELS)) for part in intensities], axis=0)
        return cls(scale[counts > 0], counts[counts > 0])

    def __len__(self) -> int:
        return int(self.counts.sum())

    def at_rank(self, ranks: Doubles) -> Doubles:
        """The sorted values at these places from 0, interpolated."""
        ends, lower = np.cumsum(self.counts), np.floor(ranks)
        below, above = (self.values[np.searchsorted(ends, rank, "right")] for rank in (lower, np.ceil(ranks)))
        return np.asarray(below + (ranks - lower) * (above - below))

    def quantile(self, share: float) -> float:
        return float(self.at_rank(np.array([share * (len(self) - 1)]))[0])

    def share_above(self, values: Doubles) -> Doubles:
        at_most = np.append(0, np.cumsum(self.counts))[np.searchsorted(self.values, values, "right")]
        return np.asarray(1 - at_most / len(self))

    def below(self, limit: float) -> Self:
        kept = self.values < limit
        return type(self)(self.values[kept], self.counts[kept]) if kept.any() else self

    def huber(self) -> tuple[float, float]:
        """Huber's M-estimate of location, and its scale: the median absolute deviation, as a standard deviation."""
        centre = self.quantile(0.5)
        order = np.argsort(np.abs(self.values - centre))
        deviations = Histogram(np.abs(self.values - centre)[order], self.counts[order])
        spread = max(MAD_TO_SD * deviations.quantile(0.5), 1)
        for _ in range(100):
            clipped = self.values.clip(centre - HUBER_K * spread, centre + HUBER_K * spread)
            centre, before = float(np.average(clipped, weights=self.counts)), centre
            if abs(centre - before) < HUBER_TOLERANCE * spread:
                break
        return centre, spread

"""Statistics of intensities from their counts. An intensity is one of 65,536 whole numbers, so nothing is sorted."""

from dataclasses import dataclass
from math import ceil, floor
from typing import Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core.numerics import Doubles

LEVELS = np.arange(1 << 16, dtype=np.float64)
HUBER_K, HUBER_TOLERANCE, MAD_TO_SD = 1.5, 1e-6, 1.4826


@dataclass(frozen=True, eq=False)
class Histogram:
    values: Doubles  # Distinct or not, but in order.
    counts: NDArray[np.intp]

    @classmethod
    def of(cls, *intensities: NDArray[np.integer], scale: Doubles = LEVELS) -> Self:
        """`scale` has the value of each level."""
        counts = np.zeros(len(LEVELS), np.intp)
        for part in intensities:
            counts += np.bincount(part.ravel(), minlength=len(LEVELS))
        return cls(scale[counts > 0], counts[counts > 0])

    def __len__(self) -> int:
        return int(self.counts.sum())

    def quantile(self, share: float) -> float:
        ends = np.cumsum(self.counts)
        rank = share * (ends[-1] - 1)
        below, above = self.values[np.searchsorted(ends, [floor(rank), ceil(rank)], "right")]
        return float(below + rank % 1 * (above - below))

    def cut_off(self, p_value: float) -> float:
        """The least value with at most this share of the counts above it."""
        above = len(self) - np.cumsum(self.counts)
        return float(self.values[np.argmax(above <= p_value * len(self))]) if p_value < 1 else 0

    def resampled(self, size: int) -> Doubles:
        """So many evenly spaced quantiles."""
        ordered = np.repeat(self.values, self.counts)
        return np.interp(np.linspace(0, len(ordered) - 1, size), np.arange(len(ordered)), ordered)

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

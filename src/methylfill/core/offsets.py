"""How one platform's values differ from another's, as measured on bridge samples that ran on both."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.core.grid import ALL, Floats, Ints

TREND_LEVELS = np.linspace(0, 1, 21)


@dataclass(frozen=True, eq=False)
class Offsets:
    """A value b of `platform` at probe j is b − trend(b) − specific[j] on the scale of `baseline`.

    The covariance of the offsets' errors is diag(errors²) + loadingsᵀ·loadings.
    """

    platform: str
    baseline: str
    pairs: int
    probes: pl.Series
    trend: Floats  # The offset that all probes share, at each of TREND_LEVELS.
    specific: Floats  # Per probe.
    errors: Floats  # Per probe.
    loadings: Floats  # factors × probes

    def corrected(self, betas: Floats, probes: Ints | slice = ALL) -> Floats:
        """`betas` is samples × these of the probes."""
        # The levels are evenly spaced, so no search is needed, which makes this ten times as fast as np.interp.
        place = np.nan_to_num(betas).clip(0, 1) * np.float32(len(TREND_LEVELS) - 1)
        below = np.minimum(place.astype(np.intp), len(TREND_LEVELS) - 2)
        trend = self.trend[below] + (place - below.astype(np.float32)) * np.diff(self.trend)[below]
        return np.asarray((betas - trend - self.specific[probes]).clip(0, 1))

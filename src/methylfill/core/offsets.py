"""How one platform's values differ from another's, as measured on bridge samples that ran on both."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from methylfill.core.grid import ALL, Floats, Ints

TREND_LEVELS = np.linspace(0, 1, 21)


def _no_probes() -> pl.Series:
    return pl.Series("probe_id", dtype=pl.String)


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
    # How a later batch of the platform is known, whatever it is called there.
    kind: str | None = None  # The array's name, or "sequencing".
    suffixed: bool = False  # Its ids have design suffixes, and the baseline's have none.
    lacking: pl.Series = field(default_factory=_no_probes)  # Some probes that only the baseline has.
    extra: pl.Series = field(default_factory=_no_probes)  # Some that only the platform has.

    def corrected(self, betas: Floats, probes: Ints | slice = ALL) -> Floats:
        """`betas` is samples × these of the probes."""
        return np.asarray((betas - trend_at(self.trend, betas) - self.specific[probes]).clip(0, 1))


def trend_at(trend: Floats, betas: Floats) -> Floats:
    """The levels are evenly spaced, so no search is needed, which makes this several times as fast as np.interp."""
    place = np.fmax(betas, 0).clip(0, 1) * np.float32(len(TREND_LEVELS) - 1)
    below = np.minimum(place.astype(np.intp), len(TREND_LEVELS) - 2)
    slopes = np.diff(trend)
    return np.asarray(trend[below] + (place - below.astype(np.float32)) * slopes[below])

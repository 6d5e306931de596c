"""Horvath's form of BMIQ: a sample's distribution of betas is mapped onto that of a gold standard.

Both are described as a mixture of three beta distributions: unmethylated, half-methylated and methylated probes
(Teschendorff et al. 2013, Bioinformatics 29:189; Horvath 2013, Genome Biol 14:R115). The outer classes are mapped
quantile by quantile, and the stretch between them by a straight line.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from methylfill.core.numerics import Doubles
from methylfill.data.bundled import bundled
from methylfill.scoring.clock import Background, Rescaling

# Horvath's gold standard, as his procedure fits it: the shapes of the outer classes, their modes, and the class limits.
GOLD_LOW, GOLD_HIGH = (2.313359, 38.27566), (14.488642, 2.753649)
GOLD_MODES, GOLD_LIMITS = np.array([0.0294309, 0.8709250]), np.array([0.1778151, 0.7008867])

FEWEST_PROBES = 14_000  # Seven tenths, so that an EPICv2 array with a design mask has enough.
ROUNDS, TOLERANCE = 5, 0.001  # His EM stops this early, and the published ages depend on that.
NEWTON_STEPS = 8
DENSITY_POINTS = 512
CURVE_POINTS = 256  # In each outer class.
NO_FIT = "its values do not fall into three classes"


class Bmiq:
    name = "BMIQ"
    optional = True

    @cached_property
    def probes(self) -> pl.Series:
        """The 20,318 of Horvath's probes that EPIC has too."""
        return bundled("horvath_probes")["probe_id"]

    def shortfall(self, measured: int, min_measured: float) -> str | None:
        return "too few background probes" if measured < FEWEST_PROBES else None

    def fit(self, background: Background) -> Rescaling | str:
        if background.sequenced:
            return "it is for arrays"
        values = np.sort(background.values[~np.isnan(background.values)]).astype(np.float64)
        slope, offset = 1.0, 0.0
        if values[0] < values[-1] and (values[0] < 0 or values[-1] > 1):
            slope = 0.998 / (values[-1] - values[0])
            offset = 0.001 - slope * values[0]
        with np.errstate(all="ignore"):
            calibration = _calibrate(offset + slope * values)
        return NO_FIT if calibration is None else lambda betas: calibration.apply(offset + slope * betas.astype(float))


BMIQ = Bmiq()  # Clocks that share this object share one fit per sample.


@dataclass(frozen=True, eq=False)
class Calibration:
    """A rising curve through these points, which lie close enough for it to be exact to five decimals."""

    betas: Doubles
    mapped: Doubles

    def apply(self, betas: Doubles) -> Doubles:
        return np.asarray(np.interp(betas, self.betas, self.mapped))


def _calibrate(values: Doubles) -> Calibration | None:
    """`values` is ascending."""
    low, high = values[values < 0.4], values[values > 0.6]
    if min(len(low), len(high)) < 2:
        return None
    limits = GOLD_LIMITS + np.array([_mode(low), _mode(high)]) - GOLD_MODES
    shapes, classes = _fit_mixture(values, np.searchsorted(limits, values))
    if not np.isfinite(shapes).all() or not (classes == 0).any() or not (classes == 2).any():
        return None
    # The lower half of the methylated class fits a beta distribution badly, so it joins the straight stretch.
    last_low = values[classes == 0][-1]
    high_start = max(shapes[2, 0] / shapes[2].sum(), values[classes == 1].max(initial=0))
    middle, top = values[(values > last_low) & (values < high_start)], values[values >= high_start]
    if len(middle) < 2 or not len(top):
        return None
    steps = np.square(np.linspace(0, 1, CURVE_POINTS))
    low, high = last_low * steps, top[0] + (1 - top[0]) * (1 - steps[::-1])
    new_low, new_high = _to_gold(low, shapes[0], GOLD_LOW), _to_gold(high, shapes[2], GOLD_HIGH)
    # The gaps between the three stretches keep their widths.
    start, end = new_low[-1] + middle[0] - last_low, new_high[0] + middle[-1] - top[0]
    if not start < end:
        return None
    return Calibration(np.r_[low, middle[0], middle[-1], high], np.r_[new_low, start, end, new_high])


def _to_gold(betas: Doubles, shapes: Doubles, gold: tuple[float, float]) -> Doubles:
    """The gold standard's beta at the same quantile, counted from the nearer tail to keep precision."""
    from scipy.special import betainc, betaincinv

    below, above = betainc(*shapes, betas), betainc(*shapes[::-1], 1 - betas)
    lower = below < above
    found: Doubles = betaincinv(np.where(lower, *gold), np.where(lower, *gold[::-1]), np.minimum(below, above))
    return np.where(lower, found, 1 - found)


def _mode(values: Doubles) -> float:
    """The peak of a Gaussian kernel density, with Silverman's bandwidth and the grid of R's `density`."""
    quartiles = np.quantile(values, [0.25, 0.75])
    spread = min(values.std(ddof=1), (quartiles[1] - quartiles[0]) / 1.34) or values.std(ddof=1)
    if not spread > 0:
        return float(values[0])
    bandwidth = 0.9 * spread * len(values) ** -0.2
    grid, step = np.linspace(values[0] - 3 * bandwidth, values[-1] + 3 * bandwidth, DENSITY_POINTS, retstep=True)
    share, cell = np.modf((values - grid[0]) / step)
    below = cell.astype(np.intp)
    counts = np.bincount(below, 1 - share, DENSITY_POINTS) + np.bincount(below + 1, share, DENSITY_POINTS)
    kernel = np.exp(-0.5 * np.square(np.arange(1 - DENSITY_POINTS, DENSITY_POINTS) * step / bandwidth))
    return float(grid[np.convolve(counts, kernel, "valid").argmax()])


def _fit_mixture(values: Doubles, classes: np.ndarray) -> tuple[Doubles, np.ndarray]:
    """By EM from these classes: each class's two shapes, and each value's likeliest class."""
    from scipy.special import betaln

    inside = values.clip(values[values > 0][0] / 2, (1 + values[values < 1][-1]) / 2)
    statistics = np.stack([np.log(inside), np.log1p(-inside), inside, np.square(inside)])
    weights = (classes == np.arange(3)[:, None]).astype(np.float64)
    means = np.full(3, np.inf)
    for _ in range(ROUNDS):
        sizes = weights.sum(axis=1)
        shapes = _beta_shapes(*(statistics @ weights.T / sizes))
        weights = (shapes - 1) @ statistics[:2] + (np.log(sizes) - betaln(*shapes.T))[:, None]
        weights = np.exp(weights - weights.max(axis=0))
        weights /= weights.sum(axis=0)
        before, means = means, shapes[:, 0] / shapes.sum(axis=1)
        if np.abs(means - before).max() < TOLERANCE:
            break
    return shapes, weights.argmax(axis=0)


def _beta_shapes(log_mean: Doubles, log_rest_mean: Doubles, mean: Doubles, mean_square: Doubles) -> Doubles:
    """classes × 2: maximum likelihood by Newton's method, from the method of moments."""
    from scipy.special import digamma, zeta

    size = np.maximum(mean * (1 - mean) / (mean_square - np.square(mean)) - 1, 1e-6)
    a, b = mean * size, (1 - mean) * size
    for _ in range(NEWTON_STEPS):
        by_a, by_b = digamma(a) - digamma(a + b) - log_mean, digamma(b) - digamma(a + b) - log_rest_mean
        both = zeta(2, a + b)  # The trigamma function.
        aa, bb = zeta(2, a) - both, zeta(2, b) - both
        determinant = aa * bb - np.square(both)
        a = np.maximum(a - (bb * by_a + both * by_b) / determinant, a / 2)
        b = np.maximum(b - (aa * by_b + both * by_a) / determinant, b / 2)
    return np.column_stack([a, b])

"""Each probe's offset, from samples that were measured on two platforms.

A pair's difference is a trend in the level, which all probes share, plus an offset of the probe, plus noise. The mean
over the pairs is shrunk towards the trend by τ² / (τ² + se²), where τ² is the variance of the true offsets among
probes of that level. Each probe's noise is moderated towards that of its level, as in limma (Smyth 2004).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, Mask, cpg_blocks
from methylfill.core.numerics import Doubles, mean_of, zeroed
from methylfill.core.offsets import TREND_LEVELS, trend_at

PRIOR_PAIRS = 4  # The weight of the level's noise against the probe's own.
PRIOR_PROBES = 10  # The weight of all probes against those of one level.
SMOOTHNESS = 20  # The penalty on the trend's bends, in probes.
OUTLYING = 3  # Standard errors. What exceeds them is hardly shrunk: a few probes have very large offsets.
MOST_FACTORS = 4

type Pairs = Sequence[tuple[Sequence[int], Sequence[int]]]  # Each one's samples on the platform, and on the baseline.


@dataclass(frozen=True, eq=False)
class OffsetEstimate:
    trend: Floats
    specific: Floats
    errors: Floats
    loadings: Floats


def paired_values(betas: Floats, pairs: Pairs) -> tuple[Floats, Floats]:
    """pairs × CpGs on the platform and on the baseline. Several samples on one side count as their mean."""
    own, others = (
        np.stack([betas[rows[0]] if len(rows) == 1 else mean_of(betas[list(rows)]) for rows in side])
        for side in zip(*pairs, strict=True)
    )
    return own, others


def estimate_offsets(dataset: Dataset, pairs: Pairs, excerpt: Floats) -> OffsetEstimate:
    """For every CpG of `dataset`. `excerpt` is its measured values at some of them, which give the trend."""
    own, others = paired_values(excerpt, pairs)
    trend = _fit_trend(mean_of(own + 0 * others), mean_of(own - others))
    residuals = own - trend_at(trend, own) - others
    factors, unexplained = _noise_factors(zeroed(residuals - mean_of(residuals))[0])

    parts = []
    for block in cpg_blocks(dataset.shape):
        own, others = paired_values(dataset.measured(cpgs=block), pairs)
        residuals = own - trend_at(trend, own) - others
        means = mean_of(residuals, empty=0)
        deviations, known = zeroed(residuals - means)
        levels = mean_of(np.concatenate([own, others]), empty=0.5)
        parts.append(
            np.vstack(
                [
                    levels,
                    known.sum(axis=0, dtype=np.float32),
                    means,
                    np.square(deviations).sum(axis=0),
                    factors @ deviations,
                ]
            )
        )
    (levels, counts, means, squares), shared = np.split(np.concatenate(parts, axis=1), [4])

    freedom = np.maximum(counts - 1, 0)
    typical = _by_level(levels, squares / np.maximum(freedom, 1), freedom > 0)
    sampling = (PRIOR_PAIRS * typical + squares) / (PRIOR_PAIRS + freedom) / np.maximum(counts, 1) + 1e-10
    spread = np.maximum(_by_level(levels, np.square(means) - sampling, counts > 0), 0)
    spread = np.maximum(spread, np.square(means) - OUTLYING**2 * sampling)
    trust = spread / (spread + sampling) * (counts > 0)
    variances = np.where(counts > 0, trust * sampling * unexplained, spread)
    loadings = shared / np.sqrt(np.maximum(counts * freedom, 1))
    arrays = trend, trust * means, np.sqrt(variances), loadings
    return OffsetEstimate(*(array.astype(np.float32) for array in arrays))


def _fit_trend(levels: Floats, differences: Floats) -> Floats:
    """A broken line through TREND_LEVELS, by penalised least squares."""
    known = ~np.isnan(differences)
    knots = len(TREND_LEVELS)
    distances = np.abs(levels[known, None].clip(0, 1) - TREND_LEVELS) * (knots - 1)
    basis, bends = np.maximum(1 - distances, 0), np.diff(np.eye(knots), 2, axis=0)
    normal = basis.T @ basis + SMOOTHNESS * bends.T @ bends + 1e-3 * np.eye(knots)
    return np.linalg.solve(normal, basis.T @ differences[known]).astype(np.float32)


def _noise_factors(deviations: Floats) -> tuple[Floats, float]:
    """The contrasts of pairs in which noise moves many probes together, and the share of it that they leave."""
    variances, vectors = np.linalg.eigh(deviations.astype(np.float64) @ deviations.T)
    leading = slice(-min(MOST_FACTORS, len(deviations) - 1), None)
    unexplained = 1 - variances[leading].sum() / max(variances.sum(), 1e-12)
    return vectors[:, leading].T.astype(np.float32), max(float(unexplained), 0)


def _by_level(levels: Floats, values: Floats | Doubles, usable: Mask) -> Doubles:
    """For each probe, the mean of the values among probes of its level."""
    bins: Ints = np.rint(levels.clip(0, 1) * (len(TREND_LEVELS) - 1)).astype(np.intp)
    totals = np.bincount(bins[usable], values[usable], len(TREND_LEVELS))
    counts = np.bincount(bins[usable], minlength=len(TREND_LEVELS))
    overall = totals.sum() / max(counts.sum(), 1)
    return np.asarray(((totals + PRIOR_PROBES * overall) / (counts + PRIOR_PROBES))[bins])

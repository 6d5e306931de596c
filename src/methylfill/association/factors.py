"""Hidden factors: the ways in which samples differ at many CpGs at once, beyond the trait and the covariates.

By chance the trait goes a little with each factor among the few samples that have a CpG, and less so among all
samples. Factors that were made independent of the trait over all samples remove that excess, and nothing else.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from methylfill.association.design import Design, orthonormal
from methylfill.core.grid import Floats, Ints
from methylfill.core.numerics import Doubles, leading_subspace

MOST_FACTORS = 100
CPGS_PER_FACTOR = 50  # Keeps any one CpG's own noise to 2% of the factors that it is then tested with.
ROUNDS = 5
MOST_ROWS_FOR_EXACT = 800
LEAST_NOISE = 0.2  # As a share of the median sample's, so that no sample outweighs the rest.
FALSE_ALARMS = 0.01


@dataclass(frozen=True, eq=False)
class Factors:
    """A CpG's residuals have a covariance in proportion to scores @ scores.T + diag(noise)."""

    scores: Doubles  # rows × factors, the strongest first; orthogonal to the design.
    noise: Doubles


def factor_count(design: Design, cpgs: int) -> int:
    return min(MOST_FACTORS, design.residual_df // 2, cpgs // CPGS_PER_FACTOR)


def find_factors(design: Design, residuals: Floats) -> Factors:
    """Factor analysis of rows × CpGs. Each round fits the factors, then each row's noise and the gaps."""
    rank, missing = factor_count(design, residuals.shape[1]), np.isnan(residuals)
    seen = np.count_nonzero(~missing, axis=1)
    values = np.where(missing, np.float32(0), residuals)
    values /= np.sqrt(np.einsum("ij,ij->j", values, values) / np.count_nonzero(~missing, axis=0)).clip(1e-12)
    # Noise that starts too low stays so: factors then take up all that is peculiar to the noisiest samples.
    noise = _bounded(np.einsum("ij,ij->i", values, values) / np.maximum(seen, 1), seen > rank)
    for _ in range(ROUNDS):
        spread = np.sqrt(noise)[:, None]
        fixed = orthonormal(design.basis / spread).astype(np.float32)
        white: Floats = np.divide(values, spread, dtype=np.float32)
        white -= fixed @ (fixed.T @ white)
        vectors = _leading_vectors(white, rank)
        loadings = vectors.T @ white
        variances, turn = np.linalg.eigh((loadings @ loadings.T).astype(np.float64) / values.shape[1])
        variances, turn = variances[::-1].clip(1), turn[:, ::-1].astype(np.float32)
        vectors, signal = vectors @ turn, (1 - 1 / variances).astype(np.float32)
        white -= (vectors * signal) @ (turn.T @ loadings)
        scores = spread * vectors * np.sqrt(variances - 1)

        np.subtract(values, white * spread.astype(np.float32), out=values, where=missing)
        white[missing] = 0
        freedom = 1 - np.square(fixed).sum(axis=1) - np.square(vectors) @ signal
        noise *= np.einsum("ij,ij->i", white, white) / np.maximum(seen, 1) / freedom.clip(1e-3)
        noise = _bounded(noise, (seen > rank) & (freedom > 1e-3))
    return Factors(scores - design.basis @ (design.basis.T @ scores), noise)


def _leading_vectors(values: Floats, rank: int) -> Floats:
    """Exact where that is cheap. Otherwise only the weakest factors, which matter least, are approximate."""
    if len(values) <= MOST_ROWS_FOR_EXACT:
        return np.asarray(np.linalg.eigh(values @ values.T).eigenvectors[:, -rank:])
    return leading_subspace(lambda basis: values @ (values.T @ basis), len(values), rank, np.float32, rounds=2)


def _bounded(noise: Doubles, known: np.ndarray) -> Doubles:
    """A row that shows nothing of its noise gets the whole variance of a CpG."""
    typical = np.median(noise[known]) if known.any() else 1
    return np.where(known, noise.clip(max(LEAST_NOISE * typical, 1e-4)), 1).astype(np.float64)


def platforms_differ(design: Design, factors: Factors) -> bool:
    """Whether the trait moves the factors on one platform otherwise than on the rest.

    If it does not, the interaction of trait and platform is a random direction among the residuals, and the share of
    it that lies in the first k factors has a beta distribution.
    """
    spread = np.sqrt(factors.noise)[:, None]
    fixed = orthonormal(design.basis / spread)
    scores = factors.scores[:, factors.scores.any(axis=0)] / spread
    directions = np.linalg.qr(scores - fixed @ (fixed.T @ scores)).Q
    if not directions.size:
        return False
    firsts: Ints = np.unique(np.geomspace(1, directions.shape[1], 5).round().astype(np.intp))
    leverage = np.square(directions).cumsum(axis=1)[:, firsts - 1] / (
        1 - np.square(fixed).sum(axis=1, keepdims=True)
    ).clip(1e-6)
    p_values = []
    platforms = np.unique(design.platforms)
    for platform in platforms[1:] if len(platforms) == 2 else platforms:
        for whole in (design.trait * (design.platforms == platform)[:, None] / spread).T:
            interaction = whole - fixed @ (fixed.T @ whole)
            if (length := np.linalg.norm(interaction)) > 1e-5 * np.linalg.norm(whole):
                shares = np.square(interaction / length @ directions).cumsum()[firsts - 1]
                # Where one platform's samples simply vary more, the factors lie on them, and any share is larger.
                shares /= (np.square(interaction / length) @ leverage * design.residual_df / firsts).clip(1)
                p_values += list(special.betaincc(firsts / 2, (design.residual_df - firsts) / 2, shares.clip(max=1)))
    return bool(p_values) and min(p_values) * len(p_values) < FALSE_ALARMS

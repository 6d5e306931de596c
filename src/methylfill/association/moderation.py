"""Empirical Bayes variances (Smyth 2004, Stat Appl Genet Mol Biol 3:3), and what follows from a t statistic."""

import numpy as np
from scipy import special

from methylfill.core.grid import Ints
from methylfill.core.numerics import Doubles

SMALLEST_VARIANCE = 1e-5  # As a share of the median, as in limma: zero has no logarithm.
SMALLEST_P = np.finfo(np.float64).tiny


def moderate(variances: Doubles, df: Ints) -> tuple[Doubles, Doubles]:
    """Each variance drawn towards the others, and its degrees of freedom then. NaN stays NaN."""
    known = ~np.isnan(variances)
    if np.count_nonzero(variances > 0) < 2:
        return variances, df.astype(np.float64)
    floor = SMALLEST_VARIANCE * (np.median(variances[known]) or np.median(variances[variances > 0]))
    bounded = variances[known].clip(floor)
    halves, which = np.unique_inverse(df[known] / 2)
    logs = np.log(bounded) - (special.digamma(halves) - np.log(halves))[which]
    excess = logs.var(ddof=1) - special.polygamma(1, halves)[which].mean()
    pooled_df = float(df[known].sum())
    if excess <= 0:
        return np.where(known, bounded.mean(), np.nan), np.full(len(df), pooled_df)
    prior_df = 2 * _inverse_trigamma(excess)
    prior = np.exp(logs.mean() + special.digamma(prior_df / 2) - np.log(prior_df / 2))
    return (prior_df * prior + df * variances) / (prior_df + df), np.minimum(df + prior_df, pooled_df)


def _inverse_trigamma(value: float) -> float:
    """By bisection of the logarithm. Importing a root finder would take longer than the tests of a small study."""
    low, high = 1e-8, 1e16
    for _ in range(60):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if special.polygamma(1, middle) > value else (low, middle)
    return low


def two_sided_p(t: Doubles, df: Doubles) -> Doubles:
    return np.asarray(2 * special.stdtr(df, -np.abs(t))).clip(SMALLEST_P)


def q_values(p: Doubles) -> Doubles:
    """Benjamini and Hochberg's adjusted p-values, among those that are not NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))][::-1]
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(p[order] * len(order) / np.arange(len(order), 0, -1))
    return q

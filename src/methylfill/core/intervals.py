"""The 90% interval: an estimate, give or take a multiple of its standard error."""

from statistics import NormalDist

import numpy as np

from methylfill.core.grid import Floats

COVERAGE = 0.9
NORMAL_MULTIPLIER = NormalDist().inv_cdf((1 + COVERAGE) / 2)


def conformal_multiplier(misses: Floats, errors: Floats, distinct: int | None = None) -> float:
    """The multiple of the standard errors that covers held-out misses, by split conformal prediction.

    Where cells were drawn more than once, `distinct` is how many they were drawn from.
    """
    level = min(1.0, COVERAGE * (1 + 1 / (distinct or len(misses))))
    return float(np.quantile(np.abs(misses) / errors, level))


def beta_interval(betas: Floats, errors: Floats, multiplier: float | Floats) -> tuple[Floats, Floats]:
    """The lower and upper bounds, within [0, 1]."""
    reach = multiplier * errors
    return (betas - reach).clip(0, 1), (betas + reach).clip(0, 1)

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


def student_multiplier(df: int) -> float:
    """The multiple of a standard error that has these degrees of freedom, to 0.1%.

    Exact for 1 and 2, and else by the series 26.7.5 of Abramowitz and Stegun. It spares a run the import of SciPy.
    """
    if df <= 2:
        return float(np.tan(np.pi * COVERAGE / 2) if df == 1 else COVERAGE * np.sqrt(2 / (1 - COVERAGE**2)))
    z = NORMAL_MULTIPLIER
    terms = (([1, 1], 4), ([5, 16, 3], 96), ([3, 19, 17, -15], 384), ([79, 776, 1482, -1920, -945], 92160))
    return z + z * sum(float(np.polyval(top, z * z)) / bottom / df**n for n, (top, bottom) in enumerate(terms, 1))

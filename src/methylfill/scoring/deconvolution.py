"""A sample as a mixture of cell types: least squares with fractions that are not negative and add up to 1.

This is the constrained projection of Houseman et al. (2012), BMC Bioinformatics 13:86.
"""

from dataclasses import dataclass

import numpy as np

from methylfill.core.numerics import Doubles

TOLERANCE = 1e-10
LEAST_CONTRAST = 1e-3  # A change of mixture that moves the markers' betas by less cannot be seen.


@dataclass(frozen=True, eq=False)
class Mixture:
    fractions: Doubles
    errors: Doubles  # Their standard errors.
    rmse: float  # Between the sample's betas and the mixture's.
    r2: float  # The share of the variance among the sample's betas that the mixture explains.


def deconvolve(betas: Doubles, profiles: Doubles) -> Mixture | None:
    """`profiles` is markers × cell types, with more markers than types. None if they cannot tell the types apart."""
    markers, types = profiles.shape
    # An orthonormal basis of the changes that keep the sum.
    changes = np.linalg.svd(np.ones((1, types))).Vh[1:].T
    design = profiles @ changes
    left, singular, right = np.linalg.svd(design, full_matrices=False)
    if singular[-1] < LEAST_CONTRAST:
        return None
    fractions = _on_simplex(profiles.T @ profiles, profiles.T @ betas)
    residuals = betas - profiles @ fractions

    # Markers differ in noise, so the sandwich estimator (HC2) applies. With few markers it can be low by chance, and
    # the usual estimator is its floor. Ignoring the bound at 0 makes both a little wide.
    influence = changes @ (right.T / singular) @ left.T
    leverage = np.square(left).sum(axis=1)
    sandwich = np.square(influence) @ (np.square(residuals) / np.maximum(1 - leverage, 0.05))
    usual = np.square(influence).sum(axis=1) * (residuals @ residuals) / (markers - types + 1)
    mean_square, variance = float(np.mean(np.square(residuals))), float(betas.var())
    r2 = max(1 - mean_square / variance, 0) if variance else 0
    return Mixture(fractions, np.sqrt(np.maximum(sandwich, usual)), mean_square**0.5, r2)


def _on_simplex(gram: Doubles, target: Doubles) -> Doubles:
    """Minimise ½ x'Gx − t'x for x ≥ 0 with Σx = 1, by active sets (Nocedal and Wright 2006, algorithm 16.3).

    SciPy's solvers take longer to import than this takes for a thousand samples.
    """
    size = len(target)
    x, free = np.full(size, 1 / size), np.ones(size, np.bool_)
    for _ in range(20 * size):
        ones = np.ones((free.sum(), 1))
        system = np.block([[gram[np.ix_(free, free)], ones], [ones.T, np.zeros((1, 1))]])
        solution, best = np.linalg.solve(system, np.append(target[free], 1)), np.zeros(size)
        best[free] = solution[:-1]
        if (negative := np.flatnonzero(best < 0)).size:
            # Go as far towards it as the bounds allow, and hold the fraction that reaches 0.
            reach = x[negative] / (x[negative] - best[negative])
            x = np.maximum(x + reach.min() * (best - x), 0)
            free[negative[reach.argmin()]] = False
            continue
        x, multipliers = best, np.where(free, 0, gram @ best - target + solution[-1])
        if multipliers.min() > -TOLERANCE:
            break
        free[multipliers.argmin()] = True
    return x

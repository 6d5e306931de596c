"""em, buck and iterative: each sample is a linear function of the others.

A filled cell has no residual, so the regressions of Buck's method and of chained equations settle where they would
if they were fitted on every CpG of the completed matrix. One covariance therefore serves all samples.
"""

import numpy as np

from methylfill.core.numerics import Doubles
from methylfill.filling.method_options import IterationOptions
from methylfill.filling.methods.conditional import CovarianceEstimator, MultivariateNormal, fit_and_fill
from methylfill.filling.problem import Problem, Solution

CHAINED_ROUNDS = 10
EVIDENCE_ROUNDS = 3


def _unchanged(covariance: Doubles, cpgs: int) -> Doubles:
    return covariance


def _with_ridge(covariance: Doubles, cpgs: int) -> Doubles:
    """Add the penalty that maximises the evidence, as Bayesian ridge regression does, pooled over samples."""
    samples = len(covariance)
    spectrum, axes = np.linalg.eigh(MultivariateNormal(np.zeros(samples), covariance).covariance)
    penalty = spectrum.mean() / cpgs
    for _ in range(EVIDENCE_ROUNDS):
        inverse = 1 / (spectrum + penalty)
        diagonal = axes**2 @ inverse
        residual = np.mean(axes**2 @ (spectrum * inverse**2) / diagonal**2)
        squared_weights = np.mean(axes**2 @ inverse**2 / diagonal**2) - 1
        freedom = (spectrum * inverse).sum() * (samples - 1) / samples
        penalty = residual * freedom / (max(cpgs - freedom, 1) * max(squared_weights, 1 / samples))
    return covariance + float(penalty) * np.eye(samples)


def em(problem: Problem, options: IterationOptions) -> Solution:
    return fit_and_fill("em", problem, options, lambda: CovarianceEstimator(_unchanged, counts_uncertainty=True))


def buck(problem: Problem, options: IterationOptions) -> Solution:
    return fit_and_fill("buck", problem, options, lambda: CovarianceEstimator(_unchanged))


def iterative(problem: Problem, options: IterationOptions) -> Solution:
    return fit_and_fill("iterative", problem, options, lambda: CovarianceEstimator(_with_ridge), rounds=CHAINED_ROUNDS)

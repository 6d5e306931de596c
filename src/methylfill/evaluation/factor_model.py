"""The one-factor model y_j = λ_j η + ε_j, by maximum likelihood, as lavaan's `cfa` fits it.

With Var η = 1 the model's covariance is Σ = λλᵀ + Θ. Θ has the residual variances, and any residual covariances that
are set free. The fit minimises log |Σ| + tr(S Σ⁻¹) by Fisher scoring, and standard errors come from the expected
information. As in lavaan, a variance is not held above 0, which would distort the intervals.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from methylfill.core.errors import MethylfillError
from methylfill.core.numerics import Doubles

MOST_STEPS, MOST_HALVINGS = 500, 40
TOLERANCE = 1e-6  # The length of a step, in standard errors of a single observation.
SMALLEST_EIGENVALUE = 1e-12  # Of a correlation matrix that counts as invertible.


@dataclass(frozen=True, eq=False)
class FactorFit:
    loadings: Doubles
    residual_variances: Doubles
    covariance: Doubles  # Of the estimates of the residual variances.


def fit_one_factor(scores: Doubles, correlated: Sequence[tuple[int, int]] = (), *, equal_loadings: bool) -> FactorFit:
    """`scores` is observations × indicators. `correlated` are pairs of indicators whose residuals may covary."""
    count, size = scores.shape
    observed = np.cov(scores, rowvar=False, ddof=0)
    if not _invertible(observed):
        raise MethylfillError("Some methods' scores are constant, or follow exactly from the others'.")
    to_loadings = np.ones((size, 1)) if equal_loadings else np.eye(size)
    free = [*((index, index) for index in range(size)), *correlated]
    by_residual = np.zeros((len(free), size, size))
    for derivative, (row, column) in zip(by_residual, free, strict=True):
        derivative[row, column] = derivative[column, row] = 1
    split = to_loadings.shape[1]

    def implied(parameters: Doubles) -> Doubles:
        loadings = to_loadings @ parameters[:split]
        return np.asarray(np.outer(loadings, loadings) + np.tensordot(parameters[split:], by_residual, 1))

    def discrepancy(parameters: Doubles) -> float:
        sigma = implied(parameters)
        eigenvalues = np.linalg.eigvalsh(sigma)
        if eigenvalues[0] <= 0:
            return np.inf
        return float(np.log(eigenvalues).sum() + np.linalg.solve(sigma, observed).trace())

    deviations = scores - scores.mean(axis=1, keepdims=True)
    common = np.full(split, scores.mean(axis=1).std())
    parameters = np.concatenate([common, deviations.var(axis=0), np.zeros(len(correlated))])
    for _ in range(MOST_STEPS):
        # A scoring step is the least-squares fit of the derivatives to S - Σ, both whitened by Σ.
        sigma = implied(parameters)
        whiten = np.linalg.inv(np.linalg.cholesky(sigma))
        by_loading = to_loadings.T[:, :, None] * (to_loadings @ parameters[:split])
        derivatives = np.concatenate([by_loading + by_loading.transpose(0, 2, 1), by_residual])
        design = (whiten @ derivatives @ whiten.T).reshape(len(parameters), -1)
        information = design @ design.T / 2
        if not _invertible(information):
            raise MethylfillError("The model is not identified. Give more --methods, or --equal-loadings.")
        misfit = whiten @ (observed - sigma) @ whiten.T
        step = np.linalg.solve(information, design @ misfit.ravel() / 2)
        if step @ information @ step < TOLERANCE**2:
            variances = slice(split, split + size)
            covariance = np.linalg.inv(count * information)[variances, variances]
            return FactorFit(to_loadings @ parameters[:split], parameters[variances], covariance)
        allowed = discrepancy(parameters) + 1e-9  # Near the optimum, rounding hides the gain of a step.
        shorter = (step / 2**halvings for halvings in range(MOST_HALVINGS))
        parameters = parameters + next((each for each in shorter if discrepancy(parameters + each) <= allowed), 0)
    raise MethylfillError("The fit did not converge. Try --equal-loadings.")


def _invertible(matrix: Doubles) -> bool:
    scale = np.sqrt(matrix.diagonal())
    return bool(scale.all() and np.linalg.eigvalsh(matrix / np.outer(scale, scale))[0] > SMALLEST_EIGENVALUE)

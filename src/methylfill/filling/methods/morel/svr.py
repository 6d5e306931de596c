"""morel-svr: a linear support-vector regression for each target, all solved together by ADMM."""

import numpy as np

from methylfill.core.grid import Floats, spans
from methylfill.core.parallel import thread_map
from methylfill.filling.method_options import SvrOptions
from methylfill.filling.methods.morel.tasks import Predictor, learn_and_fill
from methylfill.filling.problem import Problem, Solution

EXAMPLES = 50_000
TARGETS_AT_ONCE = 8
ROUNDS = 500
# The size of a typical residual. It sets only the speed of convergence.
STEP = 0.03
TOLERANCE = 1e-5


def _with_intercept(features: Floats) -> Floats:
    return np.pad(features, ((0, 0), (0, 1)), constant_values=1)


def solve(problem: Problem, options: SvrOptions) -> Solution:
    margin = options.svr_margin

    def learn(features: Floats, targets: Floats) -> Predictor:
        """Minimise ½‖w‖² + C Σ max(|y − Xw| − ε, 0). Every round reuses one ridge solution."""
        design = _with_intercept(features)
        exact = design.astype(np.float64)
        ridge = np.eye(design.shape[1]) * STEP / options.svr_cost
        projection = (exact @ np.linalg.inv(exact.T @ exact + ridge)).astype(np.float32)

        def fit(span: slice) -> Floats:
            wanted = np.ascontiguousarray(targets[:, span].T)
            fitted, dual, goal = np.zeros_like(wanted), np.zeros_like(wanted), wanted
            for _ in range(ROUNDS):
                weights = goal @ projection
                before, fitted = fitted, weights @ design.T
                residual = wanted - fitted + dual
                previous, dual = dual, (residual - residual.clip(-margin, margin)).clip(-STEP, STEP)
                # What the loss forgives is taken off the targets of the next ridge regression.
                goal = fitted + 2 * dual - previous
                if np.abs(fitted - before).mean() < TOLERANCE:
                    break
            return np.asarray(weights)

        weights = np.concatenate(list(thread_map(fit, spans(targets.shape[1], TARGETS_AT_ONCE))))
        return lambda queries: _with_intercept(queries) @ weights.T

    return learn_and_fill(problem, options, learn, EXAMPLES)

"""Weighted least squares of many CpGs on one set of regressors, each CpG over the rows that it has."""

from dataclasses import dataclass

import numpy as np

from methylfill.core.grid import Ints, Mask, spans
from methylfill.core.numerics import Doubles

RIDGE = 1e-10  # Lets gaps remove a whole level of a covariate.
INESTIMABLE = 1e6  # Gaps that multiply a variance by this much have left only RIDGE to go on.
ROUNDING = 1e-8  # A smaller share of the sum of squares is no residual.
BATCH_NUMBERS = 1 << 20


@dataclass(frozen=True, eq=False)
class Fit:
    coordinates: Doubles  # CpGs × rank: the coefficients, in the regression's own basis.
    effects: Doubles  # CpGs × comparisons; NaN where the rows cannot show one.
    covariance: Doubles  # CpGs × comparisons × comparisons: of the effects, for a residual variance of 1.
    squares: Doubles  # The residual sum of squares.
    df: Ints
    constant: Mask


class Regression:
    """The regressors are decomposed once, and a CpG's gaps then cost only a correction of their own size.

    The first `comparisons` columns of `fixed` are tested, and the others span the intercept. The coefficients of
    `random` have a normal prior whose variance is that of the residuals.
    """

    def __init__(
        self, fixed: Doubles, comparisons: int, random: Doubles | None = None, noise: Doubles | None = None
    ) -> None:
        random = fixed[:, :0] if random is None else random
        self._weights = None if noise is None else noise[:, None] ** -0.5
        lengths = np.linalg.norm(fixed, axis=0).clip(1e-6)
        lengths[comparisons:] = 1
        regressors = np.c_[fixed / lengths, random] * (1 if self._weights is None else self._weights)
        prior = np.eye(regressors.shape[1])[fixed.shape[1] :]
        vectors, sizes, directions = np.linalg.svd(np.r_[regressors, prior], full_matrices=False)
        kept = sizes > 1e-7 * sizes[0]
        self.basis = np.ascontiguousarray(vectors[: len(fixed), kept])
        coefficients = directions[kept].T / sizes[kept]
        self.random_coefficients: Doubles = coefficients[fixed.shape[1] :]  # From coordinates.
        self._tested = (coefficients[:comparisons] / lengths[:comparisons, None]).T
        self.covariance: Doubles = self._tested.T @ self._tested  # Of a CpG with no gap.
        self._estimable = np.square(directions[kept, :comparisons]).sum(axis=0) > 1 - 1e-8
        self._df = len(fixed) - int(kept.sum()) + random.shape[1]

    def fit(self, values: Doubles) -> Fit:
        """`values` is rows × CpGs, with NaN in its gaps, and is overwritten."""
        missing = np.isnan(values)
        gaps = np.count_nonzero(missing, axis=0) if missing.any() else np.zeros(values.shape[1], np.intp)
        places = np.nonzero(missing.T) if gaps.any() else (gaps[:0], gaps[:0])
        values.T[places] = 0
        values -= values.sum(axis=0) / np.maximum(len(values) - gaps, 1)
        values.T[places] = 0
        if self._weights is not None:
            values *= self._weights
        total, projections = np.einsum("ij,ij->j", values, values), values.T @ self.basis

        coordinates, df = projections.copy(), self._df - gaps
        covariance = np.tile(self.covariance, (len(gaps), 1, 1))
        first = np.cumsum(gaps) - gaps
        for number in np.unique(gaps[gaps > 0]).tolist():
            alike = np.flatnonzero(gaps == number)
            for batch in spans(len(alike), max(1, BATCH_NUMBERS // (number * self.basis.shape[1]))):
                cpgs = alike[batch]
                lost = self.basis[places[1][first[cpgs, None] + np.arange(number)]]
                tested = np.broadcast_to(self._tested, (len(cpgs), *self._tested.shape))
                right = np.concatenate([projections[cpgs, :, None], tested], axis=2)
                solved, lost_rank = _solve_without(lost, right, count_rank=not self.random_coefficients.size)
                coordinates[cpgs], covariance[cpgs] = solved[:, :, 0], self._tested.T @ solved[:, :, 1:]
                df[cpgs] += lost_rank

        estimable = self._estimable & (covariance.diagonal(0, 1, 2) < INESTIMABLE * self.covariance.diagonal())
        effects = np.where(estimable, coordinates @ self._tested, np.nan)
        squares = total - np.einsum("ij,ij->i", projections, coordinates)
        squares[squares < ROUNDING * total] = 0
        return Fit(coordinates, effects, covariance, squares, df, total < 1e-20)


def _solve_without(lost: Doubles, right: Doubles, count_rank: bool) -> tuple[Doubles, Ints | int]:
    """For each CpG's lost rows L of the basis: (I - L'L)⁻¹ right, and the number of regressors that went with them.

    Counting these takes a whole inverse, which is slow for many regressors. Not counting errs on the safe side.
    """
    few = lost.shape[1] < lost.shape[2]  # Then Woodbury's identity gives the smaller system.
    gram, known = (lost @ lost.mT, lost @ right) if few else (lost.mT @ lost, right)
    system = (1 + RIDGE) * np.eye(gram.shape[1]) - gram
    if count_rank:
        inverse = np.linalg.inv(system)
        solved, lost_rank = inverse @ known, np.rint(RIDGE * np.trace(inverse, axis1=1, axis2=2)).astype(np.intp)
    else:
        solved, lost_rank = np.linalg.solve(system, known), 0
    return right + lost.mT @ solved if few else solved, lost_rank

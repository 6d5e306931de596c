"""softimpute, svd, nnm and mf: the matrix is close to one of low rank.

Each method replaces the gaps by those of a matrix with shrunken singular values, until they converge. For fixed
singular vectors the fixed point of that iteration is a conditional mean, under a covariance with the spectrum given
here, so each round solves for it directly. The solution is the same, in a few rounds in place of hundreds.
"""

from collections.abc import Callable, Sequence

import numpy as np

from methylfill.core.numerics import Doubles
from methylfill.filling.method_options import IterationOptions, PenalisedSvdOptions, SvdOptions
from methylfill.filling.methods.conditional import CovarianceEstimator, fit_and_fill
from methylfill.filling.problem import Problem, Solution

RANKS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
# Without offsets, the largest singular value is that of the CpGs' levels, and dwarfs the rest.
SHRINKAGES = (0.05, 0.02, 0.01, 0.005, 0.002, 0.001)
SHRINKAGES_AFTER_OFFSETS = (0.5, 0.2, 0.1, 0.05, 0.02, 0.01)
# With more factors than this, the penalty decides how many are used.
FACTORS = 32
# A variance so much larger than the rest that its direction is not penalised.
FREE = 1e4
SMALLEST_SINGULAR_VALUE = 1e-5


def _respectrum(covariance: Doubles, spectrum: Callable[[Doubles], Doubles]) -> Doubles:
    """`spectrum` takes the singular values, largest first, as shares of the largest."""
    variances, axes = np.linalg.eigh(covariance)
    singular, axes = np.sqrt(variances[::-1].clip(1e-30)), axes[:, ::-1]
    return np.asarray(axes * spectrum(singular / singular[0]) @ axes.T)


def _soft(covariance: Doubles, shrinkage: float, rank: int | None) -> Doubles:
    kept = np.arange(len(covariance)) < (rank or len(covariance))
    return _respectrum(covariance, lambda singular: np.maximum(singular * kept / shrinkage, 1))


def _ranks(problem: Problem, options: SvdOptions) -> list[int]:
    return [options.rank] if options.rank else [rank for rank in RANKS if rank < problem.shape[0]]


def _shrinkages(options: PenalisedSvdOptions, shares: Sequence[float]) -> Sequence[float]:
    return [options.shrinkage] if options.shrinkage else shares


def softimpute(problem: Problem, options: PenalisedSvdOptions) -> Solution:
    def estimator(shrinkage: float, rank: int) -> CovarianceEstimator:
        return CovarianceEstimator(lambda covariance, _: _soft(covariance, shrinkage, rank), centred=False)

    ranks, shares = _ranks(problem, options), _shrinkages(options, SHRINKAGES)
    return fit_and_fill("softimpute", problem, options, estimator, rank=ranks, shrinkage=shares)


def nnm(problem: Problem, options: IterationOptions) -> Solution:
    estimator = CovarianceEstimator(
        lambda covariance, _: _soft(covariance, SMALLEST_SINGULAR_VALUE, None), centred=False
    )
    return fit_and_fill("nnm", problem, options, lambda: estimator)


def svd(problem: Problem, options: SvdOptions) -> Solution:
    def estimator(rank: int) -> CovarianceEstimator:
        def truncated(covariance: Doubles, cpgs: int) -> Doubles:
            # At full rank any value fits a gap.
            kept = np.arange(len(covariance)) < min(rank, len(covariance) - 1)
            return _respectrum(covariance, lambda singular: 1 + FREE * kept * singular / singular[kept.sum() - 1])

        return CovarianceEstimator(truncated, centred=False)

    return fit_and_fill("svd", problem, options, estimator, rank=_ranks(problem, options))


def mf(problem: Problem, options: PenalisedSvdOptions) -> Solution:
    def estimator(shrinkage: float, rank: int) -> CovarianceEstimator:
        def factors_and_offsets(covariance: Doubles, cpgs: int) -> Doubles:
            # Each CpG's own offset is free, so the factors describe only the deviations from it.
            rows = covariance - covariance.mean(axis=0)
            return _soft(rows - rows.mean(axis=1, keepdims=True), shrinkage, rank) + FREE

        return CovarianceEstimator(factors_and_offsets)

    shares = _shrinkages(options, SHRINKAGES_AFTER_OFFSETS)
    return fit_and_fill("mf", problem, options, estimator, rank=[options.rank or FACTORS], shrinkage=shares)

"""The passes over the matrix: regress every CpG on its measured values, and those with many gaps on factors too."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from methylfill.association.design import Design
from methylfill.association.factors import Factors
from methylfill.association.regression import Fit, Regression
from methylfill.core.dataset import Dataset
from methylfill.core.grid import ALL, Floats, Ints, Mask, cpg_blocks, spans
from methylfill.core.numerics import Doubles, m_values
from methylfill.core.parallel import thread_each

PIECE_CELLS = 1 << 20
FEWEST_IN_PATTERN = 20  # CpGs that the same platforms have, for those platforms to get a regression of their own.


@dataclass(frozen=True, eq=False)
class Estimates:
    """An effect's variance is `unscaled` times the CpG's residual variance, plus `imbalance`."""

    effects: Doubles  # CpGs × comparisons
    unscaled: Doubles
    imbalance: Doubles  # What the trait's chance link with the factors, among all samples, adds.
    imbalance_variance: Doubles  # Of that estimate, for a residual variance of 1.
    joint: Doubles  # Wald's statistic of all comparisons at once, for a residual variance of 1.
    squares: Doubles
    df: Ints
    rows: Ints  # Those that have the CpG.
    constant: Mask
    on_every_platform: Mask

    @classmethod
    def empty(cls, cpgs: int, comparisons: int) -> Self:
        return cls(
            *np.full((4, cpgs, comparisons), np.nan),
            *np.full((2, cpgs), np.nan),
            *np.zeros((2, cpgs), np.int32),
            *np.zeros((2, cpgs), np.bool_),
        )


class Scan:
    def __init__(self, dataset: Dataset, design: Design, scale: str) -> None:
        self.dataset, self.design, self.scale = dataset, design, scale
        self._platform_rows = np.equal.outer(np.unique(design.platforms), design.platforms)

    def estimates(self, among: Mask, factors: Factors | None = None) -> Estimates:
        """Of the CpGs `among`. Without factors this is ordinary least squares."""
        design, comparisons = self.design, len(self.design.comparisons)
        found = Estimates.empty(len(among), comparisons)
        imbalances = _imbalances(design, factors) if factors else []

        def store(cpgs: Ints, regression: Regression, fit: Fit) -> None:
            found.effects[cpgs], found.unscaled[cpgs] = fit.effects, fit.covariance.diagonal(0, 1, 2)
            found.imbalance[cpgs] = found.imbalance_variance[cpgs] = 0
            for number, weights in enumerate(imbalances):
                # The loadings' estimates give one part, and their uncertainty, which grows with the gaps, the rest.
                spread = weights @ regression.random_coefficients
                parts = fit.coordinates @ spread.T
                growth = found.unscaled[cpgs, number] / regression.covariance[number, number].clip(1e-300)
                found.imbalance[cpgs, number] = np.square(parts).sum(axis=1)
                found.imbalance_variance[cpgs, number] = 4 * growth * np.square(parts @ spread).sum(axis=1)
                found.unscaled[cpgs, number] += growth * np.square(spread).sum()
            found.squares[cpgs], found.df[cpgs], found.constant[cpgs] = fit.squares, fit.df, fit.constant
            if comparisons > 1 and (whole := ~np.isnan(fit.effects).any(axis=1)).any():
                effects = fit.effects[whole, :, None]
                found.joint[cpgs[whole]] = (effects.mT @ np.linalg.solve(fit.covariance[whole], effects)).ravel()

        regression_of = self._regressions(factors)

        def work(cpgs: Ints, values: Doubles) -> None:
            known = ~np.isnan(values)
            found.rows[cpgs] = np.count_nonzero(known, axis=0)
            present = np.array([known[rows].any(axis=0) for rows in self._platform_rows])
            found.on_every_platform[cpgs] = present.all(axis=0)
            for platforms, columns in _patterns(present):
                rows, regression = regression_of(platforms)
                part = values if rows.all() and len(columns) == len(cpgs) else values[np.ix_(rows, columns)]
                store(cpgs[columns], regression, regression.fit(part))

        self._each_piece(among, work)
        return found

    def residuals(self, among: Mask) -> Floats:
        """rows × the CpGs `among`, NaN in the gaps."""
        _, regression = self._regressions(None)((True,) * len(self._platform_rows))
        residuals, place = np.empty((len(self.design), np.count_nonzero(among)), np.float32), np.cumsum(among) - 1

        def work(cpgs: Ints, values: Doubles) -> None:
            missing, fit = np.isnan(values), regression.fit(values)
            residuals[:, place[cpgs]] = np.where(missing, np.nan, values - regression.basis @ fit.coordinates.T)

        self._each_piece(among, work)
        return residuals

    def _regressions(self, factors: Factors | None) -> Callable[[tuple[bool, ...]], tuple[Mask, Regression]]:
        @lru_cache(32)
        def of_platforms(platforms: tuple[bool, ...]) -> tuple[Mask, Regression]:
            rows = np.asarray(self._platform_rows[list(platforms)].any(axis=0))
            hidden = (factors.scores[rows], factors.noise[rows]) if factors else (None, None)
            return rows, Regression(self.design.columns[rows], len(self.design.comparisons), *hidden)

        return of_platforms

    def _each_piece(self, among: Mask, work: Callable[[Ints, Doubles], None]) -> None:
        """`work` gets some CpGs, and their measured values as rows × CpGs on the scale of the tests."""

        def read(block: slice) -> None:
            betas, columns = self.dataset.measured(ALL, block), np.flatnonzero(among[block])
            for piece in spans(len(columns), max(1, PIECE_CELLS // len(betas))):
                chosen = betas[:, piece] if len(columns) == betas.shape[1] else betas.take(columns[piece], axis=1)
                values = chosen.astype(np.float64)
                work(columns[piece] + block.start, self.design.rows(m_values(values) if self.scale == "m" else values))

        thread_each(read, (block for block in cpg_blocks(self.dataset.shape) if among[block].any()))


def _patterns(present: Mask) -> Iterator[tuple[tuple[bool, ...], Ints]]:
    """Each set of platforms that has some CpGs, with those CpGs. Rare sets count as all platforms, with more gaps."""
    everywhere = np.asarray(present.all(axis=0))
    some = np.flatnonzero(present.any(axis=0) & ~everywhere)
    patterns, which, counts = np.unique(present[:, some], axis=1, return_inverse=True, return_counts=True)
    everywhere[some[counts[which] < FEWEST_IN_PATTERN]] = True
    if everywhere.any():
        yield (True,) * len(present), np.flatnonzero(everywhere)
    for number in np.flatnonzero(counts >= FEWEST_IN_PATTERN):
        yield tuple(patterns[:, number].tolist()), some[which == number]


def _imbalances(design: Design, factors: Factors) -> list[Doubles]:
    """For each comparison a matrix R: loadings l add |R l|² to the variance of an effect found on complete data.

    This is the sandwich variance HC2 of a regression of the factors on the design.
    """
    freedom = (1 - np.square(design.basis).sum(axis=1)).clip(1e-6)
    weights = np.linalg.pinv(design.columns)[: len(design.comparisons)] / np.sqrt(freedom)
    return [np.linalg.qr(factors.scores * row[:, None]).R for row in weights]

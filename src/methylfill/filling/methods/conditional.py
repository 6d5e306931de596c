"""The engine of the linear methods: a gap's expected value under a samples × samples covariance.

With sample means μ and covariance Σ, a CpG's missing samples M get μ[M] + Σ[M, O] Σ[O, O]⁻¹ (x[O] - μ[O]) from its
observed samples O. The methods differ only in how they estimate Σ from the completed matrix.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np

from methylfill.core.grid import ALL, Floats, Ints, Mask, spans
from methylfill.core.numerics import Doubles
from methylfill.filling.method_options import IterationOptions
from methylfill.filling.problem import Problem, Solution
from methylfill.filling.streaming import by_cpgs, draw_cpgs, mean_filled, presence_patterns, read_cpgs, refuse_size

T = TypeVar("T")

MAX_SAMPLES = 5000
TRAINING_CELLS = 1 << 21
TUNING_CELLS = 1 << 16
SYSTEM_CELLS = 1 << 19
ITERATIONS = 30
TUNING_ITERATIONS = 2


@dataclass(frozen=True, eq=False)
class Submatrix:
    """All samples at some CpGs, in memory."""

    values: Floats  # samples × CpGs; NaN in gaps
    groups: Ints  # Per sample.
    present: Mask  # groups × CpGs

    def at(self, cpgs: Ints | slice) -> Self:
        return replace(self, values=self.values[:, cpgs], present=self.present[:, cpgs])

    def among(self, samples: Mask) -> Self:
        return self if samples.all() else replace(self, values=self.values[samples], groups=self.groups[samples])

    def patterns(self) -> Iterator[tuple[Mask, Ints]]:
        """The samples whose groups have a CpG, and the CpGs for which they are just those."""
        return ((groups[self.groups], cpgs) for groups, cpgs in presence_patterns(self.present))

    def hiding(self, seed: int) -> tuple[Self, Floats]:
        """A part of the cohort with more gaps, shaped like its own, and that part's values before they were hidden."""
        samples, cpgs = self.values.shape
        part = self.at(draw_cpgs(np.ones(cpgs, np.bool_), max(TUNING_CELLS // samples, 4 * samples), seed))
        random, missing = np.random.default_rng(seed), np.isnan(part.values)
        other = random.permutation(missing.shape[1])
        hidden = missing[:, other] | (random.random(missing.shape) < 0.01)
        spared = (hidden | missing).all(axis=0)
        hidden[:, spared] = False
        present = part.present & (part.present[:, other] | spared)
        return replace(part, values=np.where(hidden, np.float32(np.nan), part.values), present=present), part.values


def submatrix_at(problem: Problem, block: slice) -> Submatrix:
    return Submatrix(problem.measured(ALL, block), problem.gaps.groups, problem.gaps.present[:, block])


def training_submatrix(problem: Problem, most: int | None, seed: int) -> Submatrix:
    """A seeded choice among the CpGs that some sample has."""
    samples, present = problem.shape[0], problem.gaps.present
    cpgs = draw_cpgs(np.asarray(present.any(axis=0)), most or max(TRAINING_CELLS // samples, 10_000), seed)
    return Submatrix(read_cpgs(problem.measured, problem.shape, cpgs), problem.gaps.groups, present[:, cpgs])


def best_of[T](candidates: Sequence[T], estimate: Callable[[T], Floats], truth: Floats) -> T:
    """Walk the candidates until the mean absolute error has failed twice to fall."""
    best, lowest = 0, np.inf
    for number, candidate in enumerate(candidates):
        if number > best + 2:
            break
        error = np.nansum(np.abs(estimate(candidate).clip(0, 1) - truth), dtype=np.float64)
        if error < lowest:
            best, lowest = number, error
    return candidates[best]


class MultivariateNormal:
    """A multivariate normal over samples."""

    def __init__(self, mean: Doubles, covariance: Doubles) -> None:
        self.mean = mean
        # Twin or constant samples make the covariance singular.
        self.covariance = covariance + np.eye(len(mean)) * (1e-7 * covariance.diagonal().mean() + 1e-12)
        self._latest: dict[bytes, Doubles] = {}

    def precision(self, samples: Mask) -> Doubles:
        """Of these samples alone. Every block of CpGs asks for the same few."""
        key = samples.tobytes()
        if (found := self._latest.get(key)) is None:
            found = np.linalg.inv(self.covariance[np.ix_(samples, samples)])
            if len(self._latest) < 4:
                self._latest[key] = found
        return found

    def complete(self, part: Submatrix, uncertainty: Doubles | None = None) -> Floats:
        """Fill every gap. `uncertainty` gains the sum over CpGs of the filled values' conditional covariance."""
        filled = np.full(part.values.shape, np.nan, np.float32)
        for donors, cpgs in part.patterns():
            if not donors.any():
                continue
            # First the donors' own gaps and then the other groups, so that no CpG solves a system as large as a group.
            precision, others = self.precision(donors), ~donors
            centred = np.ascontiguousarray(part.values.take(cpgs, axis=1)[donors].T) - self.mean[donors]
            spread = None if uncertainty is None else np.zeros_like(precision)
            _fill_rows(centred, precision, spread)
            weights = self.covariance[np.ix_(others, donors)] @ precision
            completed = np.empty((len(donors), len(cpgs)), np.float32)
            completed[donors], completed[others] = centred.T, weights @ centred.T
            filled[:, cpgs] = completed + self.mean[:, None].astype(np.float32)
            if uncertainty is not None and spread is not None:
                carry = np.eye(len(donors))[:, donors]
                carry[others] = weights
                unexplained = self.covariance[others] - weights @ self.covariance[donors]
                uncertainty += carry @ spread @ carry.T
                uncertainty[others] += len(cpgs) * unexplained * others
        return filled


def _fill_rows(centred: Doubles, precision: Doubles, spread: Doubles | None) -> None:
    """In place, with a CpG in each row. CpGs with the same number of gaps are solved as one batch."""
    missing, width = np.isnan(centred), len(precision)
    np.copyto(centred, 0, where=missing)
    pull, counts = centred @ precision, missing.sum(axis=1)
    for count in (np.flatnonzero(np.bincount(counts)[1:]) + 1).tolist():
        alike = np.flatnonzero(counts == count)
        for batch in spans(len(alike), max(1, SYSTEM_CELLS // count**2)):
            rows = alike[batch, None]
            gaps = (np.flatnonzero(missing[alike[batch]]) % width).reshape(-1, count)
            pairs = gaps[:, :, None] * width + gaps[:, None, :]
            systems, targets = precision.take(pairs), -pull[rows, gaps, None]
            if spread is None:
                centred[rows, gaps] = np.linalg.solve(systems, targets)[..., 0]
            else:
                inverses = np.linalg.inv(systems)
                centred[rows, gaps] = (inverses @ targets)[..., 0]
                np.add.at(spread.reshape(-1), pairs.reshape(-1), inverses.reshape(-1))


@dataclass(frozen=True)
class CovarianceEstimator:
    """`covariance` maps the completed matrix's empirical covariance, and its number of CpGs, to the method's Σ."""

    covariance: Callable[[Doubles, int], Doubles]
    centred: bool = True  # Whether each sample has a mean of its own.
    counts_uncertainty: bool = False  # Whether filled values add their variance, as in EM.

    def fit(self, part: Submatrix, rounds: int, tolerance: float) -> tuple[MultivariateNormal, Floats, dict[str, Any]]:
        """Start from the CpG means, and then estimate the covariance and the gaps in turn."""
        samples, cpgs = part.values.shape
        filled, gaps = mean_filled(part.values), int(np.isnan(part.values).sum())
        uncertainty, done = np.zeros((samples, samples)), 0
        while True:
            mean = filled.mean(axis=1, dtype=np.float64) * self.centred
            deviations = filled - mean[:, None]
            normal = MultivariateNormal(mean, self.covariance((deviations @ deviations.T + uncertainty) / cpgs, cpgs))
            uncertainty[:] = 0
            before, filled = filled, normal.complete(part, uncertainty if self.counts_uncertainty else None)
            done += 1
            converged = bool(np.square(filled - before).sum(dtype=np.float64) <= gaps * tolerance**2)
            if converged or done == rounds:
                return normal, filled, {"iterations": done, "converged": converged, "training_cpgs": cpgs}


def fit_and_fill(
    name: str,
    problem: Problem,
    options: IterationOptions,
    estimator: Callable[..., CovarianceEstimator],
    rounds: int = ITERATIONS,
    **choices: Sequence[float],
) -> Solution:
    """Fit `estimator(**setting)` on some CpGs, and fill all of them.

    Hidden values pick the setting from `choices`, one name after another. Until its turn, each has its middle choice.
    """
    refuse_size(name, problem.shape[0], MAX_SAMPLES, "samples")
    training = training_submatrix(problem, options.training_cpgs, options.seed)
    modelled = np.asarray(~np.isnan(training.values).all(axis=1))
    training = training.among(modelled)
    setting = {key: values[len(values) // 2] for key, values in choices.items()}
    if open_choices := {key: values for key, values in choices.items() if len(values) > 1}:
        trial, truth = training.hiding(options.seed)
        for key, values in open_choices.items():
            settings = [setting | {key: value} for value in values]
            setting = best_of(settings, lambda one: estimator(**one).fit(trial, TUNING_ITERATIONS, 0)[1], truth)
    normal, _, details = estimator(**setting).fit(training, options.max_iterations or rounds, options.tolerance)
    return fill_with(problem, normal.complete, modelled, **setting, **details)


def fill_with(problem: Problem, complete: Callable[[Submatrix], Floats], modelled: Mask, **details: Any) -> Solution:
    """Apply a model of some of the samples to every CpG with a gap."""
    row_of = np.cumsum(modelled) - 1

    def estimate(block: slice, samples: Ints, cpgs: Ints) -> Floats:
        needed = np.bincount(cpgs) > 0
        filled = complete(submatrix_at(problem, block).at(np.flatnonzero(needed)).among(modelled))
        values: Floats = filled[row_of[samples], (np.cumsum(needed) - 1)[cpgs]]
        values[~modelled[samples]] = np.nan
        return values

    return by_cpgs(problem, estimate, **details)

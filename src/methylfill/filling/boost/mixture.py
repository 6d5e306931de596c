"""A sample's expected betas from reference profiles: their mixture, read through the sample's own calibration curve.

The curve is piecewise linear, and takes up what the array's processing does to all betas of one level. Profiles may
pool the sexes, so chrX and chrY have mixtures and curves of their own, and go without a reference where the sample
has too few CpGs there to fit them.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from methylfill.core.grid import Floats, Ints
from methylfill.core.mixture import complete_profiles, fit_completion, fit_shares
from methylfill.core.numerics import zeroed
from methylfill.core.record import MixtureRecord
from methylfill.filling.boost.bands import band_position
from methylfill.filling.boost.tiles import AUTOSOME, CHR_X, CHR_Y, Tile
from methylfill.filling.problem import Problem

KNOTS = 9
PRIOR_CPGS, PRIOR_RESIDUAL = 3, 0.1  # Per knot.
FEWEST_ON_SEX_CHROMOSOME = 15
MOST_CPGS = 40_000
FEWEST_TO_REPORT = 50
MOST_SAMPLES_REPORTED = 100


@dataclass(frozen=True, eq=False)
class Expectation:
    """NaN where there is no reference."""

    mixed: Floats  # samples × CpGs, before the curve
    betas: Floats
    mean_absolute_residual: Floats  # Of the sample's measured CpGs at this level.


@dataclass(frozen=True, eq=False)
class Mixture:
    completion: Floats
    counts: Ints  # Per sample: the autosomal CpGs that its mixture rests on.
    shares: Floats  # class of chromosome × samples × tissues
    curves: Floats  # (shift, mean absolute residual) × class of chromosome × samples × knots

    @classmethod
    def fit(cls, tile: Tile) -> Self:
        completion, samples = fit_completion(tile.profiles), len(tile.values)
        profiles = complete_profiles(tile.profiles, completion)
        shares = np.empty((CHR_Y + 1, samples, len(profiles)), np.float32)
        curves = np.full((2, CHR_Y + 1, samples, KNOTS), np.nan, np.float32)
        counts = np.isfinite(tile.values[:, _cpgs_on(tile, AUTOSOME, profiles)]).sum(axis=1)
        for chromosome in range(CHR_Y + 1):
            cpgs = _cpgs_on(tile, chromosome, profiles)
            cpgs = cpgs[:: len(cpgs) // MOST_CPGS + 1]
            values, its_profiles = tile.values.take(cpgs, axis=1), profiles.take(cpgs, axis=1)
            shares[chromosome] = fit_shares(values, its_profiles)
            enough = np.isfinite(values).sum(axis=1) >= (0 if chromosome == AUTOSOME else FEWEST_ON_SEX_CHROMOSOME)
            curves[:, chromosome, enough] = _fit_curves(values, shares[chromosome] @ its_profiles)[:, enough]
        return cls(completion, counts, shares, curves)

    def __getitem__(self, samples: slice) -> Self:
        return replace(self, shares=self.shares[:, samples], curves=self.curves[:, :, samples])

    def expect(self, profiles: Floats, chromosome: Ints) -> Expectation:
        """From the completed profiles, and each CpG's class of chromosome."""
        mixed = self.shares[AUTOSOME] @ profiles
        for sex_chromosome in (CHR_X, CHR_Y):
            cpgs = np.flatnonzero(chromosome == sex_chromosome)
            mixed[:, cpgs] = self.shares[sex_chromosome] @ profiles.take(cpgs, axis=1)
        lower, upper_weight = _knots(mixed)
        lower += chromosome.astype(np.intp) * (len(mixed) * KNOTS)
        shift, residual = (_interpolate(each, lower, upper_weight) for each in self.curves)
        return Expectation(mixed, (mixed + shift).clip(0, 1), residual)


def mixture_record(mixture: Mixture | None, problem: Problem) -> dict[str, Any]:
    """The autosomal shares of the cohort and of its first samples, where there are several profiles to choose from."""
    assert problem.panel is not None
    if mixture is None or len(mixture.completion) < 2 or not (mixture.counts >= FEWEST_TO_REPORT).any():
        return {}
    rows = np.flatnonzero(mixture.counts >= FEWEST_TO_REPORT)
    shares, listed = mixture.shares[AUTOSOME].astype(np.float64), rows[:MOST_SAMPLES_REPORTED]
    names = problem.dataset.samples["sample_id"].gather(listed)
    record: MixtureRecord = {
        "profiles": [problem.panel.name, *problem.panel.tissues][-shares.shape[1] :],
        "mean": shares[rows].mean(axis=0).round(3).tolist(),
        "samples": dict(zip(names, shares[listed].round(3).tolist(), strict=True)),
    }
    return {"mixture": record}


def _cpgs_on(tile: Tile, chromosome: int, profiles: Floats) -> Ints:
    return np.flatnonzero((tile.chromosome == chromosome) & np.isfinite(profiles[0]))


def _knots(levels: Floats) -> tuple[Ints, Floats]:
    """Per cell: the knot below it, as an index into samples × knots, and the weight of the knot above."""
    position = band_position(levels, KNOTS)
    lower = np.fmin(np.floor(position), KNOTS - 2)
    return lower.astype(np.intp) + KNOTS * np.arange(len(levels))[:, None], position - lower


def _interpolate(curves: Floats, lower: Ints, upper_weight: Floats) -> Floats:
    flat = curves.ravel()
    return np.asarray(flat.take(lower) + np.diff(flat).take(lower) * upper_weight)


def _fit_curves(values: Floats, levels: Floats) -> Floats:
    """Kernel-weighted means at each knot: of the residuals, and then of the absolute residuals that remain."""
    (residuals, seen), (lower, upper_weight) = zeroed(values - levels), _knots(levels)

    def sums(terms: np.ndarray) -> Floats:
        size, upper = len(values) * KNOTS, terms * upper_weight
        total = np.bincount(lower.ravel(), (terms - upper).ravel(), size)
        return (total + np.bincount(lower.ravel() + 1, upper.ravel(), size)).reshape(-1, KNOTS).astype(np.float32)

    count = sums(seen) + PRIOR_CPGS
    shift = sums(residuals) / count
    remaining = np.abs(residuals - _interpolate(shift, lower, upper_weight)) * seen
    return np.stack([shift, (sums(remaining) + PRIOR_CPGS * PRIOR_RESIDUAL) / count])

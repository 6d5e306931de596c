"""The three ways to describe a gap: among the other samples, from other groups or a panel, or from the sample alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.dataset import Source
from methylfill.grid import Floats, Ints, Mask
from methylfill.impute.boost.bands import FOLDS, Habits, Spread, band_weights
from methylfill.impute.boost.cohort_features import FEW_DONORS, describe_among
from methylfill.impute.boost.description import Description, place_features
from methylfill.impute.boost.flanks import Flanks
from methylfill.impute.boost.gaussian import Gaussian, fit_gaussians
from methylfill.impute.boost.ridge import Ridge, fit_ridges
from methylfill.impute.boost.tiles import AUTOSOME, CHR_Y, Tile

# Each `fit` gives the variant fitted on every CpG, then once without each fold.


def _for_fitting(tile: Tile) -> Mask:
    """Samples relate to each other by sex on chrX and chrY, which says nothing of the rest."""
    autosomal: Mask = tile.chromosome == AUTOSOME
    return autosomal if autosomal.mean() > 0.2 else np.ones_like(autosomal)


@dataclass(frozen=True, eq=False)
class Scattered:
    """Any pattern of gaps, given the other samples."""

    gaussian: Gaussian
    habits: Habits

    @classmethod
    def fit(cls, tile: Tile, folds: Ints) -> list[Self]:
        spread = Spread.of(tile.values, tile.weights)
        gaussians, residuals = fit_gaussians(spread, _for_fitting(tile), folds)
        habits = Habits.of(residuals, spread.seen & (spread.count > 1), spread)
        return [cls(gaussian, habits) for gaussian in gaussians]

    def describe(self, tile: Tile, wanted: Mask) -> list[Description]:
        spread = Spread.of(tile.values, tile.weights)
        wanted = wanted & (spread.count > 0)
        if not wanted.any():
            return []
        estimate, _ = self.gaussian.estimate(spread)
        everyone = np.arange(len(wanted))
        return [describe_among(tile, spread, everyone, estimate, self.habits, wanted, len(wanted) <= FEW_DONORS + 1)]


@dataclass(frozen=True, eq=False)
class Pattern:
    """The CpGs that exactly these groups have. With no group, the donors are the panel's."""

    having: Mask  # per group
    lacking: Ints  # samples
    ridge: Ridge
    habits: Habits


def _donors(tile: Tile, lacking: Ints) -> Spread:
    others = np.setdiff1d(np.arange(len(tile.values)), lacking)
    if not len(others):
        return Spread.of(tile.panel)
    return Spread.of(tile.values[others], None if tile.weights is None else tile.weights[others])


def _present(tile: Tile) -> Mask:
    return np.equal(tile.group_kinds, np.uint8(Source.SPORADIC))


@dataclass(frozen=True, eq=False)
class Blocked:
    """Gaps that whole groups share."""

    patterns: list[Pattern]
    few_donors: bool

    @classmethod
    def fit(cls, tile: Tile, folds: Ints, patterns: Mask, groups: Ints) -> list[Self]:
        fitted, fewest = [], len(tile.values) + len(tile.panel)
        for having in patterns:
            lacking = np.flatnonzero(~having[groups])
            donors, targets = _donors(tile, lacking), tile.values[lacking]
            usable = _for_fitting(tile) & _present(tile)[having].all(axis=0)
            ridges, residuals = fit_ridges(donors, targets, usable, folds)
            habits = Habits.of(residuals, (targets == targets) & usable & (donors.count > 0), donors)
            fitted.append([Pattern(having, lacking, ridge, habits) for ridge in ridges])
            fewest = min(fewest, len(donors.deviations))
        return [cls(list(each), fewest <= FEW_DONORS) for each in zip(*fitted, strict=True)]

    def describe(self, tile: Tile, wanted: Mask) -> list[Description]:
        found, present = [], _present(tile)
        for pattern in self.patterns:
            its_cells = wanted[pattern.lacking] & (present == pattern.having[:, None]).all(axis=0)
            if its_cells.any():
                donors = _donors(tile, pattern.lacking)
                its_cells &= donors.count > 0
                if its_cells.any():
                    estimate = pattern.ridge.estimate(donors)
                    found.append(
                        describe_among(
                            tile, donors, pattern.lacking, estimate, pattern.habits, its_cells, self.few_donors
                        )
                    )
        return found


def _profile(tile: Tile) -> Floats:
    spread = Spread.of(tile.panel)
    return np.where(spread.count > 0, spread.mean, np.float32(np.nan))


@dataclass(frozen=True, eq=False)
class Alone:
    """Gaps with only the sample's own neighbours, and perhaps one reference profile, to go by.

    The reference is read through each sample's own curve against it. It may pool the sexes, so chrX and chrY have curves
    of their own, and go without it where the sample has too few CpGs there to draw one.
    """

    means: Floats  # per sample
    shifts: Floats  # chromosome class × samples × knots: the sample less the reference; NaN where unknown
    scatter: Floats  # the same shape: what is left after that

    KNOTS = 9
    FEWEST_ON_SEX_CHROMOSOME = 40

    @classmethod
    def fit(cls, tile: Tile, folds: Ints) -> list[Self]:
        seen = tile.values == tile.values
        means = ((np.where(seen, tile.values, 0).sum(axis=1) + 0.005) / (seen.sum(axis=1) + 0.01)).astype(np.float32)
        profile = _profile(tile)
        shifts, scatter = np.full((2, CHR_Y + 1, len(means), cls.KNOTS), np.nan, np.float32)
        for chromosome in range(CHR_Y + 1):
            cpgs = np.flatnonzero((tile.chromosome == chromosome) & (profile == profile))
            knots, measured = band_weights(profile[cpgs], cls.KNOTS), seen[:, cpgs]
            gap = np.where(measured, tile.values[:, cpgs] - profile[cpgs], np.float32(0))
            count = measured.astype(np.float32) @ knots.T + 3
            shift = gap @ knots.T / count
            enough = measured.sum(axis=1) >= (0 if chromosome == AUTOSOME else cls.FEWEST_ON_SEX_CHROMOSOME)
            shifts[chromosome, enough] = shift[enough]
            scatter[chromosome, enough] = ((np.abs(gap - shift @ knots) * measured @ knots.T + 0.3) / count)[enough]
        return [cls(means, shifts, scatter)] * (FOLDS + 1)

    def _expected(self, tile: Tile, profile: Floats, table: Floats) -> Floats:
        found = np.full(tile.values.shape, np.nan, np.float32)
        for chromosome in range(CHR_Y + 1):
            cpgs = np.flatnonzero((tile.chromosome == chromosome) & (profile == profile))
            found[:, cpgs] = table[chromosome] @ band_weights(profile[cpgs], self.KNOTS)
        return found

    def describe(self, tile: Tile, wanted: Mask) -> list[Description]:
        samples, cpgs = np.nonzero(wanted)
        if not len(cpgs):
            return []
        flanks, mean = Flanks.of(tile, samples, cpgs), self.means[samples]
        found, exists = flanks.gather(tile.values)
        around = flanks.value_features((found - mean) * exists)
        features = [*around, *flanks.layout_features(), *place_features(tile, cpgs), mean]
        base, baseline = mean + around[6], mean
        if np.isfinite(self.shifts).any() and len(tile.panel):
            profile = _profile(tile)
            expected = profile + self._expected(tile, profile, self.shifts)
            here = expected[samples, cpgs]
            known = here == here
            base, baseline = np.where(known, here, base), np.where(known, profile[cpgs], mean)
            strays, exists = flanks.gather(tile.values - expected)
            level_gap, _ = flanks.gather(expected)
            level_gap = (level_gap - base) * exists
            same_level = np.exp(np.abs(level_gap) * np.float32(-1 / 0.15)) * exists
            features += [
                known.astype(np.float32),
                base,
                np.log((base.clip(0, 1) + 0.01) / (1.01 - base.clip(0, 1))),
                np.where(known, self._expected(tile, profile, self.scatter)[samples, cpgs], 0),
                *flanks.nearest(strays)[:2],
                *flanks.nearest(level_gap)[:2],
                *flanks.means(strays, exists),
                *flanks.means(strays, same_level)[1:],
                flanks.means(np.abs(strays), exists)[3],
            ]
        scale = np.full(len(cpgs), 0.25, np.float32)
        return [Description(samples, cpgs, base, scale, baseline, np.stack(features, dtype=np.float32))]


Variant = Scattered | Blocked | Alone

"""The ways to describe a gap by other samples: among all of them, or from other groups or a panel."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.grid import Ints, Mask
from methylfill.core.parallel import thread_map
from methylfill.filling.boost.alone import Alone
from methylfill.filling.boost.bands import Spread
from methylfill.filling.boost.cohort_features import FEW_DONORS, Experience
from methylfill.filling.boost.description import Description
from methylfill.filling.boost.gaussian import Gaussian, fit_gaussians
from methylfill.filling.boost.ridge import Ridge, fit_ridges
from methylfill.filling.boost.tiles import AUTOSOME, Tile


def _for_fitting(tile: Tile) -> Mask:
    """Samples relate to each other by sex on chrX and chrY, which says nothing of the rest."""
    autosomal: Mask = tile.chromosome == AUTOSOME
    return autosomal if autosomal.mean() > 0.2 else np.ones_like(autosomal)


@dataclass(frozen=True, eq=False)
class Scattered:
    """Any pattern of gaps, given the other samples."""

    gaussian: Gaussian
    experience: Experience

    @classmethod
    def fit(cls, tile: Tile, folds: Ints) -> list[Self]:
        """Fitted on every CpG, then once without each fold."""
        spread, usable = Spread.of(tile.values, tile.weights), _for_fitting(tile)
        gaussians, residuals, completed = fit_gaussians(spread, usable, folds)
        seen = spread.seen & usable & (spread.count > 1)
        everyone, few = np.arange(len(seen)), len(seen) <= FEW_DONORS + 1
        experience = Experience.of(tile, everyone, spread, completed - spread.mean, residuals, seen, few)
        return [cls(gaussian, experience) for gaussian in gaussians]

    def describe(self, tile: Tile, wanted: Mask) -> list[Description]:
        spread = Spread.of(tile.values, tile.weights)
        wanted = wanted & (spread.count > 0)
        if not wanted.any():
            return []
        estimate, completed = self.gaussian.estimate(spread)
        return [self.experience.describe(tile, spread, completed - spread.mean, estimate, wanted)]


@dataclass(frozen=True, eq=False)
class Pattern:
    """The CpGs that exactly these groups have. With no group, the donors are the panel's."""

    having: Mask  # per group
    ridge: Ridge
    experience: Experience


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

    @classmethod
    def fit(cls, tile: Tile, folds: Ints, patterns: Mask, groups: Ints) -> list[Self]:
        """Fitted on every CpG, then once without each fold."""
        few = (int(patterns[:, groups].sum(axis=1).min()) or len(tile.panel)) <= FEW_DONORS

        def fit_pattern(having: Mask) -> list[Pattern]:
            lacking = np.flatnonzero(~having[groups])
            donors, targets = _donors(tile, lacking), tile.values[lacking]
            usable = _for_fitting(tile) & _present(tile)[having].all(axis=0) & (donors.count > 0)
            seen = (targets == targets) & usable
            ridges, residuals = fit_ridges(donors, targets, seen, folds)
            experience = Experience.of(tile, lacking, donors, donors.deviations, residuals, seen, few)
            return [Pattern(having, ridge, experience) for ridge in ridges]

        return [cls(list(each)) for each in zip(*thread_map(fit_pattern, patterns), strict=True)]

    def describe(self, tile: Tile, wanted: Mask) -> list[Description]:
        found, present = [], _present(tile)
        for pattern in self.patterns:
            lacking = pattern.experience.members
            cells = wanted[lacking] & (present == pattern.having[:, None]).all(axis=0)
            if cells.any():
                donors = _donors(tile, lacking)
                cells &= donors.count > 0
                if cells.any():
                    estimate = pattern.ridge.estimate(donors)
                    found.append(pattern.experience.describe(tile, donors, donors.deviations, estimate, cells))
        return found


Variant = Scattered | Blocked | Alone

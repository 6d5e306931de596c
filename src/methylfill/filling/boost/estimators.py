"""Linear estimates and features from donors: all other samples, other groups, or a panel."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.mixture import complete_profiles, fit_completion
from methylfill.core.parallel import thread_map
from methylfill.filling.boost.bands import CpgSummary
from methylfill.filling.boost.cohort_features import FEW_DONORS, CohortFeatures
from methylfill.filling.boost.features import FeatureTable
from methylfill.filling.boost.gaussian import Gaussian, fit_gaussians
from methylfill.filling.boost.ridge import Ridge, fit_ridges
from methylfill.filling.boost.single_sample import SingleSampleEstimator
from methylfill.filling.boost.tiles import AUTOSOME, Tile


def _for_fitting(tile: Tile) -> Mask:
    """Samples relate to each other by sex on chrX and chrY, which says nothing of the rest."""
    autosomal: Mask = tile.chromosome == AUTOSOME
    return autosomal if autosomal.mean() > 0.2 else np.ones_like(autosomal)


@dataclass(frozen=True, eq=False)
class SporadicEstimator:
    """Any pattern of gaps, given the other samples."""

    gaussian: Gaussian
    features: CohortFeatures

    @classmethod
    def fit(cls, tile: Tile, folds: Ints, real_gaps: Mask) -> list[Self]:
        """Fitted on every CpG, then once without each fold."""
        summary, usable = CpgSummary.of(tile.values, tile.weights), _for_fitting(tile)
        gaussians, residuals, completed = fit_gaussians(summary, usable, folds, real_gaps)
        seen = summary.seen & usable & (summary.count > 1)
        everyone, few = np.arange(len(seen)), len(seen) <= FEW_DONORS + 1
        features = CohortFeatures.of(tile, everyone, summary, completed - summary.mean, residuals, seen, folds, few)
        return list(map(cls, gaussians, features, strict=True))

    def featurise(self, tile: Tile, wanted: Mask) -> list[FeatureTable]:
        summary = CpgSummary.of(tile.values, tile.weights)
        wanted = wanted & (summary.count > 0)
        if not wanted.any():
            return []
        estimate, completed = self.gaussian.estimate(summary)
        table = self.features.featurise(tile, summary, completed - summary.mean, estimate, wanted)
        return [table.with_features(self.gaussian.replicates.features(summary.seen, table.samples, table.cpgs))]


@dataclass(frozen=True, eq=False)
class PatternRegression:
    """The CpGs that exactly these groups have. With no group, the donors are the panel's."""

    having: Mask  # per group
    completion: Floats  # Of the profiles that join a panel; empty for groups.
    ridge: Ridge
    features: CohortFeatures


def _profiles(tile: Tile, completion: Floats) -> Floats:
    return complete_profiles(tile.profiles, completion) if len(completion) else tile.profiles[:0]


def _donors(tile: Tile, lacking: Ints) -> CpgSummary:
    others = np.setdiff1d(np.arange(len(tile.values)), lacking)
    if not len(others):
        return CpgSummary.of(tile.panel)
    return CpgSummary.of(tile.values[others], None if tile.weights is None else tile.weights[others])


@dataclass(frozen=True, eq=False)
class BlockEstimator:
    """Gaps that whole groups share."""

    patterns: list[PatternRegression]

    @classmethod
    def fit(cls, tile: Tile, folds: Ints, patterns: Mask, groups: Ints) -> list[Self]:
        """Fitted on every CpG, then once without each fold."""
        few = (int(patterns[:, groups].sum(axis=1).min()) or len(tile.panel)) <= FEW_DONORS

        def fit_pattern(having: Mask) -> list[PatternRegression]:
            lacking = np.flatnonzero(~having[groups])
            donors, targets = _donors(tile, lacking), tile.values[lacking]
            usable = _for_fitting(tile) & tile.present[having].all(axis=0) & (donors.count > 0)
            seen = (targets == targets) & usable
            completion = fit_completion(tile.profiles[: 0 if having.any() else None])
            ridges, residuals = fit_ridges(donors, _profiles(tile, completion), targets, seen, folds)
            features = CohortFeatures.of(tile, lacking, donors, donors.deviations, residuals, seen, folds, few)
            return [PatternRegression(having, completion, *each) for each in zip(ridges, features, strict=True)]

        return [cls(list(each)) for each in zip(*thread_map(fit_pattern, patterns), strict=True)]

    def featurise(self, tile: Tile, wanted: Mask) -> list[FeatureTable]:
        found, present = [], tile.present
        for pattern in self.patterns:
            lacking = pattern.features.members
            cells = wanted[lacking] & (present == pattern.having[:, None]).all(axis=0)
            if cells.any():
                donors = _donors(tile, lacking)
                cells &= donors.count > 0
                if cells.any():
                    estimate = pattern.ridge.estimate(donors, _profiles(tile, pattern.completion))
                    found.append(pattern.features.featurise(tile, donors, donors.deviations, estimate, cells))
        return found


type Estimator = SporadicEstimator | BlockEstimator | SingleSampleEstimator

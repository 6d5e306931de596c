"""Features of a cell whose CpG other samples have: those donors' values, and the sample's residuals elsewhere.

A residual is (measured value − linear estimate) / the CpG's scale, where the estimate has not seen that value.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.filling.boost.bands import FOLDS, CpgSummary, band_weights
from methylfill.filling.boost.correlated import CorrelatedCpgs
from methylfill.filling.boost.features import Features, FeatureTable, Targets, decay, log_odds, site_features
from methylfill.filling.boost.flanks import Flanks
from methylfill.filling.boost.neighbours import neighbour_features
from methylfill.filling.boost.tiles import Tile

QUANTILES = np.array([0, 0.12, 0.3, 0.5, 0.7, 0.88, 1], np.float32)
EFFECT_BANDS = 5
PRIOR_CPGS = 10  # A sample's effects are shrunk towards the cohort's as by this many CpGs.
FEW_DONORS = 4


@dataclass(frozen=True, eq=False)
class CohortFeatures:
    """What is kept of the training residuals of some samples, to make their features from."""

    members: Ints  # The samples. Residuals, estimates and masks have a row for each.
    log_mean_absolute_residual: Floats  # members × bands: some samples are noisier than others.
    mean_residual_sign: Floats  # members × bands: a tumour's residuals are skewed.
    correlated: CorrelatedCpgs
    few_donors: bool

    @classmethod
    def of(
        cls,
        tile: Tile,
        members: Ints,
        donors: CpgSummary,
        deviations: Floats,
        residuals: Sequence[Floats],
        seen: Mask,
        folds: Ints,
        few_donors: bool,
    ) -> list[Self]:
        """One for the fit on all CpGs, then one for the fit without each fold.

        `deviations` are the donors' from their mean, with any gaps filled. `residuals` are in beta units. Among few
        CpGs, a cell would show through a fit or a mean that has it, so each fit has its own. Else there is one grid.
        """
        bands, scaled = band_weights(donors.mean, EFFECT_BANDS).T, [each * seen / donors.scale for each in residuals]
        fitted_on = [folds != fold for fold in range(-1, len(residuals) - 1)]
        correlated, found = CorrelatedCpgs.of(donors, deviations, scaled, fitted_on, seen, tile.ranks), []
        for its_residuals, cpgs, its_correlated in zip(scaled, fitted_on, correlated, strict=True):
            its_bands = bands * cpgs[:, None]
            absolute, count = np.abs(its_residuals) @ its_bands, seen.astype(np.float32) @ its_bands
            overall = absolute.sum() / max(count.sum(), 1) + 1e-3
            log_mean_absolute = np.log((absolute + PRIOR_CPGS * overall) / (count + PRIOR_CPGS))
            sign = (20 * its_residuals).clip(-1, 1) @ its_bands / (count + PRIOR_CPGS)
            found.append(cls(members, log_mean_absolute, sign, its_correlated, few_donors))
        return list(islice(cycle(found), FOLDS + 1))

    def featurise(
        self, tile: Tile, donors: CpgSummary, deviations: Floats, estimate: Floats, wanted: Mask
    ) -> FeatureTable:
        """No entry of `estimate` may have seen its own cell's value."""
        targets = Targets.of(wanted)
        rows, cpgs, places = targets.rows, targets.cpgs, targets.places
        values = tile.values[self.members]
        seen = (values == values) & (donors.count > 0)
        residuals = np.subtract(values, estimate, order="C")
        residuals /= donors.scale
        reliability = seen.astype(np.float32) if tile.weights is None else seen * tile.weights[self.members]
        direction = self.correlated.directions(deviations)
        base, scale, mean = estimate[rows, cpgs].clip(0, 1), donors.scale[cpgs], donors.mean[cpgs]
        bands = band_weights(donors.mean[targets.columns], EFFECT_BANDS)
        features: Features = {
            **neighbour_features(tile, donors.mean, direction, residuals, reliability, targets),
            **self.correlated.features(donors, direction, tile.ranks, targets),
            **_quantile_features((_quantiles(donors, deviations, targets.columns).take(places, axis=1) - base) / scale),
            "donor_mean": (mean - base) / scale,
            "base": base,
            "base_log_odds": log_odds(base),
            "sample_log_mean_absolute_residual": (self.log_mean_absolute_residual @ bands)[rows, places],
            "sample_mean_residual_sign": (self.mean_residual_sign @ bands)[rows, places],
            "log_scale": np.log(scale),
            "log_donors": np.log(donors.count[cpgs]),
            **site_features(tile, cpgs),
        }
        if self.few_donors:
            # One or two other samples can be far off, so the sample's own nearby values matter as when it is alone.
            flanks = Flanks.of(tile, tile.values == tile.values, self.members[rows], cpgs, 4)
            features |= flanks.features(flanks.gather(tile.values) - base)
        return FeatureTable.of(self.members[rows], cpgs, base, scale, mean, features)


def _quantiles(donors: CpgSummary, deviations: Floats, cpgs: Ints) -> Floats:
    ranked = deviations.T[cpgs]
    ranked[~donors.seen.T[cpgs]] = np.inf
    ranked.sort(axis=1)
    ranks = np.rint((donors.count[cpgs, None] - 1) * QUANTILES).astype(np.intp)
    return np.asarray(np.take_along_axis(ranked, ranks, axis=1).T + donors.mean[cpgs])


def _quantile_features(quantiles: Floats) -> Features:
    """The donors' quantiles less the estimate, and where the estimate lies among them."""
    nearness = decay(np.square(quantiles), 0.5)
    density = nearness.sum(axis=0)
    return {
        "donor_quantiles": quantiles,
        "share_of_donors_above": (3 * quantiles).clip(-1, 1).mean(axis=0),
        "mean_of_near_donors": (nearness * quantiles).sum(axis=0) / (density + 0.1),
        "density_of_donors": density,
    }

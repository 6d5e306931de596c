"""Describe cells whose CpG other samples have: those samples' values, and how the cell's sample strays elsewhere."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.filling.boost.bands import Spread, band_weights
from methylfill.filling.boost.description import Description, Targets, log_odds, place_features
from methylfill.filling.boost.flanks import Flanks
from methylfill.filling.boost.lookalikes import Lookalikes
from methylfill.filling.boost.neighbours import neighbour_features
from methylfill.filling.boost.tiles import Tile

QUANTILES = np.array([0, 0.12, 0.3, 0.5, 0.7, 0.88, 1], np.float32)
HABIT_BANDS = 5
FEW_DONORS = 4


@dataclass(frozen=True, eq=False)
class Experience:
    """What the linear estimate's residuals on the training CpGs say of some samples."""

    members: Ints  # The samples. Residuals, estimates and masks have a row for each.
    habits: Floats  # (size, lean) × members × bands: some samples are noisy, and tumours stray one way.
    lookalikes: Lookalikes
    few_donors: bool

    @classmethod
    def of(
        cls, tile: Tile, members: Ints, donors: Spread, pattern: Floats, residuals: Floats, seen: Mask, few_donors: bool
    ) -> Self:
        """`pattern` is the donors' deviations from their mean, with any gaps filled."""
        bands, scaled = band_weights(donors.mean, HABIT_BANDS).T, residuals * seen / donors.scale
        sizes = np.abs(scaled)
        typical = sizes.sum() / np.maximum(np.count_nonzero(seen), 1) + 1e-3
        count = seen.astype(np.float32) @ bands + 10
        habits = np.stack([np.log((sizes @ bands + 10 * typical) / count), np.sign(scaled) @ bands / count])
        return cls(
            members, habits.astype(np.float32), Lookalikes.of(donors, pattern, scaled, seen, tile.ranks), few_donors
        )

    def describe(self, tile: Tile, donors: Spread, pattern: Floats, estimate: Floats, wanted: Mask) -> Description:
        """No entry of `estimate` may have seen its own cell's value."""
        targets = Targets.of(wanted)
        rows, cpgs, columns = targets.rows, targets.cpgs, targets.columns
        values = tile.values[self.members]
        seen = (values == values) & (donors.count > 0)
        residuals = np.where(seen, (values - estimate) / donors.scale, np.float32(0))
        trust = seen.astype(np.float32) if tile.weights is None else seen * tile.weights[self.members]
        direction = self.lookalikes.directions(pattern)
        base, scale, mean = estimate[rows, cpgs].clip(0, 1), donors.scale[cpgs], donors.mean[cpgs]
        habits = self.habits @ band_weights(donors.mean[columns], HABIT_BANDS)
        per_cpg = np.stack(
            [np.log(donors.scale[columns]), np.log(donors.count[columns]), *place_features(tile, columns)]
        )
        features = [
            neighbour_features(tile, donors.mean, direction, residuals, trust, targets),
            self.lookalikes.features(donors, direction, tile.ranks, targets),
            (_landmarks(donors, columns).take(targets.places, axis=1) - base) / scale,
            np.stack([base, log_odds(base)]),
            habits[:, rows, targets.places],
            per_cpg.take(targets.places, axis=1),
        ]
        if self.few_donors:
            # One or two other samples can be far off, so the sample's own nearby values matter as when it is alone.
            flanks = Flanks.of(tile, tile.values == tile.values, self.members[rows], cpgs, 4)
            features.append(np.stack(flanks.describe(flanks.gather(tile.values) - base)))
        return Description(self.members[rows], cpgs, base, scale, mean, np.concatenate(features, dtype=np.float32))


def _landmarks(donors: Spread, cpgs: Ints) -> Floats:
    """The donors' quantiles, and their mean."""
    ranked = np.where(donors.seen.T[cpgs], donors.deviations.T[cpgs], np.float32(np.inf))
    ranked.sort(axis=1)
    ranks = np.rint((donors.count[cpgs, None] - 1) * QUANTILES).astype(np.intp)
    return np.vstack([np.take_along_axis(ranked, ranks, axis=1).T + donors.mean[cpgs], donors.mean[cpgs]])

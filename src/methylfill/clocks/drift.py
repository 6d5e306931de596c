"""Carry a sample's age over from a clock's measured CpGs to those that only a reference has.

A reference is of one age. In an older sample, a clock's CpGs lie above it where their weight is positive and below it
where it is negative. That is too faint in any one cell for an imputer to learn, but it adds up in the score.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.clocks.model import Doubles
from methylfill.dataset import Dataset
from methylfill.genome.sites import Sites
from methylfill.grid import Floats, Ints, Mask
from methylfill.reference.load import load_panel

PENALTY = 0.05
WEIGHT_POWER = 0.25
FEWEST_MEASURED = 10


@dataclass(frozen=True, eq=False)
class Drift:
    covered: Mask  # The CpGs that the reference has.
    scales: Floats  # Per CpG, how much it varies. 0 where the reference cannot be used.
    strays: Floats  # samples × CpGs, in those units: what the reference does not explain. NaN where unknown.

    @classmethod
    def of(cls, evidence: Dataset, reference: str) -> Self | None:
        panel = load_panel(reference, evidence)
        if panel is None:
            return None
        sites, counts = Sites.of(evidence.cpgs), np.count_nonzero(~np.isnan(panel.betas), axis=0)
        mean = (np.nansum(panel.betas, axis=0) / np.maximum(counts, 1)).astype(np.float32).clip(0, 1)
        donors = np.nan_to_num(panel.betas - mean)
        # One donor's worth of the spread that is usual at this beta steadies the panel's own, or stands in for it.
        usual = 0.01 * (mean * (1 - mean) + 0.01)
        scales = np.sqrt((np.square(donors).sum(axis=0) + usual) / np.maximum(counts, 1), dtype=np.float32)
        usable = (counts > 0) & ~sites.on_x & ~sites.on_y
        strays = (np.asarray(evidence.betas) - np.where(usable, mean, np.float32(np.nan))) / scales

        # What boost draws from the donors and from the sample's level must not be counted a second time.
        design = np.vstack([donors / scales, np.ones_like(mean), 2 * mean - 1]) * ~np.isnan(strays).all(axis=0)
        gram = design @ design.T
        gram += (PENALTY * gram.diagonal().mean() + 1) * np.eye(len(gram), dtype=np.float32)
        fitted = np.linalg.solve(gram, design @ np.nan_to_num(strays).T).T @ design
        return cls(counts > 0, scales * usable, strays - fitted)

    def shifts(self, columns: Ints, weights: Doubles) -> Doubles:
        """samples × the clock's CpGs: what to add to an estimate that was made from the reference."""
        loadings = np.sign(weights) * np.abs(weights / np.abs(weights).max()) ** WEIGHT_POWER
        strays = self.strays[:, columns]
        known = ~np.isnan(strays)
        strays, used = np.nan_to_num(strays), known * loadings
        size = np.maximum(np.square(used).sum(axis=1), 1e-9)
        slope = (strays * used).sum(axis=1) / size
        variance = np.square((strays - slope[:, None] * used) * used).sum(axis=1) / np.square(size)
        # A slope that is no larger than its own error is mostly noise.
        trust = np.square(slope) / (np.square(slope) + variance + 1e-12) * (known.sum(axis=1) >= FEWEST_MEASURED)
        return np.outer(slope * trust, loadings * self.scales[columns])


def drifts_of(evidence: Dataset, reference: str) -> list[Drift]:
    """The reference, then blood for the CpGs that a user's panel lacks."""
    names = [reference] if reference in ("blood", "none") else [reference, "blood"]
    return [drift for name in names if (drift := Drift.of(evidence, name))]


def shifts(drifts: list[Drift], columns: Ints, weights: Doubles) -> Doubles:
    """Each CpG's shift comes from the first reference that has it."""
    found: Doubles = np.zeros((1, len(columns)))
    for drift in reversed(drifts):
        found = np.where(drift.covered[columns], drift.shifts(columns, weights), found)
    return found

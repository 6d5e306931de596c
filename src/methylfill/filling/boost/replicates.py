"""Replicates that share their gaps, as when a SNP or a deletion fails a probe on every array of one person.

A replicate predicts its partner far better than the cohort does. Training cells must therefore lose their partners as
often as real gaps do, or the errors would be calibrated on much easier cells than those that are filled.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask

PARTNERS = 4
LEAST_EXCESS_CORRELATION = 0.05  # Above 1 / (samples − 1), the partial correlation of exchangeable samples.
LEAST_SHARED = 0.1


@dataclass(frozen=True, eq=False)
class Replicates:
    partners: Ints  # samples × PARTNERS: the samples with the highest partial correlations.
    correlations: Floats  # Those partial correlations.
    sets: Floats  # sets × samples: 1 for the members of each set of replicates that share gaps.
    shared: Floats  # Per set: the share of its members' gaps that all of them have.

    @classmethod
    def none(cls, samples: int) -> Self:
        empty = np.zeros((samples, 0), np.float32)
        return cls(empty.astype(np.intp), empty, empty.T, np.zeros(0, np.float32))

    @classmethod
    def find(cls, precision: Floats, gaps: Mask) -> Self:
        """Link partners that share more of their gaps than other samples do; a set is a connected component."""
        samples, unit = len(precision), np.sqrt(precision.diagonal())
        partial = -precision / np.outer(unit, unit)
        partners = np.argsort(-partial, axis=1, kind="stable")[:, : min(PARTNERS, samples - 1)]
        correlations = np.take_along_axis(partial, partners, axis=1).clip(0, 1).astype(np.float32)

        labels, counts = np.arange(samples), gaps.sum(axis=0)
        for sample, rank in np.argwhere(correlations > 1 / max(samples - 1, 1) + LEAST_EXCESS_CORRELATION):
            partner, its_gaps = partners[sample, rank], gaps[sample]
            if its_gaps.any():
                by_chance = (counts[its_gaps].mean() - 1) / (samples - 1)
                margin = LEAST_SHARED + 2 * np.sqrt(by_chance * (1 - by_chance) / its_gaps.sum())
                if gaps[partner, its_gaps].mean() > by_chance + margin:
                    labels[labels == labels[partner]] = labels[sample]
        sizes = np.bincount(labels)
        sets = np.flatnonzero((sizes > 1) & (sizes < samples))[:, None] == labels
        shared = [gaps[members].all(axis=0).mean() / gaps[members].mean() for members in sets]
        return cls(partners, correlations, sets.astype(np.float32), np.array(shared, np.float32))

    def tie(self, parts: np.ndarray, random: np.random.Generator) -> None:
        """Give the members of each set one row of `parts` (samples × CpGs), at its share of the CpGs."""
        for members, shared in zip(self.sets, self.shared, strict=True):
            rows, tied = np.flatnonzero(members), np.flatnonzero(random.random(parts.shape[1]) < shared)
            parts[np.ix_(rows, tied)] = parts[rows[0], tied]

    def features(self, seen: Mask, samples: Ints, cpgs: Ints) -> dict[str, Floats]:
        """How much of each cell's regression rests on partners that have the CpG, and on those that lack it."""
        correlations = self.correlations[samples]
        present = seen.take(self.partners.take(samples, axis=0) * seen.shape[1] + cpgs[:, None])
        kept = np.einsum("ij,ij->i", correlations, present)
        return {"partners_present": kept, "partners_missing": correlations.sum(axis=1) - kept}

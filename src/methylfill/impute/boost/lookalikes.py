"""CpGs anywhere in the genome that vary as the target does. Where the linear estimate missed them, it misses it too."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.grid import Floats, Ints, Mask, spans
from methylfill.impute.boost.bands import Spread, leading_axes
from methylfill.impute.boost.description import Targets

SHORTLIST = 512
ANCHORS_PER_SHORTLIST = 160
MOST_ANCHORS, MOST_ANCHOR_CELLS = 1 << 15, 1 << 22
MOST_AXES = 48
WHITENING = 0.35  # 0.5 would give all axes the same weight.
SHARPNESS, LEVEL_REACH = 10, 0.3
LARGEST_RESIDUAL = 4
OWN_REGION = 3  # CpGs on each side


@dataclass(frozen=True, eq=False)
class Lookalikes:
    """Anchor CpGs with known residuals. A target is compared only with the shortlist of its nearest centre."""

    axes: Floats  # Turn a pattern over the donors into one in which a few strong factors no longer dominate.
    anchors: Floats
    ranks: Ints  # Each anchor's place in genome order.
    evidence: Floats  # anchors × (3 × samples): scaled residuals, where they are known, and their sizes
    centres: Floats
    shortlists: Ints  # centres × anchors, ascending

    @classmethod
    def of(cls, donors: Spread, pattern: Floats, residuals: Floats, seen: Mask, ranks: Ints) -> Self:
        cpgs = np.flatnonzero(seen.any(axis=0)) if seen.any() else np.zeros(1, np.intp)
        cpgs = cpgs[:: -(-len(cpgs) // min(MOST_ANCHORS, MOST_ANCHOR_CELLS // len(seen)))]
        pattern = pattern.take(cpgs, axis=1)
        axes = _whitening_axes(pattern)
        points = _embed(_unit(pattern.T @ axes.T), donors, cpgs)
        anchors, centres = _as_anchor(points), _centres(points)
        shortlists = np.argpartition(-_as_query(centres) @ anchors.T, min(SHORTLIST, len(cpgs)) - 1)[:, :SHORTLIST]
        scaled = residuals.take(cpgs, axis=1).clip(-LARGEST_RESIDUAL, LARGEST_RESIDUAL)
        evidence = np.ascontiguousarray(np.concatenate([scaled, seen.take(cpgs, axis=1), np.abs(scaled)]).T, np.float32)
        return cls(axes, anchors, ranks[cpgs], evidence, _as_anchor(centres), np.sort(shortlists))

    def directions(self, pattern: Floats) -> Floats:
        """CpGs × axes, of unit length: the product of two is their correlation."""
        return _unit(pattern.T @ self.axes.T)

    def features(self, donors: Spread, direction: Floats, ranks: Ints, targets: Targets) -> Floats:
        """The sample's mean residual at the lookalikes, broadly and sharply weighted, and how alike they are."""
        queries = _as_query(_embed(direction[targets.columns], donors, targets.columns))
        own_ranks, samples = ranks[targets.columns], self.evidence.shape[1] // 3
        nearest = _nearest(queries, self.centres)
        order = np.argsort(nearest, kind="stable")
        sums, best = np.empty((len(queries), 5 * samples), np.float32), np.empty(len(queries), np.float32)
        floor = np.full(self.shortlists.shape[1], -20, np.float32)
        for members in np.split(order, np.flatnonzero(np.diff(nearest[order])) + 1):
            shortlist = self.shortlists[nearest[members[0]]]
            anchors, evidence = self.anchors.take(shortlist, axis=0).T, self.evidence.take(shortlist, axis=0)
            for span in spans(len(members), 192):
                here = members[span]
                likeness = queries[here] @ anchors
                _exclude_own_region(likeness, own_ranks[here], self.ranks[shortlist])
                best[here] = top = likeness.max(axis=1)
                likeness -= np.maximum(top, -50)[:, None]
                weights = np.exp(np.maximum(likeness, floor, out=likeness), out=likeness)
                sums[here, : 3 * samples] = weights @ evidence
                weights *= weights * weights
                sums[here, 3 * samples :] = weights @ evidence[:, : 2 * samples]
        broad, weight, size, sharp, sharp_weight = sums.reshape(-1, 5, samples)[targets.places, :, targets.rows].T
        unlikeness = np.log(0.1 - best.clip(-30, 0))[targets.places]
        return np.stack(
            [broad / (weight + 1), sharp / (sharp_weight + 1), size / (weight + 0.1), np.log(weight + 0.1), unlikeness]
        )


def _exclude_own_region(likeness: Floats, target_ranks: Ints, anchor_ranks: Ints) -> None:
    """A CpG is not its own lookalike, and its neighbours have features of their own."""
    low, high = np.searchsorted(anchor_ranks, [target_ranks - OWN_REGION, target_ranks + OWN_REGION + 1])
    row, step = np.nonzero(np.arange(2 * OWN_REGION + 1) < (high - low)[:, None])
    likeness[row, low[row] + step] = -100


def _unit(rows: Floats) -> Floats:
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-4)[:, None]
    return rows


def _whitening_axes(pattern: Floats) -> Floats:
    unit = _unit(pattern.T.copy())
    axes = leading_axes(unit.T, MOST_AXES) if len(pattern) > MOST_AXES else np.eye(len(pattern), dtype=np.float32)
    reduced = unit @ axes.T
    strength, rotation = np.linalg.eigh(reduced.T @ reduced)
    strength = np.maximum(strength, 0) / max(strength.mean(), 1e-9)
    return np.asarray((rotation * (strength + 0.1) ** -WHITENING).T @ axes, np.float32)


def _centres(points: Floats) -> Floats:
    """Two rounds of k-means."""
    centres = points[:: ANCHORS_PER_SHORTLIST if len(points) > SHORTLIST else SHORTLIST]
    queries = _as_query(points)
    for _ in range(2):
        nearest = _nearest(queries, _as_anchor(centres))
        order = np.argsort(nearest, kind="stable")
        starts = np.flatnonzero(np.diff(nearest[order], prepend=-1))
        centres = np.add.reduceat(points[order], starts) / np.diff(starts, append=len(order))[:, None].astype(
            np.float32
        )
    return centres


def _nearest(queries: Floats, anchors: Floats) -> Ints:
    return np.concatenate([(queries[span] @ anchors.T).argmax(axis=1) for span in spans(len(queries), 512)])


def _embed(direction: Floats, donors: Spread, cpgs: Ints) -> Floats:
    """Points whose nearness is likeness in pattern, level and spread."""
    return np.column_stack([direction * SHARPNESS**0.5, donors.mean[cpgs] / LEVEL_REACH, np.log(donors.scale[cpgs])])


# The product of a query and an anchor is minus half their squared distance.
def _as_query(points: Floats) -> Floats:
    return np.column_stack([points, np.einsum("ij,ij->i", points, points) / -2, np.ones(len(points), np.float32)])


def _as_anchor(points: Floats) -> Floats:
    return np.column_stack([points, np.ones(len(points), np.float32), np.einsum("ij,ij->i", points, points) / -2])

"""CpGs anywhere in the genome that vary as the target does. Where the linear estimate missed them, it misses it too."""

from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask, spans
from methylfill.filling.boost.bands import Spread, leading_axes
from methylfill.filling.boost.description import Targets
from methylfill.filling.boost.tiles import FAR

SHORTLIST = 512
RUN = 192
ANCHORS_PER_SHORTLIST = 200
MOST_ANCHORS, MOST_ANCHOR_CELLS = 24_000, 1 << 22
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
        nearest = _nearest(queries, self.centres)
        order = np.argsort(nearest, kind="stable")
        queries, nearest, samples = queries.take(order, axis=0), nearest[order], self.evidence.shape[1] // 3
        own_rows, own_columns = self._own_regions(nearest, ranks[targets.columns[order]])
        # Runs of targets that share a shortlist, short enough for the processor's cache.
        starts = np.flatnonzero(np.diff(nearest, prepend=-1) | (np.arange(len(order)) % RUN == 0))
        edges = np.append(starts, len(order))
        own_edges = np.searchsorted(own_rows, edges)
        sums, best = np.empty((len(order), 5 * samples), np.float32), np.empty(len(order), np.float32)
        floor, centre = np.full(self.shortlists.shape[1], -20, np.float32), -1
        for here, own in zip(
            starmap(slice, pairwise(edges.tolist())), starmap(slice, pairwise(own_edges.tolist())), strict=True
        ):
            if nearest[here.start] != centre:
                centre = nearest[here.start]
                anchors, evidence = (
                    table.take(self.shortlists[centre], axis=0) for table in (self.anchors, self.evidence)
                )
            likeness = queries[here] @ anchors.T
            likeness[own_rows[own] - here.start, own_columns[own]] = -100
            best[here] = top = likeness.max(axis=1)
            likeness -= np.maximum(top, -50)[:, None]
            weights = np.exp(np.maximum(likeness, floor, out=likeness), out=likeness)
            np.matmul(weights, evidence, out=sums[here, : 3 * samples])
            weights *= weights * weights
            np.matmul(weights, evidence[:, : 2 * samples], out=sums[here, 3 * samples :])
        places = np.argsort(order)[targets.places]
        broad, weight, size, sharp, sharp_weight = sums.take(
            (places * 5 + np.arange(5)[:, None]) * samples + targets.rows
        )
        means = [broad / (weight + 1), sharp / (sharp_weight + 1), size / (weight + 0.1)]
        return np.stack([*means, np.log(weight + 0.1), np.log(0.1 - best.clip(-30, 0))[places]])

    def _own_regions(self, centres: Ints, ranks: Ints) -> tuple[Ints, Ints]:
        """Targets, and places in their shortlists to leave out: themselves, and neighbours, which count elsewhere."""
        listed = (np.arange(len(self.shortlists))[:, None] * FAR + self.ranks[self.shortlists]).ravel()
        keys = centres * FAR + ranks
        low, high = np.searchsorted(listed, [keys - OWN_REGION, keys + OWN_REGION + 1])
        rows, steps = np.nonzero(np.arange(2 * OWN_REGION + 1) < (high - low)[:, None])
        return rows, (low[rows] + steps) % self.shortlists.shape[1]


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
        centres = np.add.reduceat(points[order], starts)
        centres /= np.diff(starts, append=len(order))[:, None]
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

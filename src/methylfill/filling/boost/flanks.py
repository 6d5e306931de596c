"""A sample's own nearest measured CpGs on either side of a cell."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.numerics import zeroed
from methylfill.filling.boost.features import Features, decay
from methylfill.filling.boost.tiles import Tile

BANDWIDTHS = np.array([50, 300, 2_000, 50_000], np.float32)  # bp
FARTHEST = 10**7


def places(tile: Tile) -> Ints:
    """Ascending positions in which no step, as from one chromosome to the next, is longer than FARTHEST."""
    return np.cumsum(np.minimum(np.abs(np.diff(tile.coordinates, prepend=0)), FARTHEST))


@dataclass(frozen=True, eq=False)
class Flanks:
    """Arrays are neighbours × cells, nearest first, the closer side alternating with the farther."""

    cells: Ints  # Flat indices into samples × CpGs.
    distance: Floats
    reliability: Floats  # The weight of its read depth; 1 on arrays, and 0 where there is no such neighbour.
    kernels: Floats  # bandwidths × neighbours × cells: reliability × decay with distance

    @classmethod
    def of(cls, tile: Tile, known: Mask, samples: Ints, cpgs: Ints, each_side: int) -> Self:
        """The neighbours of these cells among the `known` ones. No cell is its own neighbour."""
        usable = known & ~tile.non_cpg
        flat, cells = np.flatnonzero(usable), samples * tile.width + cpgs
        # Samples lie end to end on one axis, each too far from the next to give it neighbours.
        along = places(tile)
        grid = np.arange(len(known))[:, None] * (along[-1] + FARTHEST) + along
        positions, here = np.pad(grid.take(flat), each_side, constant_values=-FARTHEST), grid.take(cells)
        left = np.searchsorted(flat, cells) + each_side - 1
        right = left + 1 + usable.take(cells)
        step = np.where(np.abs(here - positions[left]) <= np.abs(positions[right] - here), -1, 1)
        closer, farther = np.where(step < 0, [left, right], [right, left])
        outwards = np.arange(each_side)[:, None] * step
        ranks = np.stack([closer + outwards, farther - outwards], axis=1).reshape(2 * each_side, -1)
        distance = np.abs(positions.take(ranks) - here).astype(np.float32)
        reliability = (distance < FARTHEST).astype(np.float32)
        neighbours = np.pad(flat, each_side).take(ranks)
        if tile.weights is not None:
            reliability *= tile.weights.take(neighbours)
        kernels = decay(distance, BANDWIDTHS[:, None, None])
        kernels *= reliability
        return cls(neighbours, distance.clip(0, FARTHEST), reliability, kernels)

    def gather(self, grid: Floats) -> Floats:
        """The neighbours' entries in a samples × CpGs grid, with 0 for NaN."""
        return zeroed(grid.take(self.cells))[0]

    def means(self, found: Floats, weights: Floats | Mask | None = None) -> Floats:
        """Σ kernel × value / (Σ kernel + 0.05) at each bandwidth, which shrinks to 0 where the neighbours are far."""
        if weights is None:
            return np.asarray(np.einsum("kij,ij->kj", self.kernels, found) / (self.kernels.sum(axis=1) + 0.05))
        weights = weights.astype(np.float32, copy=False)
        total = np.einsum("kij,ij->kj", self.kernels, weights)
        return np.asarray(np.einsum("kij,ij->kj", self.kernels, found * weights) / (total + 0.05))

    def nearest(self, found: Floats | Mask, count: int) -> Floats:
        """The nearest entries, each divided by 1 + distance / 3 kb."""
        return np.asarray(found[:count] * (self.reliability[:count] > 0) / (1 + self.distance[:count] / 3000))

    def features(self, found: Floats) -> Features:
        """Summaries of the neighbours' values, and of where they lie."""
        means = self.means(found)
        sides = [
            np.einsum("ij,ij->j", self.kernels[2, side::2], found[side::2])
            / (self.kernels[2, side::2].sum(axis=0) + 0.05)
            for side in (0, 1)
        ]
        return {
            "flank_mean": means,
            "flank_nearest": self.nearest(found, 4),
            "flank_mean_absolute_deviation": self.means(np.abs(found - means[2]))[1:3],
            "flank_lower_side_mean": np.minimum(*sides),
            "flank_higher_side_mean": np.maximum(*sides),
            "flank_log_distance": np.log(self.distance[:4] + 10),
            "flank_reliability": self.reliability[:2],
            "flank_log_weight": np.log(self.kernels.sum(axis=1) + 0.05),
        }

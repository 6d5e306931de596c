"""A sample's own nearest measured CpGs on either side of a cell."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.grid import Floats, Ints
from methylfill.impute.boost.tiles import Tile

EACH_SIDE = 6
LISTED_EACH_SIDE = 2
REACHES = (50, 300, 2_000, 50_000)  # bp
FARTHEST = 1e7


@dataclass(frozen=True, eq=False)
class Flanks:
    """Arrays are neighbours × cells, from the farthest on the left to the farthest on the right."""

    cells: Ints  # Flat indices into the tile.
    distance: Floats
    trust: Floats  # 0 where there is no such neighbour.
    kernels: list[Floats]

    @classmethod
    def of(cls, tile: Tile, samples: Ints, cpgs: Ints) -> Self:
        measured = np.flatnonzero(tile.values == tile.values)
        # Samples lie end to end on one axis, each too far from the next to give it neighbours.
        places = np.cumsum(np.minimum(np.abs(np.diff(tile.coordinates, prepend=0)), int(FARTHEST)))
        stride = places[-1] + int(FARTHEST)
        rows, columns = np.divmod(measured, tile.width)
        positions = np.pad(rows * stride + places[columns], EACH_SIDE, constant_values=-FARTHEST)
        ranks = np.searchsorted(measured, samples * tile.width + cpgs) + np.arange(2 * EACH_SIDE)[:, None]
        distance = np.minimum(np.abs(positions[ranks] - (samples * stride + places[cpgs])).astype(np.float32), FARTHEST)
        cells = np.pad(measured, EACH_SIDE)[ranks]
        trust = (distance < FARTHEST).astype(np.float32)
        if tile.weights is not None:
            trust *= tile.weights.take(cells)
        # Capped, because numbers near float32's smallest are very slow to work with.
        kernels = [trust * np.exp(np.maximum(distance * np.float32(-1 / reach), -30)) for reach in REACHES]
        return cls(cells, distance, trust, kernels)

    def gather(self, grid: Floats) -> tuple[Floats, Floats]:
        """The neighbours' entries, 0 where there is none, and 1 where there is one."""
        found = grid.take(self.cells)
        exists = (found == found) & (self.trust > 0)
        return np.where(exists, found, np.float32(0)), exists.astype(np.float32)

    def means(self, found: Floats, exists: Floats | None = None) -> list[Floats]:
        """Weighted means at each reach, drawn to 0 where the neighbours are far."""
        kernels = self.kernels if exists is None else [kernel * exists for kernel in self.kernels]
        return [np.einsum("ij,ij->j", kernel, found) / (kernel.sum(axis=0) + 0.05) for kernel in kernels]

    def nearest(self, found: Floats) -> list[Floats]:
        """The nearest entries, the closer side first, each fading with distance."""
        return self._closer_first(found / (1 + self.distance / 3000))

    def layout_features(self) -> list[Floats]:
        sums = [np.log(kernel.sum(axis=0) + 0.05) for kernel in self.kernels]
        return [*self._closer_first(np.log(self.distance + 10)), *self._closer_first(self.trust)[:2], *sums]

    def value_features(self, found: Floats) -> list[Floats]:
        middle = self.means(found)
        variation = self.means(np.abs(found - middle[2]))
        return [*self.nearest(found), *middle, variation[1], variation[2]]

    def _closer_first(self, entries: Floats) -> list[Floats]:
        left_closer = self.distance[EACH_SIDE - 1] <= self.distance[EACH_SIDE]
        pairs = [(entries[EACH_SIDE - 1 - rank], entries[EACH_SIDE + rank]) for rank in range(LISTED_EACH_SIDE)]
        return [np.where(left_closer, *sides) for pair in pairs for sides in (pair, pair[::-1])]

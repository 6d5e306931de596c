"""What the network is told about some cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.sites import RELATIONS
from methylfill.filling.boost.tiles import AUTOSOME, Tile


@dataclass(frozen=True, eq=False)
class Description:
    """The last axis of every array is the cell."""

    samples: Ints
    cpgs: Ints
    base: Floats  # The estimate to be corrected.
    scale: Floats  # The unit of that correction, and of the error.
    baseline: Floats  # What the plainest method would give.
    features: Floats

    def __len__(self) -> int:
        return len(self.base)

    def __getitem__(self, cells: Ints) -> Self:
        return type(self)(*(array.take(cells, axis=-1) for array in vars(self).values()))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return parts[0] if len(parts) == 1 else cls(*(np.concatenate(arrays, axis=-1) for arrays in columns))


@dataclass(frozen=True, eq=False)
class Targets:
    """Cells in the order of their CpGs, so that work on a CpG is done once."""

    rows: Ints
    cpgs: Ints
    columns: Ints  # The distinct CpGs.
    places: Ints  # Per cell, its CpG's index in `columns`.

    @classmethod
    def of(cls, wanted: Mask) -> Self:
        columns = np.flatnonzero(wanted.any(axis=0))
        places, rows = np.divmod(np.flatnonzero(wanted.T[columns]), len(wanted))
        return cls(rows, columns[places], columns, places)

    def cells_of(self, columns: slice) -> slice:
        return slice(*np.searchsorted(self.places, [columns.start, columns.stop]))


def log_odds(betas: Floats) -> Floats:
    return np.asarray(np.log((betas.clip(0, 1) + 0.01) / (1.01 - betas.clip(0, 1))))


def place_features(tile: Tile, cpgs: Ints) -> list[Floats]:
    relation = tile.relation[cpgs]
    flags = [relation == code for code in (0, 1, len(RELATIONS) - 1)] + [
        tile.chromosome[cpgs] != AUTOSOME,
        tile.non_cpg[cpgs],
    ]
    return [flag.astype(np.float32) for flag in flags]

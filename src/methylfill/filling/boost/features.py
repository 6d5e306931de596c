"""The network's inputs for some cells, by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.sites import RELATIONS
from methylfill.filling.boost.tiles import AUTOSOME, Tile

# Each entry has one value per cell, or is a family (such as one mean at several bandwidths) with a row per member.
type Features = dict[str, Floats | Mask]

ISLAND, SHORE, SHELF, OPEN_SEA = range(len(RELATIONS))
DECAY_POWER = 8
PER_CELL = ("samples", "cpgs", "base", "scale", "baseline")


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """The filled value is base + scale × the network's output. The last axis of every array is the cell."""

    samples: Ints
    cpgs: Ints
    base: Floats  # The linear estimate.
    scale: Floats
    baseline: Floats  # The CpG's mean, the reference or the sample's mean, which boost's error is reported against.
    features: Floats
    names: list[str]  # One for each row of `features`.

    @classmethod
    def of(cls, samples: Ints, cpgs: Ints, base: Floats, scale: Floats, baseline: Floats, features: Features) -> Self:
        families = {name: np.atleast_2d(values) for name, values in features.items()}
        names = [name for name, rows in families.items() for _ in range(len(rows))]
        return cls(samples, cpgs, base, scale, baseline, np.concatenate([*families.values()], dtype=np.float32), names)

    def with_features(self, features: Mapping[str, Floats]) -> Self:
        return replace(self, features=np.vstack([self.features, *features.values()]), names=[*self.names, *features])

    def __len__(self) -> int:
        return len(self.base)

    def __getitem__(self, cells: Ints) -> Self:
        return replace(self, **{name: getattr(self, name)[..., cells] for name in (*PER_CELL, "features")})

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        # Each cell's features lie together, as training draws them.
        features = np.empty((len(parts[0].names), sum(map(len, parts))), np.float32, order="F")
        np.concatenate([part.features for part in parts], axis=1, out=features)
        joined: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in PER_CELL}
        return replace(parts[0], features=features, **joined)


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
    """With an offset of 0.01, which keeps 0 and 1 finite."""
    return np.asarray(np.log((betas.clip(0, 1) + 0.01) / (1.01 - betas.clip(0, 1))))


def decay(amount: Floats, bandwidth: float | Floats) -> Floats:
    """(1 − x / 8)⁸ for x = amount / bandwidth. That is nearly exp(−x), and takes a third of its time."""
    found = amount * (np.float32(-1 / DECAY_POWER) / bandwidth)
    found += 1
    return to_decay_power(found)


def to_decay_power(values: Floats) -> Floats:
    """In place. The floor keeps products of these out of float32's slow, tiniest range."""
    values.clip(0.15, 1, out=values)
    for _ in range(DECAY_POWER.bit_length() - 1):
        np.square(values, out=values)
    return values


def soft_step(values: Floats, threshold: float, width: float = 0.1) -> Floats:
    """From 0 to 1 around the threshold. A value on a hard threshold would fall either way with its rounding."""
    return np.asarray(((values - threshold) / width + 0.5).clip(0, 1))


def site_features(tile: Tile, cpgs: Ints) -> Features:
    relation = tile.relation[cpgs]
    return {
        "in_island": relation == ISLAND,
        "in_shore": relation == SHORE,
        "in_open_sea": relation == OPEN_SEA,
        "on_sex_chromosome": tile.chromosome[cpgs] != AUTOSOME,
        "non_cpg_probe": tile.non_cpg[cpgs],
    }

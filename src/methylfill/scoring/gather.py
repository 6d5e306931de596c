"""The first pass over the matrix: the columns that stay in memory, and each CpG's mean."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from methylfill.core import progress
from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import Floats, Grid, Ints, sample_blocks
from methylfill.core.numerics import ratio, zeroed
from methylfill.core.parallel import thread_map


@dataclass(frozen=True, eq=False)
class Cohort:
    """Per CpG of the matrix, over the samples in which it was measured."""

    means: Floats
    counts: Ints
    samples: int


@dataclass(frozen=True, eq=False)
class Block:
    """Some samples at all of a dataset's CpGs."""

    betas: Floats
    source: NDArray[np.uint8] | None  # None where the betas tell it.

    @classmethod
    def of(cls, dataset: Dataset, rows: slice) -> Block:
        # Before any filling the source layer says no more than the betas do, and on disk it is slow to unpack.
        stored = dataset.source if dataset.record.get("stages") or isinstance(dataset.source, np.ndarray) else None
        return cls(dataset.betas[rows, :], None if stored is None else stored[rows, :])

    def at(self, columns: Ints) -> Block:
        source = None if self.source is None else at(self.source, columns, Source.MISSING)
        return Block(at(self.betas, columns, np.nan), source)

    def sources(self) -> NDArray[np.uint8]:
        return np.isnan(self.betas) * np.uint8(Source.MISSING) if self.source is None else self.source

    def measured(self) -> Floats:
        return self.betas if self.source is None else np.where(self.source == 0, self.betas, np.float32(np.nan))


def at[T: np.generic](values: NDArray[T], columns: Ints, absent: float) -> NDArray[T]:
    """These columns, with `absent` in those that are -1."""
    if not values.shape[-1]:
        return np.full((*values.shape[:-1], len(columns)), absent, values.dtype)
    taken = values.take(columns, axis=-1)
    taken[..., np.flatnonzero(columns < 0)] = absent
    return taken


def gather(dataset: Dataset, columns: Ints, *, with_means: bool) -> tuple[Dataset, Cohort | None]:
    """The dataset at these columns, in memory and with a source layer."""
    samples, width = dataset.shape
    grids: dict[str, Grid | None] = {name: getattr(dataset, name) for name in ("error", "depth", "methylated")}
    taken = {name: np.empty((samples, len(columns)), grid.dtype) for name, grid in grids.items() if grid is not None}
    betas, source = np.empty((samples, len(columns)), np.float32), np.empty((samples, len(columns)), np.uint8)

    def read(rows: slice) -> tuple[int, tuple[np.ndarray, np.ndarray] | None]:
        block = Block.of(dataset, rows)
        part = block.at(columns)
        betas[rows], source[rows] = part.betas, part.sources()
        for name, grid in grids.items():
            if grid is not None:
                taken[name][rows] = grid[rows, :].take(columns, axis=1)
        if not with_means:
            return len(block.betas), None
        values, have = zeroed(block.measured())
        return len(values), (values.sum(axis=0, dtype=np.float64), have.sum(axis=0, dtype=np.int32))

    totals, counts = np.zeros(width * with_means), np.zeros(width * with_means, np.int32)
    with progress.step("Reading the clocks' CpGs", samples) as advance:
        for done, sums in thread_map(read, sample_blocks(dataset.shape)) if len(columns) or with_means else ():
            advance(done)
            if sums:
                totals += sums[0]
                counts += sums[1]
    layers: dict[str, Any] = dict(taken)
    part = replace(dataset, betas=betas, cpgs=dataset.cpgs[columns], source=source, offsets=(), **layers)
    return part, Cohort(ratio(totals, counts), counts, samples) if with_means else None

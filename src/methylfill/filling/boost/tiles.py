"""Runs of neighbouring CpGs in all samples: the unit in which boost learns, predicts and is sharded."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Source
from methylfill.core.grid import Floats, Grid, Ints, Mask, allocate, spans, take, work_blocks
from methylfill.core.parallel import thread_each
from methylfill.filling.problem import Problem

AUTOSOME, CHR_X, CHR_Y = 0, 1, 2
FAR = 1 << 34
TILE_CELLS, WIDE_TILE_CELLS = 1 << 20, 1 << 22
WINDOW_CELLS = 1 << 19
HALF_WEIGHT_DEPTH = 10


@dataclass(frozen=True, eq=False)
class Tile:
    """The last axis of every array is the CpG, in genome order. Only measured values are here, never filled ones."""

    values: Floats  # samples × CpGs
    weights: Floats | None  # samples × CpGs: how far each value's read depth lets it be trusted. None for arrays.
    panel: Floats  # donors × CpGs: a reference panel of at least two samples.
    profiles: Floats  # tissues × CpGs: the atlas, and a panel of one sample.
    context: NDArray[np.int8] | None  # The variables of core.context × CpGs.
    group_kinds: NDArray[np.uint8]  # groups × CpGs, as in Gaps
    ranks: Ints  # The place in genome order.
    coordinates: NDArray[np.int64]
    relation: Ints
    island_offset: Ints
    island_length: Ints
    non_cpg: Mask
    chromosome: Ints  # AUTOSOME, CHR_X or CHR_Y

    @property
    def width(self) -> int:
        return len(self.coordinates)

    @property
    def present(self) -> Mask:
        """groups × CpGs: whether any sample of the group has the CpG."""
        return np.equal(self.group_kinds, np.uint8(Source.SPORADIC))

    def __getitem__(self, cpgs: slice | Ints) -> Self:
        def cut(array: Any) -> Any:
            if array is None:
                return None
            return array[..., cpgs] if isinstance(cpgs, slice) else array.take(cpgs, axis=-1)

        return type(self)(*map(cut, vars(self).values()))

    def hiding(self, cells: Mask) -> Self:
        return replace(self, values=np.where(cells, np.float32(np.nan), self.values))

    def unplacing(self, cpgs: Mask) -> Self:
        """As if the annotation lacked these CpGs."""
        unknown = {
            name: np.where(cpgs, -1, getattr(self, name)) for name in ("relation", "island_offset", "island_length")
        }
        coordinates = np.where(cpgs, _nowhere(np.arange(self.width)), self.coordinates)
        return replace(self, coordinates=coordinates, chromosome=self.chromosome * ~cpgs, **unknown)


def _nowhere(numbers: Ints) -> NDArray[np.int64]:
    """Negative coordinates, each too far from the others to be their neighbour."""
    return -FAR * (1 + numbers.astype(np.int64))


@dataclass(frozen=True)
class Tiling:
    """Where tiles begin and end. It depends on the matrix's shape alone, so no split of the job changes a result."""

    samples: int
    cpgs: int

    @property
    def window(self) -> int:
        """CpGs in one of the runs that are drawn for training."""
        return int(np.clip(min(self.cpgs // 40, WINDOW_CELLS // self.samples), 1, 128))

    @property
    def width(self) -> int:
        narrowest = int(np.clip(WIDE_TILE_CELLS // self.samples, 128, 1024))
        width = int(np.clip(min(TILE_CELLS // self.samples, self.cpgs // 4 + 128), narrowest, 1 << 16))
        return width // self.window * self.window

    def cores(self) -> Iterator[slice]:
        return spans(self.cpgs, self.width)

    def with_halo(self, core: slice) -> slice:
        halo = int(np.clip(self.width // 32, min(100, self.width // 8), 512))
        return slice(max(core.start - halo, 0), min(core.stop + halo, self.cpgs))


@dataclass(frozen=True, eq=False)
class Piece:
    """A tile to fill, with a halo of CpGs at each end that only serve as evidence."""

    tile: Tile
    cpgs: Ints  # Each CpG's index in the matrix; -1 in the halo.


def panel_donors(problem: Problem) -> int:
    """How many of the reference's first rows serve as donors. The others, and a lone donor, are profiles."""
    donors = 0 if problem.panel is None else len(problem.panel.donors)
    return donors if donors > 1 else 0


class Genome:
    """A problem's evidence, sorted along the genome."""

    def __init__(self, problem: Problem) -> None:
        self.tiling = Tiling(*problem.shape)
        self.order = problem.sites.genome_order()
        self._problem = problem
        # Sequenced sites mostly come in order, and are too many to copy.
        in_order = (np.diff(self.order) > 0).all()
        self._sites = problem.sites if in_order else problem.sites[self.order]
        self._values = allocate(problem.shape, np.float32)
        depth = problem.dataset.depth
        self._depth: Grid | None = None if depth is None else take(depth, cpgs=self.order)

        def sort(block: slice) -> None:
            self._values[block, :] = problem.measured(block).take(self.order, axis=1)

        thread_each(sort, work_blocks(problem.shape))

    def __getitem__(self, span: slice) -> Tile:
        return self._tile([span])

    def piece(self, core: slice) -> Piece:
        span = self.tiling.with_halo(core)
        cpgs = np.pad(self.order[core], (core.start - span.start, span.stop - core.stop), constant_values=-1)
        return Piece(self[span], cpgs)

    def windows(self, numbers: Ints) -> Tile:
        """These windows, given in ascending order, as one tile."""
        size, breaks = self.tiling.window, np.flatnonzero(np.diff(numbers) > 1)
        starts, stops = numbers[np.append(0, breaks + 1)] * size, (numbers[np.append(breaks, -1)] + 1) * size
        return self._tile(list(map(slice, starts.tolist(), np.minimum(stops, self.tiling.cpgs).tolist(), strict=False)))

    def windows_on_x(self) -> Mask:
        on_x = self._sites.on_x
        return np.asarray(np.logical_or.reduceat(on_x, np.arange(0, len(on_x), self.tiling.window)))

    def _tile(self, runs: list[slice]) -> Tile:
        def read(grid: Grid) -> Any:
            return np.concatenate([grid[:, run] for run in runs], axis=1)

        problem, ranks = self._problem, np.concatenate([np.arange(run.start, run.stop) for run in runs])
        cpgs = self.order[ranks]
        sites, weights = self._sites[runs[0] if len(runs) == 1 else ranks], None
        if self._depth is not None:
            depth = read(self._depth).astype(np.float32)
            weights = np.where(depth > 0, depth / (depth + HALF_WEIGHT_DEPTH), np.float32(1))
        reference = np.empty((0, len(cpgs)), np.float32) if problem.panel is None else problem.panel.betas.take(cpgs, 1)
        donors, context = panel_donors(problem), problem.panel.context if problem.panel else None
        return Tile(
            values=read(self._values),
            weights=weights,
            panel=reference[:donors],
            profiles=reference[donors:],
            context=None if context is None else context.take(cpgs, axis=1),
            group_kinds=problem.gaps.group_kinds.take(cpgs, axis=1),
            ranks=ranks,
            coordinates=np.where(sites.placed, sites.coordinates(), _nowhere(ranks)),
            relation=sites.relation,
            island_offset=sites.island_offset,
            island_length=sites.island_length,
            non_cpg=sites.non_cpg,
            chromosome=np.int8(CHR_X) * sites.on_x + np.int8(CHR_Y) * sites.on_y,
        )

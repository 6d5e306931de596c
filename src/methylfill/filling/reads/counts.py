"""The reads of all samples along the genome, a stretch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from methylfill.core.grid import ALL, Floats, Grid, Ints, spans, take
from methylfill.core.numerics import zeroed
from methylfill.core.sex import MALE
from methylfill.filling.problem import Problem

# Sites on each side of a stretch, beyond which no feature looks. A cohort needs fewer, and would pay for each.
WIDEST_MARGIN, NARROWEST_MARGIN = 2048, 256
STRETCH_CELLS, FEWEST_SITES = 1 << 16, 2048
ARRAY_READS = 30  # What an array's value is worth.
UNPLACED_SPACING = 1 << 24  # Between sites with no position, which thus have no neighbours.


@dataclass(frozen=True, eq=False)
class Stretch:
    """Grids are samples × sites, margins included."""

    cpgs: Ints  # Each site's column in the dataset.
    core: slice  # The sites between the margins.
    margin: int
    coordinates: NDArray[np.int64]
    methylated: Floats
    depth: Floats  # 0 for arrays.
    shares: Floats  # The share of methylated reads, or an array's value; 0 where there is neither.
    reads: Floats  # As `depth`, with ARRAY_READS for an array's value.
    panel: Floats  # The reference's donors × sites; NaN where it has none.


class Counts:
    def __init__(self, problem: Problem) -> None:
        dataset, sites = problem.dataset, problem.sites
        assert dataset.depth is not None
        assert dataset.methylated is not None
        self._problem = problem
        self._margin = max(NARROWEST_MARGIN, WIDEST_MARGIN // problem.shape[0])
        self._min_depth = dataset.record.get("min_depth", np.inf)
        coordinates = sites.coordinates()
        self._in_order = in_order = bool((coordinates[1:] >= coordinates[:-1]).all())
        self._order = np.arange(len(sites)) if in_order else sites.genome_order()
        self._coordinates = coordinates if in_order else coordinates[self._order]
        unplaced = np.count_nonzero(~sites.placed)
        self._coordinates[:unplaced] = (np.arange(unplaced) - unplaced) * UNPLACED_SPACING
        self._methylated, self._depth = self.along_genome(dataset.methylated), self.along_genome(dataset.depth)
        self._betas = self.along_genome(dataset.betas)
        self._source = None if dataset.source is None else self.along_genome(dataset.source)

    def along_genome(self, grid: Grid) -> Grid:
        return grid if self._in_order else take(grid, cpgs=self._order)

    def cores(self) -> Iterator[slice]:
        samples, cpgs = self._problem.shape
        return spans(cpgs, max(FEWEST_SITES, STRETCH_CELLS // samples))

    def stretch(self, core: slice) -> Stretch:
        problem = self._problem
        span = slice(max(core.start - self._margin, 0), min(core.stop + self._margin, problem.shape[1]))
        cpgs, sites = self._order[span], problem.sites
        on_x, on_y = sites.on_x[cpgs], sites.on_y[cpgs]
        # What maps to chrY outside a male is background.
        usable = sites.methylation[cpgs] & ~(on_y & (problem.gaps.sex != MALE)[:, None])
        betas, measured = zeroed(self._betas[ALL, span])
        if self._source is not None:
            measured &= self._source[ALL, span] == 0
        methylated, counted = zeroed(self._methylated[ALL, span])
        depth = self._depth[ALL, span].astype(np.float32)
        on_array = measured & usable & (depth == 0)
        # An empty cell with enough reads was masked on purpose.
        depth *= usable & (measured | (counted & (depth < self._min_depth)))
        betas = betas.clip(0, 1)
        methylated = np.where(measured, betas * depth, methylated.clip(0, depth))
        panel = np.empty((0, len(cpgs)), np.float32) if problem.panel is None else problem.panel.betas[:, cpgs]
        return Stretch(
            cpgs=cpgs,
            core=slice(core.start - span.start, core.stop - span.start),
            margin=self._margin,
            coordinates=self._coordinates[span],
            methylated=methylated,
            depth=depth,
            shares=methylated / np.maximum(depth, 1) + betas * on_array,
            reads=depth + np.float32(ARRAY_READS) * on_array,
            panel=np.where(on_x | on_y, np.float32(np.nan), panel),  # Its donors may be of the other sex.
        )

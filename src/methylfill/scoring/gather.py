"""The one pass over the matrix, which takes all that the clocks need from it."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from methylfill.core import progress
from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import Floats, Grid, Ints, Mask, sample_blocks, spans
from methylfill.core.parallel import thread_map
from methylfill.scoring.layout import ClockProbes
from methylfill.scoring.model import Doubles

TILE = 1 << 16  # Cells summed at once: few enough for the processor's cache, and for single precision.


@dataclass(frozen=True, eq=False)
class Extract:
    dataset: Dataset  # The columns asked for, in memory, with a source layer.
    places: Ints  # Per probe of the layout, its column here, or -1.
    moments: Doubles  # samples × (count, sum, sum of squares) of the measured values of the whole array.
    background: Floats  # samples × the background probes that the matrix has; NaN where not measured.

    def at(self, grid: Grid, probes: Ints, absent: float) -> np.ndarray:
        """samples × these probes, of one of the dataset's grids."""
        places = self.places[probes]
        values = np.full((grid.shape[0], len(places)), absent, grid.dtype)
        values[:, places >= 0] = np.asarray(grid).take(places[places >= 0], axis=1)
        return values

    def measured(self, probes: Ints) -> Mask:
        return np.asarray(self.at(self.dataset.sources(), probes, Source.MISSING) == np.uint8(Source.MEASURED))


def gather(dataset: Dataset, layout: ClockProbes, columns: Ints, *, for_filling: bool) -> Extract:
    """`columns` is ascending, and holds those of the layout's probes."""
    samples = dataset.shape[0]
    background = layout.background[layout.background >= 0 if layout.wants("quantile") else slice(0)]
    whole = layout.wants("z-score")
    on_array = None if layout.on_array.all() or not whole else np.flatnonzero(layout.on_array)
    layers = {"error": dataset.error, "depth": dataset.depth} if for_filling else {}
    grids = {name: grid for name, grid in layers.items() if grid is not None}
    taken = {name: np.empty((samples, len(columns)), grid.dtype) for name, grid in grids.items()}
    betas, source = np.empty((samples, len(columns)), np.float32), np.empty((samples, len(columns)), np.uint8)
    moments, backgrounds = np.zeros((samples, 3)), np.empty((samples, len(background)), np.float32)

    # Before any filling the source layer says no more than the betas do, and on disk it is slow to unpack.
    stored = dataset.source if dataset.record.get("stages") or isinstance(dataset.source, np.ndarray) else None

    def read(block: slice) -> int:
        values = dataset.betas[block, :]
        sources = None if stored is None else stored[block, :]
        betas[block], backgrounds[block] = values.take(columns, axis=1), values.take(background, axis=1)
        if sources is None:
            source[block] = np.isnan(betas[block]) * np.uint8(Source.MISSING)
        else:
            source[block] = sources.take(columns, axis=1)
            backgrounds[block][sources.take(background, axis=1) != 0] = np.nan
        for row in range(len(values)) if whole else ():
            moments[block][row] = _moments(values[row], None if sources is None else sources[row], on_array)
        for name, grid in grids.items():
            taken[name][block] = grid[block, :].take(columns, axis=1)
        return len(values)

    with threadpool_limits(1), progress.step("Reading the clocks' CpGs", samples) as advance:
        for done in thread_map(read, sample_blocks(dataset.shape)) if len(columns) else ():
            advance(done)
    cpgs = dataset.cpgs[columns]
    part = Dataset(betas, dataset.samples, cpgs, source, taken.get("error"), taken.get("depth"), dataset.record)
    places = np.where(layout.columns >= 0, np.searchsorted(columns, layout.columns), -1)
    return Extract(part, places, moments, backgrounds)


def _moments(values: Floats, sources: np.ndarray | None, columns: Ints | None) -> Doubles:
    if columns is not None:
        values, sources = values[columns], None if sources is None else sources[columns]
    totals = np.zeros(3)
    for tile in spans(len(values), TILE):
        part = values[tile]
        measured = part == part if sources is None else sources[tile] == 0
        count = np.count_nonzero(measured)
        if count < len(part):
            part = (part.view(np.int32) * measured).view(np.float32)  # As integers, even NaN times 0 is 0.
        totals += count, part.sum(), part @ part
    return totals

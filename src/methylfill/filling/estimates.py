"""Put an imputer's estimates into a new dataset, and note in each cell where its value came from."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from methylfill.core import grid
from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import allocate, work_blocks
from methylfill.core.parallel import thread_map
from methylfill.core.reads import read_noise
from methylfill.core.spool import Piece, Spool
from methylfill.core.watermark import watermarked
from methylfill.filling.problem import Cells, Problem

ESTIMATE = np.dtype([("cell", np.uint32), ("value", np.float32), ("error", np.float32)])


class Estimates:
    """Cells arrive in any order, and wait here by block of samples: on disk once there are many."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.blocks = list(work_blocks(shape))
        self.has_errors = False
        self._width = shape[1]
        self._spool = Spool(grid.MEMORY_CELLS)
        self._extents: list[list[tuple[Piece, slice]]] = [[] for _ in self.blocks]

    def add(self, cells: Cells) -> None:
        height = self.blocks[0].stop
        block, row = np.divmod(cells.samples, height)
        packed = np.empty(len(row), ESTIMATE)
        packed["cell"] = row * self._width + cells.cpgs
        packed["value"] = cells.values
        packed["error"] = 0 if cells.errors is None else cells.errors
        self.has_errors |= cells.errors is not None
        if (np.diff(block) < 0).any():
            order = np.argsort(block, kind="stable")
            block, packed = block[order], packed[order]
        edges = np.searchsorted(block, np.arange(len(self.blocks) + 1))
        piece = self._spool.keep(packed)
        for number in np.flatnonzero(np.diff(edges)):
            self._extents[number].append((piece, slice(*edges[number : number + 2].tolist())))

    def drain(self) -> Iterable[tuple[slice, np.ndarray]]:
        with self._spool:
            for block in self.blocks:
                parts = [piece.read(rows) for piece, rows in self._extents.pop(0)]
                yield block, np.frombuffer(b"".join(part.data for part in parts), ESTIMATE)


def with_estimates(problem: Problem, estimates: Estimates, max_error: float | None) -> tuple[Dataset, dict[str, int]]:
    """The filled dataset, and how many cells now have each source.

    Of several estimates of a cell, the last stands. A measured, sequenced value has its read noise as its error.
    """
    before = problem.dataset
    betas, source = allocate(before.shape, np.float32), allocate(before.shape, np.uint8)
    error = allocate(before.shape, np.float32) if estimates.has_errors or before.depth is not None else before.error

    def apply(piece: tuple[slice, np.ndarray]) -> np.ndarray:
        block, found = piece
        values, sources = np.array(before.betas[block, :], order="C"), np.array(before.sources(block), order="C")
        flat_sources = sources.reshape(-1)
        open_cells = np.flatnonzero(flat_sources == np.uint8(Source.MISSING))
        kinds = problem.gaps.kinds(block).reshape(-1)
        # What each kind of open cell becomes unless an estimate arrives.
        default = np.arange(len(Source), dtype=np.uint8)
        default[Source.SPORADIC : Source.MISSING] = Source.MISSING
        default[list(problem.kinds)] = Source.NO_EVIDENCE
        flat_sources[open_cells] = default[kinds[open_cells]]

        cell = found["cell"].astype(np.intp)
        usable = (flat_sources[cell] == np.uint8(Source.NO_EVIDENCE)) & np.isfinite(found["value"])
        usable &= kinds[cell] != np.uint8(Source.NO_EVIDENCE)
        if not usable.all():
            cell, found = cell[usable], found[usable]
        # Values without an error bar stay exact: they are copies or means, which users can check.
        filled, outcome = found["value"].clip(0, 1), kinds[cell]
        filled = watermarked(filled) if estimates.has_errors else filled
        if max_error is not None:
            doubtful = found["error"] > max_error
            filled[doubtful], outcome[doubtful] = np.nan, Source.TOO_UNCERTAIN
        flat_sources[cell], values.reshape(-1)[cell] = outcome, filled
        betas[block, :], source[block, :] = values, sources
        if error is not None and error is not before.error:
            errors = np.zeros(values.shape, np.float32) if before.error is None else np.array(before.error[block, :])
            errors.reshape(-1)[cell] = found["error"] * np.isfinite(filled)
            if before.depth is not None:
                errors = np.where(sources == Source.MEASURED, read_noise(values, before.depth[block, :]), errors)
            error[block, :] = errors
        return np.array([np.count_nonzero(sources == np.uint8(code)) for code in Source])

    totals = np.sum(list(thread_map(apply, estimates.drain())), axis=0)
    counts = {code.name.lower(): int(total) for code, total in zip(Source, totals, strict=True)}
    return replace(before, betas=betas, source=source, error=error), counts


def with_denoised(filled: Dataset, estimates: Estimates) -> tuple[Dataset, int]:
    """A dataset from `with_estimates` with these measured cells replaced, and their number."""
    before = filled.betas, filled.error, filled.source
    after = [allocate(filled.shape, dtype) for dtype in (np.float32, np.float32, np.uint8)]

    def apply(piece: tuple[slice, np.ndarray]) -> int:
        block, found = piece
        changes = watermarked(found["value"].clip(0, 1)), found["error"], np.uint8(Source.DENOISED)
        for old, new, change in zip(before, after, changes, strict=True):
            assert old is not None
            values = np.array(old[block, :], order="C")
            values.reshape(-1)[found["cell"]] = change
            new[block, :] = values
        return len(found)

    count = sum(thread_map(apply, estimates.drain()))
    return replace(filled, betas=after[0], error=after[1], source=after[2]), count

"""A samples × CpGs array that lives in memory when it is small and in HDF5 when it is not."""

import os
import tempfile
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]

ALL = slice(None)
MEMORY_CELLS = 1 << 27
BLOCK_CELLS = 1 << 22
CHUNK_CELLS = 1 << 17


class Grid(Protocol):
    """What NumPy arrays and h5py datasets share. Index it with two slices, and never change what you read."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    def __getitem__(self, key: Any, /) -> Any: ...
    def __setitem__(self, key: Any, value: Any, /) -> None: ...


def chunk_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """Chunks that serve both ways of streaming: a few samples at all CpGs, and all samples at a few CpGs."""
    samples, cpgs = shape
    height = max(1, min(samples, 32, 2 * BLOCK_CELLS // max(cpgs, 1)))
    return height, max(1, min(cpgs, CHUNK_CELLS // height))


def spans(length: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def sample_blocks(shape: tuple[int, ...]) -> Iterator[slice]:
    """Slices of samples, for `grid[block, :]`."""
    height = chunk_shape(shape)[0]
    return spans(shape[0], height * max(1, BLOCK_CELLS // (height * max(shape[1], 1))))


def work_blocks(shape: tuple[int, ...]) -> Iterator[slice]:
    """Like `sample_blocks`, but smaller where no chunks on disk must be kept whole, so that threads share the work."""
    if shape[0] * shape[1] > MEMORY_CELLS:
        return sample_blocks(shape)
    return spans(shape[0], max(1, BLOCK_CELLS // 4 // max(shape[1], 1)))


def cpg_blocks(shape: tuple[int, ...]) -> Iterator[slice]:
    """Slices of CpGs, for `grid[:, block]`."""
    width = max(1, BLOCK_CELLS // max(shape[0], 1))
    chunk = chunk_shape(shape)[1]
    return spans(shape[1], width // chunk * chunk or width)


def allocate(shape: tuple[int, ...], dtype: DTypeLike, fill: float = 0) -> Grid:
    """A new grid. A large one lies in the temporary folder, unlinked, so that even a kill leaves nothing behind."""
    if shape[0] * shape[1] <= MEMORY_CELLS:
        return np.zeros(shape, dtype) if fill == 0 else np.full(shape, fill, dtype)
    import h5py

    with tempfile.NamedTemporaryFile(prefix="methylfill-") as scratch:
        # HDF5 can crash on a full disk, so the room is tried first.
        if hasattr(os, "posix_fallocate"):
            os.posix_fallocate(scratch.fileno(), 0, shape[0] * shape[1] * np.dtype(dtype).itemsize)
        file = h5py.File(scratch.name, "w", locking=False, rdcc_nbytes=0)
    grid: Grid = file.create_dataset("grid", shape, dtype, chunks=chunk_shape(shape), fillvalue=fill)
    return grid


def take(grid: Grid, samples: Ints | None = None, cpgs: Ints | None = None) -> Grid:
    """A new grid of these samples and CpGs, in this order, in one pass."""
    samples = np.arange(grid.shape[0]) if samples is None else samples
    taken = allocate((len(samples), grid.shape[1] if cpgs is None else len(cpgs)), grid.dtype)
    for block in sample_blocks(grid.shape):
        rows = np.flatnonzero((samples >= block.start) & (samples < block.stop))
        if len(rows):
            values = grid[block, :]
            values = values if cpgs is None else values.take(cpgs, axis=1)
            taken[rows, :] = values[samples[rows] - block.start]
    return taken

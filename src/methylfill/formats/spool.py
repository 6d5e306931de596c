"""Hold the parts of a grid until its size is known: in memory at first, then in the temporary folder."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core import grid
from methylfill.core.grid import ALL, Floats, Grid, allocate, sample_blocks
from methylfill.core.limits import check_size
from methylfill.core.parallel import thread_each


@dataclass
class Piece:
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    values: NDArray[Any] | None = None
    file: IO[bytes] | None = None
    offset: int = 0

    def read(self, rows: slice = ALL) -> NDArray[Any]:
        if self.values is not None:
            return self.values[rows]
        assert self.file is not None
        start, stop, _ = rows.indices(self.shape[0])
        values = np.empty((stop - start, *self.shape[1:]), self.dtype)
        self.file.seek(self.offset + start * values.strides[0])
        self.file.readinto(values.data)  # type: ignore[attr-defined]
        return values


class Spool:
    def __init__(self, memory_bytes: int) -> None:
        self._room = memory_bytes
        self._file: IO[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()

    def keep(self, values: NDArray[Any]) -> Piece:
        self._room -= values.nbytes
        if self._room >= 0 or not values.size:
            return Piece(values.shape, values.dtype, values)
        self._file = self._file or tempfile.TemporaryFile(prefix="methylfill-")  # noqa: SIM115
        offset = self._file.seek(0, 2)
        self._file.write(np.ascontiguousarray(values).data)
        return Piece(values.shape, values.dtype, None, self._file, offset)


def join_cpgs(label: str, samples: int, parts: Iterable[Floats]) -> Grid:
    """One grid from parts that each have every sample, at the next few CpGs."""
    with Spool(4 * grid.MEMORY_CELLS) as spool:
        pieces, width = [], 0
        for part in parts:
            pieces.append((slice(width, width + part.shape[1]), spool.keep(part)))
            width += part.shape[1]
            check_size(label, samples, width)
        joined = allocate((samples, width), np.float32)
        if isinstance(joined, np.ndarray):
            # Each piece is freed once it is copied.
            read = ((span, piece.read()) for span, piece in (pieces.pop() for _ in range(len(pieces))))
            thread_each(lambda placed: np.copyto(joined[:, placed[0]], placed[1]), read)
            return joined
        for block in sample_blocks(joined.shape):
            joined[block, :] = np.concatenate([piece.read(block) for _, piece in pieces], axis=1)
        return joined


def join_samples(label: str, cpgs: int, parts: Iterable[Floats]) -> Grid:
    """One grid from parts that each have the next few samples, at every CpG."""
    with Spool(2 * grid.MEMORY_CELLS) as spool:
        pieces, height = [], 0
        for part in parts:
            pieces.append((slice(height, height + len(part)), spool.keep(part)))
            height += len(part)
            check_size(label, height, cpgs)
        joined = allocate((height, cpgs), np.float32)
        for span, piece in pieces:
            joined[span, :] = piece.read()
        return joined

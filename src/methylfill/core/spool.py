"""Arrays that wait for their turn: in memory at first, then in the temporary folder."""

import tempfile
import threading
import weakref
from dataclasses import dataclass
from typing import IO, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core.grid import ALL


@dataclass
class Piece:
    """One array in a spool."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    values: NDArray[Any] | None = None
    file: IO[bytes] | None = None
    offset: int = 0
    lock: ClassVar = threading.Lock()  # Pieces share a file, and threads may read them.

    def read(self, rows: slice = ALL) -> NDArray[Any]:
        if self.values is not None:
            return self.values[rows]
        assert self.file is not None
        start, stop, _ = rows.indices(self.shape[0])
        values = np.empty((stop - start, *self.shape[1:]), self.dtype)
        with self.lock:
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
        if self._file is None:
            self._file = tempfile.TemporaryFile(prefix="methylfill-")  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        offset = self._file.seek(0, 2)
        self._file.write(np.ascontiguousarray(values).data)
        return Piece(values.shape, values.dtype, None, self._file, offset)

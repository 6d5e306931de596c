"""Check an h5ad before HDF5 opens it: HDF5 reads damaged values as they are, and can loop for ever on damaged names.

Our files end in a seal with the checksum of all that comes before it. HDF5 ignores the seal when it reads a file, and
cuts it off when it changes one.
"""

import mmap
import os
import struct
from pathlib import Path

from isal.isal_zlib import crc32

from methylfill.core.grid import spans
from methylfill.core.parallel import thread_map

SEAL = struct.Struct("<12sI")
SEAL_MARK = b"methylfill\r\n"
PIECE_BYTES = 1 << 22

# From the HDF5 File Format Specification, for offsets of 8 bytes.
END_ADDRESS = struct.Struct("<8xB31xQ")  # The superblock's version, and in version 0 the file's size.
HEAP_MARK = b"GCOL\x01\0\0\0"
HEAP_ENTRY = struct.Struct("<H6xQ")  # An object's index and size. A heap's own size stands in the same place.


class DamagedError(ValueError):
    pass


def _checksum(path: Path, size: int) -> int:
    """The CRC-32 of the CRC-32s of the pieces, so that threads share the work."""
    with path.open("rb", buffering=0) as file:

        def of_piece(piece: slice) -> bytes:
            return crc32(os.pread(file.fileno(), piece.stop - piece.start, piece.start)).to_bytes(4, "little")

        return int(crc32(b"".join(thread_map(of_piece, spans(size, PIECE_BYTES)))))


def seal(path: Path) -> None:
    checksum = _checksum(path, path.stat().st_size)
    with path.open("ab") as file:
        file.write(SEAL.pack(SEAL_MARK, checksum))


def has_seal(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - SEAL.size))
        return file.read().startswith(SEAL_MARK)


def verify(path: Path) -> bool:
    """Whether the file is just as we wrote it. One with no seal is only checked for what would hang HDF5."""
    size = path.stat().st_size - SEAL.size
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if has_seal(path):
            if SEAL.unpack(content[size:])[1] != _checksum(path, size):
                raise DamagedError("its checksum does not match")
            return True
        if size > END_ADDRESS.size and END_ADDRESS.unpack_from(content) == (0, size):
            raise DamagedError("its checksum was overwritten")
        start = 0
        while (start := content.find(HEAP_MARK, start)) >= 0:
            length = HEAP_ENTRY.unpack(content[start : start + HEAP_ENTRY.size].ljust(HEAP_ENTRY.size))[1]
            _check_heap(content[start : start + length])
            start += len(HEAP_MARK)
    return False


def _check_heap(heap: bytes) -> None:
    """Text is stored in heaps. HDF5 steps from object to object by their sizes, and never gets past free space of 0."""
    place = HEAP_ENTRY.size if bytes(HEAP_ENTRY.size) in heap else len(heap)
    while place + HEAP_ENTRY.size <= len(heap):
        index, size = HEAP_ENTRY.unpack_from(heap, place)
        if not index and not size:
            raise DamagedError("some of its names are zeroed")
        place += HEAP_ENTRY.size + -(-size // 8) * 8 if index else size

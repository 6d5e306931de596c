"""One IDAT file: the mean intensity of one colour at each bead address.

The layout, little-endian: `IDAT`, the version (8 bytes), the number of fields (4), and for each field its code (2) and
its offset (8). Smith et al. 2013, F1000Research 2:264.
"""

import struct
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from methylfill.text.input_file import InputFile

type Addresses = NDArray[np.int32]
type Intensities = NDArray[np.uint16]

MAGIC, VERSION = b"IDAT", 3
COUNT, ADDRESSES, DEVIATIONS, MEANS, BEADS, RUN_INFO, BARCODE, POSITION = 1000, 102, 103, 104, 107, 300, 402, 404
BYTES_PER_ADDRESS = {ADDRESSES: 4, DEVIATIONS: 2, MEANS: 2, BEADS: 1}
TEXT_FIELDS = range(401, 411)
LARGEST_FILE = 128 << 20  # EPICv2's have 14 MB.
DAMAGED = "this IDAT file is cut off or damaged. Download or copy it again."


@dataclass(frozen=True, eq=False)
class Idat:
    addresses: Addresses
    means: Intensities
    array: tuple[bytes, bytes]  # The slide's barcode and the position on it. Empty once a file is de-identified.


def _offsets(data: bytes) -> dict[int, int]:
    (fields,) = struct.unpack_from("<I", data, 12)
    if fields > 256:
        raise ValueError
    return dict(struct.unpack_from("<HQ", data, 16 + 10 * field) for field in range(fields))


def _text(data: bytes, at: int) -> tuple[bytes, int]:
    """A string after its length, which has seven bits to a byte; and where it ends."""
    length = 0
    for shift in range(0, 28, 7):
        length, at = length | (data[at] & 127) << shift, at + 1
        if data[at - 1] < 128:
            break
    if at + length > len(data):
        raise ValueError
    return data[at : at + length], at + length


def _parse(data: bytes) -> Idat:
    offsets = _offsets(data)
    (count,) = struct.unpack_from("<I", data, offsets[COUNT])
    starts = sorted({*offsets.values(), len(data)})
    room = dict(zip(starts, np.diff(starts).tolist(), strict=False))
    # Each field must end where the next starts at the latest, so a wrong count or offset cannot pass.
    sizes = [(offsets[field], count * size) for field, size in BYTES_PER_ADDRESS.items() if field in offsets]
    if not count or starts[-1] > len(data) or any(not 0 <= room[start] - size < 16 for start, size in sizes):
        raise ValueError
    texts = {field: _text(data, offsets[field])[0] for field in TEXT_FIELDS if field in offsets}
    if RUN_INFO in offsets:  # The scanner's log comes last, and so shows a file that lacks only its end.
        (entries,), at = struct.unpack_from("<I", data, offsets[RUN_INFO]), offsets[RUN_INFO] + 4
        for _ in range(5 * min(entries, 1000)):
            _, at = _text(data, at)
    return Idat(
        np.frombuffer(data, "<i4", count, offsets[ADDRESSES]).copy(),
        np.frombuffer(data, "<u2", count, offsets[MEANS]).copy(),
        (texts.get(BARCODE, b""), texts.get(POSITION, b"")),
    )


def read_idat(file: InputFile) -> Idat:
    data = file.read_bytes(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise file.error(f"this IDAT file is larger than {LARGEST_FILE >> 20} MiB, so it is of no methylation array.")
    if not data.startswith(MAGIC):
        raise file.error(f"{'this is no IDAT file' if data else 'the file is empty'}. Download or copy it again.")
    version = int.from_bytes(data[4:12], "little")
    if version & 0xFFFFFFFF == 1:
        raise file.error(
            "this is an encrypted IDAT file, as of an expression array. Give those of a methylation array."
        )
    if version == VERSION:
        with suppress(struct.error, ValueError, LookupError, OverflowError):
            return _parse(data)
    raise file.error(DAMAGED)


def count_addresses(file: InputFile) -> int:
    """From the first bytes alone, where scanners put it."""
    with suppress(struct.error, ValueError, LookupError, OverflowError):
        return int(struct.unpack_from("<I", file.magic, _offsets(file.magic)[COUNT])[0])
    return len(read_idat(file).addresses)

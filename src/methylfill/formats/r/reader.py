"""R files as a format. rdata loads pandas and xarray, so only an R file's reading imports it."""

from collections.abc import Sequence

from methylfill.core.dataset import Dataset
from methylfill.formats.containers import R_FILES
from methylfill.formats.reader import DataFile, Reader, Reading


def _read(files: Sequence[DataFile], reading: Reading) -> list[Dataset]:
    from methylfill.formats.r.contents import read_r_file

    return [read_r_file(file, reading) for file in files]


def _holds_values(file: DataFile) -> bool:
    from methylfill.formats.r.contents import holds_values

    return holds_values(file)


R_DATA = Reader(lambda file, _: file.magic.startswith(R_FILES), _read, _holds_values)

"""A tar archive, such as GEO's `_RAW.tar`, as a folder."""

import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.text.input_file import InputFile


def is_archive(file: InputFile) -> bool:
    return file.magic[257:262] == b"ustar"


def _unpack(file: InputFile, folder: Path) -> None:
    try:
        with tarfile.open(file.path) as archive:
            archive.extractall(folder, (member for member in archive if member.isfile()), filter="data")
            # tarfile takes a cut between two members for the end, which would lose the samples after it.
            assert archive.fileobj is not None
            archive.fileobj.seek(archive.offset)
            if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError("it has no end mark")
    except (tarfile.TarError, EOFError) as fault:
        raise file.error(f"this archive is cut off or damaged ({fault}). Download or copy it again.") from fault


@contextmanager
def unpacked(file: InputFile) -> Iterator[Path]:
    """A temporary folder of the archive's regular files. Messages about those name the archive in its place."""
    with tempfile.TemporaryDirectory(prefix="methylfill-") as folder:
        _unpack(file, Path(folder))
        try:
            yield Path(folder)
        except MethylfillError as fault:
            fault.args = (str(fault).replace(folder, file.label),)
            raise

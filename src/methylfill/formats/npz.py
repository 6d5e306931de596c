"""Our files of plain arrays, in NumPy's .npz. Opening one runs no code."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import ArrayLike, NDArray

from methylfill.core.errors import MethylfillError

type Arrays = Mapping[str, NDArray[Any]]


class NpzWriter:
    """Arrays are written as they come, so only one need be in memory."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def __len__(self) -> int:
        return len(self._archive.filelist)

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        with self._archive.open(f"{name}.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array(member, np.asarray(values), allow_pickle=False)


@dataclass(frozen=True)
class NpzFormat:
    """The arrays `format` and `version` say which kind of file it is."""

    name: str
    version: int | str
    noun: str  # What messages call such a file, in short,
    title: str  # and in full.
    remedy: str
    largest_bytes: int | None = None

    @contextmanager
    def create(self, file: Path | IO[bytes]) -> Iterator[NpzWriter]:
        """Writes straight to the file; callers make it atomic."""
        with ZipFile(file, "w") as archive:
            arrays = NpzWriter(archive)
            arrays["format"], arrays["version"] = self.name, self.version
            yield arrays

    @contextmanager
    def open(self, file: Path | IO[bytes], label: str | None = None) -> Iterator[Arrays]:
        """Each array is read when it is asked for. One that is absent or damaged gives a message too."""
        label = label or str(file)
        try:
            with NpzFile(file, allow_pickle=False) as arrays:  # type: ignore[arg-type]
                assert arrays.zip is not None
                size = sum(member.file_size for member in arrays.zip.infolist())
                if self.largest_bytes and size > self.largest_bytes:
                    raise ValueError(f"it holds more than {self.largest_bytes >> 30} GB")
                self._check(label, arrays)
                yield arrays
        except (OSError, ValueError, LookupError, TypeError, EOFError, MemoryError, BadZipFile) as fault:
            cause = getattr(fault, "strerror", None) or fault
            raise MethylfillError(f"{label}: cannot be read as {self.noun}: {cause}. {self.remedy}") from fault

    def _check(self, label: str, arrays: Arrays) -> None:
        if str(arrays.get("format", "")) != self.name:
            raise ValueError(f"it is not {self.title}")
        if (version := str(arrays.get("version", "unknown"))) != str(self.version):
            raise MethylfillError(
                f"{label}: it has format version {version}, and this methylfill reads version {self.version}. "
                "Use the version of methylfill that wrote it, or make the file again."
            )


def json_array(value: Any) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def json_value(array: NDArray[np.uint8]) -> Any:
    return json.loads(array.tobytes())

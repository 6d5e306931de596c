"""The file of --save-model: NumPy's .npz, with plain arrays only, so that opening one runs no code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from methylfill.core.errors import MethylfillError
from methylfill.formats.writing.atomic import atomic_file

FORMAT = "methylfill-morel-dnn"
VERSION = 1
LARGEST_BYTES = 1 << 31


def write_model(arrays: Mapping[str, NDArray[Any]], path: Path) -> None:
    with atomic_file(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, format=FORMAT, version=VERSION, **arrays)


def read_model(path: Path) -> dict[str, NDArray[Any]]:
    remedy = "Give --model a file that --save-model wrote."
    try:
        with ZipFile(path) as members:
            if sum(member.file_size for member in members.infolist()) > LARGEST_BYTES:
                raise ValueError("it holds more than 2 GB")
        with np.load(path, allow_pickle=False) as archive:
            arrays = {name: np.asarray(archive[name]) for name in archive.files}
    except (OSError, ValueError, EOFError, MemoryError, BadZipFile) as fault:
        cause = getattr(fault, "strerror", None) or fault
        raise MethylfillError(f"{path}: cannot be read as a model: {cause}. {remedy}") from fault
    if str(arrays.pop("format", "")) != FORMAT:
        raise MethylfillError(f"{path}: this is not a morel-dnn model. {remedy}")
    if (version := str(arrays.pop("version", "unknown"))) != str(VERSION):
        raise MethylfillError(
            f"{path}: the model has format version {version}, and this methylfill reads version {VERSION}. "
            "Upgrade methylfill, or train the model again."
        )
    return arrays

"""The file of --save-model."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from methylfill.formats.npz import Arrays, NpzFormat
from methylfill.formats.writing.atomic import atomic_file

FORMAT = "methylfill-morel-dnn"
MODEL = NpzFormat(FORMAT, 1, "a model", "a morel-dnn model", "Give --model a file that --save-model wrote.", 1 << 31)


def write_model(arrays: Arrays, path: Path) -> None:
    with atomic_file(path) as partial, MODEL.create(partial) as stored:
        for name, values in arrays.items():
            stored[name] = values


def read_model(path: Path) -> dict[str, NDArray[Any]]:
    with MODEL.open(path) as stored:
        return {name: np.asarray(stored[name]) for name in stored if name not in ("format", "version")}

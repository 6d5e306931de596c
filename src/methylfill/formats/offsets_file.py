"""The file of --save-offsets. A result holds its offsets in the same form."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.offsets import TREND_LEVELS, Offsets
from methylfill.formats.npz import Arrays, NpzFormat, json_array, json_value
from methylfill.formats.writing.atomic import atomic_file

REMEDY = "Give --offsets a file that --save-offsets wrote."
OFFSETS = NpzFormat("methylfill-offsets", 1, "offsets", "a file of offsets", REMEDY, 1 << 32)
ARRAYS = ("trend", "specific", "errors", "loadings")


def _write(offsets: Sequence[Offsets], file: Path | IO[bytes]) -> None:
    with OFFSETS.create(file) as stored:
        described = [{"platform": each.platform, "baseline": each.baseline, "pairs": each.pairs} for each in offsets]
        stored["platforms"] = json_array(described)
        for number, each in enumerate(offsets):
            stored[f"{number}/probes"] = json_array(each.probes.to_list())
            for name in ARRAYS:
                stored[f"{number}/{name}"] = getattr(each, name)


def _read_one(stored: Arrays, number: int, described: dict[str, Any]) -> Offsets:
    probes = pl.Series("probe_id", json_value(stored[f"{number}/probes"]), pl.String)
    trend, specific, errors, loadings = arrays = [stored[f"{number}/{name}"].astype(np.float32) for name in ARRAYS]
    fit = trend.shape == TREND_LEVELS.shape and specific.shape == errors.shape == loadings.shape[1:] == probes.shape
    if not fit or not all(np.isfinite(values).all() for values in arrays):
        raise ValueError("its arrays are damaged")
    platform, baseline, pairs = str(described["platform"]), str(described["baseline"]), int(described["pairs"])
    return Offsets(platform, baseline, pairs, probes, trend, specific, errors, loadings)


def read_offsets(file: Path | IO[bytes], label: str | None = None) -> tuple[Offsets, ...]:
    with OFFSETS.open(file, label) as stored:
        return tuple(_read_one(stored, *each) for each in enumerate(json_value(stored["platforms"])))


def write_offsets(offsets: Sequence[Offsets], path: Path) -> None:
    with atomic_file(path) as partial:
        _write(offsets, partial)


def offsets_as_bytes(offsets: Sequence[Offsets]) -> NDArray[np.uint8]:
    _write(offsets, buffer := io.BytesIO())
    return np.frombuffer(buffer.getvalue(), np.uint8)


def offsets_from_bytes(stored: Any, label: str) -> tuple[Offsets, ...]:
    return () if stored is None else read_offsets(io.BytesIO(stored[()].tobytes()), label)

"""The file offsets.npz. A result holds its offsets in the same form."""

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

REMEDY = "Give --offsets the qc/offsets.npz of a run with bridge samples."
OFFSETS = NpzFormat("methylfill-offsets", 1, "offsets", "a file of offsets", REMEDY, 1 << 32)
FACTS = {"platform": str, "baseline": str, "pairs": int, "kind": str | None, "suffixed": bool}
PROBE_LISTS = ("probes", "lacking", "extra")
ARRAYS = ("trend", "specific", "errors", "loadings")


def _write(offsets: Sequence[Offsets], file: Path | IO[bytes]) -> None:
    with OFFSETS.create(file) as stored:
        stored["platforms"] = json_array([{name: getattr(each, name) for name in FACTS} for each in offsets])
        for number, each in enumerate(offsets):
            for name in PROBE_LISTS:
                stored[f"{number}/{name}"] = json_array(getattr(each, name).to_list())
            for name in ARRAYS:
                stored[f"{number}/{name}"] = getattr(each, name)


def _read_one(stored: Arrays, number: int, facts: dict[str, Any]) -> Offsets:
    lists = {name: pl.Series("probe_id", json_value(stored[f"{number}/{name}"]), pl.String) for name in PROBE_LISTS}
    arrays = {name: stored[f"{number}/{name}"].astype(np.float32) for name in ARRAYS}
    shapes = {lists["probes"].shape, arrays["specific"].shape, arrays["errors"].shape, arrays["loadings"].shape[1:]}
    whole = len(shapes) == 1 and arrays["trend"].shape == TREND_LEVELS.shape
    whole &= all(np.isfinite(values).all() for values in arrays.values())
    if not whole or not all(isinstance(facts[name], kind) for name, kind in FACTS.items()):
        raise ValueError("it is damaged")
    fields: dict[str, Any] = {**facts, **lists, **arrays}
    return Offsets(**fields)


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

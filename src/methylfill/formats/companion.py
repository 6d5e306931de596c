"""The companion of a filled table, which holds the other layers: where each value came from, its error and reads."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from isal import isal_zlib

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, allocate, sample_blocks
from methylfill.core.parallel import thread_map
from methylfill.core.probes import layers_of
from methylfill.core.record import BridgeRecord
from methylfill.formats.npz import NpzFormat, json_array, json_value
from methylfill.formats.offsets_file import offsets_as_bytes, offsets_from_bytes

REMEDY = "Give the run's .h5ad instead of the table."
MARKS = NpzFormat("methylfill-marks", 1, "the marks of a filled table", "such a file", REMEDY)
KEPT_COLUMNS = ("sample_id", "platform")  # The rest of the sheet is not for whoever gets the table.
KEPT_RECORDS = ("stages", "cells", "denoised", "min_depth", "genome")


def _checksum(betas: Floats) -> int:
    return int(isal_zlib.crc32(np.ascontiguousarray(np.fmax(betas, -np.inf) + np.float32(0))))


def _ids_checksum(dataset: Dataset) -> int:
    return int(isal_zlib.crc32(dataset.cpgs["probe_id"].str.join("\n").cast(pl.Binary).item()))


def write_companion(dataset: Dataset, path: Path) -> None:
    """Writes straight to `path`; callers make it atomic."""
    layers = {name: layer for name, layer in layers_of(dataset).items() if name != "betas"}

    def encode(block: slice) -> tuple[list[int], dict[str, bytes]]:
        packed = {name: isal_zlib.compress(np.ascontiguousarray(layer[block, :]), 1) for name, layer in layers.items()}
        return [block.start, block.stop, _checksum(dataset.betas[block, :])], packed

    with MARKS.create(path) as stored:
        blocks: list[list[int]] = []
        for block, packed in thread_map(encode, sample_blocks(dataset.shape)):
            for name, values in packed.items():
                stored[f"{len(blocks)}/{name}"] = np.frombuffer(values, np.uint8)
            blocks.append(block)
        record = {key: value for key, value in dataset.record.items() if key in KEPT_RECORDS}
        if dataset.offsets:
            stored["offsets"] = offsets_as_bytes(dataset.offsets)
            saved = dataset.record["bridge"]["saved"] if "bridge" in dataset.record else None
            record["bridge"] = BridgeRecord(shifts=[], identities=[], saved=saved)
        kept = [column for column in dataset.samples if column.name in KEPT_COLUMNS]
        contents = {
            "blocks": blocks,
            "layers": {name: layer.dtype.str for name, layer in layers.items()},
            "ids": _ids_checksum(dataset),
            "samples": {column.name: column.cast(pl.String).to_list() for column in kept},
            "record": record,
        }
        stored["contents"] = json_array(contents)


def read_companion(path: Path, table: Dataset) -> Dataset | None:
    """The table with its marks; None if it is no longer the one that they were written for."""
    with MARKS.open(path) as stored:
        contents = json_value(stored["contents"])
        samples = pl.DataFrame(contents["samples"], dict.fromkeys(contents["samples"], pl.String))
        if not samples["sample_id"].equals(table.samples["sample_id"]) or contents["ids"] != _ids_checksum(table):
            return None
        layers: dict[str, Any] = {name: allocate(table.shape, dtype) for name, dtype in contents["layers"].items()}
        for number, (start, stop, checksum) in enumerate(contents["blocks"]):
            if _checksum(table.betas[start:stop, :]) != checksum:
                return None
            for name, layer in layers.items():
                values = np.frombuffer(isal_zlib.decompress(stored[f"{number}/{name}"]), layer.dtype)
                layer[start:stop, :] = values.reshape(stop - start, -1)
        offsets = offsets_from_bytes(stored.get("offsets"), str(path))
        return replace(table, samples=samples, record=table.record | contents["record"], offsets=offsets, **layers)

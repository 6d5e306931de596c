"""The companion of a filled table, which says where each of its values came from."""

from pathlib import Path

import numpy as np
import polars as pl
from isal import isal_zlib

from methylfill.core.dataset import Dataset, is_estimated
from methylfill.core.grid import Floats, allocate, sample_blocks
from methylfill.core.parallel import thread_map
from methylfill.formats.npz import NpzFormat, json_array, json_value

REMEDY = "Give the run's .h5ad instead of the table."
MARKS = NpzFormat("methylfill-marks", 1, "the marks of a filled table", "such a file", REMEDY)
KEPT_COLUMNS = ("sample_id", "platform", "pair")  # The rest of the sheet is not for whoever gets the table.
KEPT_RECORDS = ("stages", "cells", "denoised")


def _checksum(betas: Floats) -> int:
    return int(isal_zlib.crc32(np.ascontiguousarray(np.fmax(betas, -np.inf) + np.float32(0))))


def _ids_checksum(dataset: Dataset) -> int:
    return int(isal_zlib.crc32(dataset.cpgs["probe_id"].str.join("\n").cast(pl.Binary).item()))


def write_companion(dataset: Dataset, path: Path) -> None:
    """Writes straight to `path`; callers make it atomic."""

    def encode(block: slice) -> tuple[list[int], bytes, Floats | None]:
        sources = np.ascontiguousarray(dataset.sources(block))
        errors = None if dataset.error is None else dataset.error[block, :][is_estimated(sources)]
        return [block.start, block.stop, _checksum(dataset.betas[block, :])], isal_zlib.compress(sources, 1), errors

    with MARKS.create(path) as stored:
        blocks = []
        for block, sources, errors in thread_map(encode, sample_blocks(dataset.shape)):
            stored[f"{len(blocks)}/source"] = np.frombuffer(sources, np.uint8)
            if errors is not None:
                stored[f"{len(blocks)}/error"] = errors
            blocks.append(block)
        samples = {
            column.name: column.cast(pl.String).to_list() for column in dataset.samples if column.name in KEPT_COLUMNS
        }
        record = {key: value for key, value in dataset.record.items() if key in KEPT_RECORDS}
        contents = {"blocks": blocks, "ids": _ids_checksum(dataset), "samples": samples, "record": record}
        stored["contents"] = json_array(contents)


def read_companion(path: Path, table: Dataset) -> Dataset | None:
    """The table with its marks; None if it is no longer the one that they were written for."""
    with MARKS.open(path) as stored:
        contents = json_value(stored["contents"])
        samples = pl.DataFrame(contents["samples"], dict.fromkeys(contents["samples"], pl.String))
        if not samples["sample_id"].equals(table.samples["sample_id"]) or contents["ids"] != _ids_checksum(table):
            return None
        source = allocate(table.shape, np.uint8)
        error = allocate(table.shape, np.float32) if "0/error" in stored else None
        for number, (start, stop, checksum) in enumerate(contents["blocks"]):
            if _checksum(table.betas[start:stop, :]) != checksum:
                return None
            sources = np.frombuffer(isal_zlib.decompress(stored[f"{number}/source"]), np.uint8).reshape(
                stop - start, -1
            )
            source[start:stop, :] = sources
            if error is not None:
                errors = np.zeros(sources.shape, np.float32)
                errors[is_estimated(sources)] = stored[f"{number}/error"]
                error[start:stop, :] = errors
    return Dataset(table.betas, samples, table.cpgs, source, error, record=table.record | contents["record"])

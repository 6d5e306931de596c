"""Stream the samples of aligned datasets into one matrix."""

from typing import Any, cast

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import Grid, allocate, sample_blocks
from methylfill.core.probes import layers_of
from methylfill.core.record import Notice, Record
from methylfill.formats.writing.layers import multipliers_of, with_multipliers
from methylfill.merging.align import Alignment

# Each layer's type, and its value where a sample has no such CpG.
LAYERS: dict[str, tuple[Any, float]] = {
    "betas": (np.float32, np.nan),
    "source": (np.uint8, Source.MISSING),
    "error": (np.float32, 0),
    "depth": (np.uint16, 0),
    "methylated": (np.float32, np.nan),
}


def stack(alignment: Alignment, samples: pl.DataFrame) -> Dataset:
    present = {name for part in alignment.parts for name in layers_of(part)}
    layers: dict[str, Any] = {name: _stack_layer(alignment, name, samples.height) for name in LAYERS if name in present}
    dataset = Dataset(samples=samples, cpgs=alignment.cpgs, record=_merged_record(alignment), **layers)
    dataset = with_multipliers(dataset, np.concatenate([multipliers_of(part) for part in alignment.parts]))
    if alignment.joined is None:
        return dataset
    if alignment.joined == 0:
        message = "No sequenced site sits on an array probe, so the two share no CpG. Check --genome."
        return dataset.with_notice("joined", message)
    message = (
        f"Sequenced sites were joined to {alignment.joined:,} array probes by position, on {dataset.record['genome']}."
    )
    return dataset.with_notice("joined", message, "info")


def _stack_layer(alignment: Alignment, name: str, height: int) -> Grid:
    shape = height, alignment.cpgs.height
    dtype, absent = LAYERS[name]
    stacked = allocate(shape, dtype)
    starts = np.cumsum([0, *(part.shape[0] for part in alignment.parts)])
    for block in sample_blocks(shape):
        values = np.full((block.stop - block.start, shape[1]), absent, dtype)
        for part, columns, start in zip(alignment.parts, alignment.columns, starts.tolist(), strict=False):
            rows = slice(max(block.start - start, 0), min(block.stop - start, part.shape[0]))
            layer = getattr(part, name)
            if rows.start < rows.stop and (layer is not None or name == "source"):
                kept = slice(None) if columns.min() >= 0 else columns >= 0
                targets = columns[kept]
                read = part.sources(rows) if name == "source" else layer[rows, :]
                for into, row in zip(values[start + rows.start - block.start :], read, strict=False):
                    into[targets] = row[kept]
        stacked[block, :] = values
    return stacked


def _merged_record(alignment: Alignment) -> Record:
    """Lists are joined. Of anything else, the first part that has it speaks for all."""
    merged: dict[str, Any] = {}
    for part in alignment.parts:
        for key, value in part.record.items():
            if isinstance(value, list):
                merged[key] = merged.get(key, []) + value
            elif key == "stages":
                merged[key] = value | merged.get(key, {})
            elif key != "cells":  # Those counts were of another matrix.
                merged.setdefault(key, value)
    notices: dict[str, Notice] = {}
    for notice in merged.get("notices", []):
        code = notice["code"]
        if notices.setdefault(code, notice)["message"] != notice["message"]:
            code = f"{code}-{len(notices)}"
            notices[code] = notice | {"code": code}
    return cast(Record, merged) | alignment.record | {"notices": list(notices.values())}

"""One layer of a dataset as a stream of tables, each with a row per CpG and a column per sample."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Floats, cpg_blocks
from methylfill.formats.options import ExportOptions

SOURCE_NAMES = pl.Series([source.name.lower() for source in Source])


def _errors(dataset: Dataset, block: slice) -> Floats:
    """0 for a measured cell; NaN for an empty one, and for one filled by a method that gives no error."""
    assert dataset.error is not None
    errors, sources = dataset.error[:, block], dataset.sources(cpgs=block)
    known = np.isin(sources, GAP_KINDS) & (errors > 0)
    return np.select([sources == Source.MEASURED, known], [np.float32(0), errors], np.float32(np.nan))


def _bounds(dataset: Dataset, block: slice, sign: int) -> Floats:
    multipliers = np.full(len(Source), np.nan, np.float32)
    for kind in GAP_KINDS:
        if stage := dataset.record.get("stages", {}).get(kind.name.lower()):
            multipliers[kind] = sign * stage.get("interval_multiplier", np.nan)
    betas, sources = dataset.betas[:, block], dataset.sources(cpgs=block)
    bounds = (betas + multipliers[sources] * _errors(dataset, block)).clip(0, 1)
    return np.asarray(np.where(sources == Source.MEASURED, betas, bounds))


def _reader(dataset: Dataset, layer: str) -> Callable[[slice], NDArray[Any]]:
    ExportOptions(layer=layer)
    if layer == "betas":
        return lambda block: np.asarray(dataset.betas[:, block])
    if layer == "source":
        return lambda block: dataset.sources(cpgs=block)
    if dataset.error is None:
        raise MethylfillError(
            f"--layer {layer} needs error bars, and the input has none. Give the .h5ad of a run in which the method "
            "boost filled gaps."
        )
    if layer == "error":
        return lambda block: _errors(dataset, block)
    return lambda block: _bounds(dataset, block, -1 if layer == "lower" else 1)


def layer_frames(dataset: Dataset, layer: str) -> Iterator[pl.DataFrame]:
    """Columns are numbered, not named: Polars would read some sample names as patterns."""
    read = _reader(dataset, layer)
    for block in cpg_blocks(dataset.shape):
        columns = [pl.Series(str(number), row, nan_to_null=True) for number, row in enumerate(read(block))]
        if layer == "source":
            columns = [SOURCE_NAMES.gather(codes).alias(codes.name) for codes in columns]
        yield pl.DataFrame([dataset.cpgs["probe_id"][block], *columns])

"""One layer of a dataset as a stream of tables, each with a row per CpG and a column per sample."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.dataset import GAP_KINDS, Dataset, Source, is_estimated
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Floats, cpg_blocks
from methylfill.core.harmonised import harmonised
from methylfill.core.intervals import NORMAL_MULTIPLIER, beta_interval
from methylfill.core.numerics import Doubles, m_values
from methylfill.core.reads import as_sequenced, read_noise
from methylfill.formats.options import ExportOptions

SOURCE_NAMES = pl.Series([source.name.lower() for source in Source])
WITH_FILLED_VALUES = ("betas", "harmonised", "lower", "upper")

# How a table says that it is filled: in a container's metadata, and in text by padding a few numbers with zeros.
FILLED_KEY = "methylfill_filled"
SIGNED_DECIMALS, SIGNED_ZEROS, SIGNED_ROWS = 31, 17, 16


def holds_filled_values(dataset: Dataset, layer: str) -> bool:
    if layer not in WITH_FILLED_VALUES or dataset.source is None:
        return False
    return any(is_estimated(dataset.source[:, block]).any() for block in cpg_blocks(dataset.shape))


def multipliers_of(dataset: Dataset) -> Doubles:
    """samples × kinds of gap: the standard errors on each side of a 90% interval. NaN where there is none."""
    multipliers = np.full((dataset.shape[0], len(GAP_KINDS)), np.nan)
    for column, kind in enumerate(GAP_KINDS):
        if stage := dataset.record.get("stages", {}).get(kind.name.lower()):
            own, usual = stage.get("sample_multipliers", {}), stage.get("interval_multiplier", np.nan)
            multipliers[:, column] = [own.get(name, usual) for name in dataset.samples["sample_id"]]
    return multipliers


def with_multipliers(dataset: Dataset, multipliers: Doubles) -> Dataset:
    """Samples that were filled in different runs each keep the intervals of their own."""
    stages = dict(dataset.record.get("stages", {}))
    for kind, column in zip(GAP_KINDS, multipliers.T, strict=True):
        name, known = kind.name.lower(), column[~np.isnan(column)].tolist()
        if name in stages and known:
            by_name = zip(dataset.samples["sample_id"], column.tolist(), strict=True)
            own = {sample: value for sample, value in by_name if value != known[0] and not np.isnan(value)}
            stages[name] = stages[name] | {"interval_multiplier": known[0]}
            stages[name].pop("sample_multipliers", None)
            if own:
                stages[name]["sample_multipliers"] = own
    return dataset.with_record(stages=stages) if stages else dataset


def _errors(dataset: Dataset, block: slice) -> Floats:
    """A measured cell has its read noise, or 0 on an array. NaN for an empty one, or one filled without an error."""
    sources, zero = dataset.sources(cpgs=block), np.float32(0)
    errors = zero if dataset.error is None else dataset.error[:, block]
    noise = zero if dataset.depth is None else read_noise(dataset.betas[:, block], dataset.depth[:, block])
    known = is_estimated(sources) & (errors > 0)
    return np.select([sources == Source.MEASURED, known], [noise, errors], np.float32(np.nan))


def _bounds(dataset: Dataset, end: int) -> Callable[[slice], Floats]:
    multipliers = np.full((dataset.shape[0], len(Source)), np.nan, np.float32)
    multipliers[:, [Source.MEASURED, Source.DENOISED]] = NORMAL_MULTIPLIER
    multipliers[:, list(GAP_KINDS)] = multipliers_of(dataset)

    def read(block: slice) -> Floats:
        betas, sources = dataset.betas[:, block], dataset.sources(cpgs=block)
        errors = _errors(dataset, block)
        bounds = beta_interval(betas, errors, np.take_along_axis(multipliers, sources, axis=1))
        return np.asarray(np.where(errors == 0, betas, bounds[end]))

    return read


def _reader(dataset: Dataset, layer: str) -> Callable[[slice], NDArray[Any]]:
    if layer == "harmonised" and not dataset.offsets:
        raise MethylfillError(
            "--layer harmonised needs the offsets between platforms, and there are none. Give samples that were "
            "measured on both platforms, under one name or with a column `pair` in the sheet, or give --offsets."
        )
    if layer in ("betas", "harmonised"):
        betas = (harmonised(dataset) if layer == "harmonised" else dataset).betas
        return lambda block: np.asarray(betas[:, block])
    if layer == "measured":
        raw = as_sequenced(dataset)
        return lambda block: raw.measured(cpgs=block)
    if layer == "source":
        return lambda block: dataset.sources(cpgs=block)
    if dataset.error is None and dataset.depth is None:
        raise MethylfillError(
            f"--layer {layer} needs error bars, and the input has none. Give the .h5ad of a run in which the method "
            "boost filled gaps."
        )
    if layer == "error":
        return lambda block: _errors(dataset, block)
    return _bounds(dataset, ("lower", "upper").index(layer))


def layer_frames(dataset: Dataset, export: ExportOptions, *, signed: bool = False) -> Iterator[pl.DataFrame]:
    """Columns are numbered, not named: Polars would read some sample names as patterns.

    With `signed`, which is for text, a few filled values are spelt in our own way.
    """
    read, signer = _reader(dataset, export.layer), _Signer(dataset.shape[0])
    for block in cpg_blocks(dataset.shape):
        values = m_values(read(block)).astype(np.float32) if export.scale == "m" else read(block)
        columns = [pl.Series(str(number), row, nan_to_null=True) for number, row in enumerate(values)]
        if export.layer == "source":
            columns = [SOURCE_NAMES.gather(codes).alias(codes.name) for codes in columns]
        frame = pl.DataFrame([dataset.cpgs["probe_id"][block], *columns])
        yield from signer.sign(frame, dataset.sources(cpgs=block)) if signed and signer.rows_left else [frame]


class _Signer:
    """Pads the filled values of a few rows: each is the first with one in a sample that has none padded yet."""

    def __init__(self, samples: int) -> None:
        self.rows_left, self._unsigned = SIGNED_ROWS, np.ones(samples, np.bool_)

    def sign(self, frame: pl.DataFrame, sources: NDArray[np.uint8]) -> Iterator[pl.DataFrame]:
        filled, start = is_estimated(sources), 0
        while self.rows_left and len(rows := np.flatnonzero(filled[self._unsigned].any(axis=0))):
            row = int(rows[0])
            columns = (frame.to_series(sample + 1) for sample in np.flatnonzero(filled[:, row]).tolist())
            padded = [pl.Series(each.name, [_padded(each[row])]) for each in columns if each[row] is not None]
            yield from (frame[start:row], frame[row : row + 1].with_columns(padded))
            self._unsigned &= ~filled[:, row]
            self.rows_left, start = self.rows_left - 1, row + 1
        yield frame[start:]


def _padded(value: float) -> str:
    whole, _, decimals = np.format_float_positional(np.float32(value)).partition(".")
    return f"{whole}.{decimals.ljust(SIGNED_DECIMALS, '0')}"

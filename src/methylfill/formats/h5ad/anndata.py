"""AnnData from anywhere: our own results, results that were changed since, and other programs' matrices."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import DTypeLike, NDArray

from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.grid import Grid, allocate, chunk_shape, sample_blocks
from methylfill.core.limits import check_size
from methylfill.core.phrases import count
from methylfill.formats.matrices.columns import are_probes, check_names
from methylfill.formats.matrices.frames import as_polars
from methylfill.formats.matrices.matrix import finish
from methylfill.formats.matrices.scale import as_betas
from methylfill.formats.options import ReadOptions
from methylfill.formats.samples.traits import normalise_traits
from methylfill.text.input_file import InputFile

LAYER_TYPES: dict[str, DTypeLike] = {"source": np.uint8, "error": np.float32, "depth": np.uint16}


class _Sparse:
    """Compressed rows or columns, in HDF5 or SciPy, read a few whole lines at a time."""

    def __init__(self, stored: Any) -> None:
        if hasattr(stored, "attrs"):
            self.by_column = stored.attrs["encoding-type"] == "csc_matrix"
            shape, self.data, self.indices, starts = (
                stored.attrs["shape"],
                stored["data"],
                stored["indices"],
                stored["indptr"][()],
            )
        else:
            stored = stored.to_memory() if hasattr(stored, "to_memory") else stored
            self.by_column = stored.format == "csc"
            shape, self.data, self.indices, starts = stored.shape, stored.data, stored.indices, stored.indptr
        self.starts = starts
        self.shape = tuple(int(size) for size in (shape[::-1] if self.by_column else shape))

    def __getitem__(self, lines: slice) -> NDArray[np.float32]:
        starts = self.starts[lines.start : lines.stop + 1]
        values, span = np.zeros((len(starts) - 1, self.shape[1]), np.float32), slice(starts[0], starts[-1])
        values[np.repeat(np.arange(len(values)), np.diff(starts)), self.indices[span]] = self.data[span]
        return values


def _is_sparse(stored: Any) -> bool:
    return hasattr(stored, "format") or hasattr(stored, "keys")


def _copy(stored: Any, shape: tuple[int, int], flipped: bool, dtype: DTypeLike, empty: float) -> Grid:
    if _is_sparse(stored):
        stored = _Sparse(stored)
        flipped ^= stored.by_column
    if tuple(stored.shape) != (shape[::-1] if flipped else shape):
        raise ValueError("a matrix does not fit obs and var")
    copy = allocate(shape, dtype)
    for block in sample_blocks(stored.shape):
        values = np.asarray(stored[block], np.float32)
        values = np.where(np.isnan(values), np.float32(empty), values).astype(dtype, copy=False)
        if flipped:
            copy[:, block] = values.T
        else:
            copy[block, :] = values
    return copy


def _reconcile(source: InputFile, dataset: Dataset) -> Dataset:
    """After an edit of X, a cell counts as measured only if the source layer still says so."""
    assert dataset.source is not None
    counts, dropped = np.zeros(len(Source), np.int64), 0
    for block in sample_blocks(dataset.shape):
        betas, origins = dataset.betas[block, :], dataset.source[block, :]
        if origins.max() >= len(Source):
            raise source.error("the layer `source` does not hold methylfill's codes. Rename or remove it.")
        empty, has_value = np.isnan(betas), origins <= max(GAP_KINDS)
        dropped += int(np.count_nonzero(~empty & ~has_value))
        origins = np.where(empty & has_value, np.uint8(Source.MISSING), origins)
        dataset.betas[block, :], dataset.source[block, :] = np.where(has_value, betas, np.float32(np.nan)), origins
        counts += np.bincount(origins.ravel(), minlength=len(Source))
    if "cells" in dataset.record or counts[list(GAP_KINDS)].any():
        dataset = dataset.with_record(cells={origin.name.lower(): int(counts[origin]) for origin in Source})
    if dropped:
        message = f"{source.file_name} has {count(dropped, 'value')} where nothing was measured: now missing again."
        dataset = dataset.with_notice(f"unmeasured:{source.file_name}", message)
    return dataset


def _from_parts(
    source: InputFile,
    x: Any,
    tables: tuple[pl.DataFrame, pl.DataFrame],
    layers: Mapping[str, Any],
    record: str | bytes | None,
    options: ReadOptions,
) -> Dataset:
    if x is None:
        raise source.error("there is no X. Put the betas there.")
    first, second = (table.to_series().cast(pl.String) for table in tables)
    flipped = options.samples_in == "columns" and record is None
    if options.samples_in == "auto" or record is not None:
        spread = [ids.gather_every(max(1, len(ids) // 200)).to_list() for ids in (first, second)]
        flipped = tables[0].columns[0] == "probe_id" or (are_probes(spread[0]) and not are_probes(spread[1]))
    (samples, cpgs), (names, ids) = (tables[::-1], (second, first)) if flipped else (tables, (first, second))
    samples = pl.DataFrame([names.alias("sample_id"), *(c for c in samples[:, 1:] if c.name != "sample_id")])
    samples = samples.cast({pl.selectors.enum(): pl.String})
    shape = (len(names), len(ids))
    check_size(source.label, *shape)
    if not all(shape):
        raise source.error("it has no samples or no CpGs. Check the step that made it.")
    if _is_sparse(x) and 2 * len(_Sparse(x).data) < shape[0] * shape[1]:
        raise source.error(
            "X is sparse and stores under half of its cells; the rest may be zero or missing. "
            "Make X dense, with NaN where a value is missing."
        )
    betas, stored = _copy(x, shape, flipped, np.float32, np.nan), json.loads(record or "{}")
    if "source" not in layers:
        if stored.get("stages"):
            raise source.error(
                "this result has lost its layer `source`, so filled values would pass for measured ones. "
                "Give the original, or delete uns['methylfill'] to accept that."
            )
        return finish(source, "AnnData", betas, samples, ids, options)

    check_names(source.label, names.to_list())
    grids = {
        name: _copy(layers[name], shape, flipped, dtype, Source.MISSING if name == "source" else 0)
        for name, dtype in LAYER_TYPES.items()
        if name in layers
    }
    kept = [column for column in cpgs[:, 1:] if column.name in ("chrom", "pos", "strand", "island", "relation")]
    cpgs = pl.DataFrame([ids.alias("probe_id"), *kept]).with_columns(pl.col("^pos$").cast(pl.Int32, strict=False))
    dataset = Dataset(betas, normalise_traits(source.label, samples, strict=False), cpgs, record=stored, **grids)
    return _reconcile(source, as_betas(source, dataset, "beta", replace(options, values="beta")))


def _is_untouched(file: Any) -> bool:
    """Other programs do not store X in our chunks."""
    x = file.get("X")
    ours = "uns/methylfill" in file and "layers/source" in file and hasattr(x, "chunks")
    return ours and x.chunks == chunk_shape(x.shape) and x.compression is None and x.dtype == np.float32


def read_anndata_file(source: InputFile, options: ReadOptions) -> Dataset:
    import h5py

    from methylfill.formats.h5ad.storage import FORMAT_VERSION, read_h5ad, read_stored_table

    try:
        with h5py.File(source.path, "r", locking=False) as file:
            if "obs" not in file or "var" not in file:
                raise source.error("this HDF5 file is not AnnData. Save it as h5ad, or as a table.")
            ours = file.get("uns/methylfill")
            if not (_is_untouched(file) or (ours and ours["format_version"][()] > FORMAT_VERSION)):
                obs, var = read_stored_table(file["obs"]), read_stored_table(file["var"])
                record = ours["record"][()] if ours else None
                return _from_parts(source, file.get("X"), (obs, var), file.get("layers", {}), record, options)
        return read_h5ad(source.path)
    except (OSError, RuntimeError, LookupError, ValueError, TypeError, pl.exceptions.PolarsError) as fault:
        raise source.error(
            f"this h5ad is cut off, damaged or very old ({fault}). Copy it again, or save it with a recent anndata."
        ) from fault


def read_anndata(data: Any, options: ReadOptions) -> Dataset:
    tables = (as_polars(data.obs), as_polars(data.var))
    record = data.uns.get("methylfill", {}).get("record")
    return _from_parts(InputFile.in_memory("AnnData"), data.X, tables, data.layers, record, options)

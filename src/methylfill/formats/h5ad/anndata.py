"""AnnData from anywhere: our own results, results that were changed since, and other programs' matrices."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import DTypeLike

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Grid, allocate, chunk_shape, sample_blocks
from methylfill.core.limits import check_size
from methylfill.formats.h5ad.checksum import DamagedError, verify
from methylfill.formats.h5ad.edited import MULTIPLIERS, UNMARKED, reconcile
from methylfill.formats.matrices.columns import are_probes, check_names
from methylfill.formats.matrices.frames import as_polars
from methylfill.formats.matrices.marks import without_marks
from methylfill.formats.matrices.matrix import finish
from methylfill.formats.matrices.scale import as_betas
from methylfill.formats.offsets_file import offsets_from_bytes
from methylfill.formats.options import ReadOptions
from methylfill.formats.samples.traits import normalise_traits
from methylfill.text.input_file import InputFile

LAYER_TYPES: dict[str, DTypeLike] = {
    "source": np.uint8,
    "error": np.float32,
    "depth": np.uint16,
    "methylated": np.float32,
}
NOT_IN_LAYER = {"source": UNMARKED, "methylated": np.nan}  # What an outer join left empty. In other layers it is 0.


@dataclass(frozen=True)
class _Parts:
    """Of an AnnData, in memory or in a file. Matrices are dense or sparse, and are read a few lines at a time."""

    x: Any
    obs: Any
    var: Any
    layers: Mapping[str, Any]
    ours: Mapping[str, Any]  # uns["methylfill"]
    multipliers: Any


def _is_sparse(stored: Any) -> bool:
    return getattr(stored, "format", None) in ("csr", "csc")


def _copy(stored: Any, shape: tuple[int, int], flipped: bool, dtype: DTypeLike, empty: float) -> tuple[Grid, int]:
    """The matrix with samples in rows, and how many cells it stores."""
    if tuple(stored.shape) != (shape[::-1] if flipped else shape):
        raise ValueError("a matrix does not fit obs and var")
    by_column = _is_sparse(stored) and stored.format == "csc"
    copy, cells = allocate(shape, dtype), 0
    for block in sample_blocks(stored.shape[::-1] if by_column else stored.shape):
        lines = stored[:, block].T if by_column else stored[block]
        cells += lines.size
        values = np.ma.filled(np.ma.asarray(lines.toarray() if _is_sparse(lines) else lines, np.float32), np.nan)
        values = np.where(np.isnan(values), np.float32(empty), values).astype(dtype, copy=False)
        if flipped != by_column:
            copy[:, block] = values.T
        else:
            copy[block, :] = values
    return copy, cells


def _is_flipped(tables: tuple[pl.DataFrame, pl.DataFrame], is_ours: bool, options: ReadOptions) -> bool:
    if options.samples_in != "auto" and not is_ours:
        return options.samples_in == "columns"
    first, second = (table.to_series().gather_every(max(1, table.height // 200)).cast(pl.String) for table in tables)
    return tables[0].columns[0] == "probe_id" or (are_probes(first.to_list()) and not are_probes(second.to_list()))


def _from_parts(source: InputFile, parts: _Parts, options: ReadOptions) -> Dataset:
    if parts.x is None:
        raise source.error("there is no X. Put the betas there.")
    tables = as_polars(parts.obs), as_polars(parts.var)
    flipped = _is_flipped(tables, bool(parts.ours), options)
    samples, cpgs = tables[::-1] if flipped else tables
    names, ids = samples.to_series().cast(pl.String), cpgs.to_series().cast(pl.String)
    samples = pl.DataFrame([names.alias("sample_id"), *(c for c in samples[:, 1:] if c.name != "sample_id")])
    shape = (len(names), len(ids))
    check_size(source.label, *shape)
    if not all(shape):
        raise source.error("it has no samples or no CpGs. Check the step that made it.")
    betas, cells = _copy(parts.x, shape, flipped, np.float32, np.nan)
    if 2 * cells < shape[0] * shape[1]:
        raise source.error(
            "X is sparse and stores under half of its cells; the rest may be zero or missing. "
            "Make X dense, with NaN where a value is missing."
        )
    record = json.loads(parts.ours.get("record", "{}"))
    if "source" not in parts.layers:
        dataset = finish(source, "AnnData", betas, samples, ids, options)
        is_filled = record.get("stages") or parts.multipliers is not None
        return without_marks(source, dataset, options, "its layer `source` is gone") if is_filled else dataset

    check_names(source.label, names.to_list())
    grids = {
        name: _copy(parts.layers[name], shape, flipped, dtype, NOT_IN_LAYER.get(name, 0))[0]
        for name, dtype in LAYER_TYPES.items()
        if name in parts.layers
    }
    kept = [column for column in cpgs[:, 1:] if column.name in ("chrom", "pos", "strand", "island", "relation")]
    cpgs = pl.DataFrame([ids.alias("probe_id"), *kept]).with_columns(pl.col("^pos$").cast(pl.Int32, strict=False))
    offsets = offsets_from_bytes(parts.ours.get("offsets"), source.label) if "platform" in samples.columns else ()
    samples = normalise_traits(source.label, samples, strict=False)
    dataset = Dataset(betas, samples, cpgs, record=record, offsets=offsets, **grids)
    dataset = as_betas(source, dataset, "beta", replace(options, values="beta"))
    return reconcile(source, dataset, parts.multipliers, options)


def _is_untouched_version_1(file: Any) -> bool:
    """Those files have no checksum, but other programs do not store X in our chunks."""
    x = file.get("X")
    ours = "layers/source" in file and file["uns/methylfill/format_version"][()] == 1 and hasattr(x, "chunks")
    return bool(ours and x.chunks == chunk_shape(x.shape) and x.compression is None and x.dtype == np.float32)


def _parts_of_file(file: Any) -> _Parts:
    from anndata.io import read_elem, sparse_dataset

    def matrix(stored: Any) -> Any:
        return sparse_dataset(stored) if hasattr(stored, "keys") else stored

    layers = {name: matrix(file["layers"][name]) for name in LAYER_TYPES if f"layers/{name}" in file}
    ours = read_elem(file["uns/methylfill"]) if "uns/methylfill" in file else {}
    multipliers = file.get(f"obsm/{MULTIPLIERS}", file.get(f"varm/{MULTIPLIERS}"))
    return _Parts(matrix(file.get("X")), read_elem(file["obs"]), read_elem(file["var"]), layers, ours, multipliers)


def read_anndata_file(source: InputFile, options: ReadOptions) -> Dataset:
    """Our own files are opened as they are, without the anndata library, which takes seconds to import."""
    import h5py

    from methylfill.formats.h5ad.storage import check_version, read_h5ad

    try:
        if not verify(source.path):
            with h5py.File(source.path, "r", locking=False) as file:
                if "obs" not in file or "var" not in file:
                    raise source.error("this HDF5 file is not AnnData. Save it as h5ad, or as a table.")
                check_version(file, source.label)
                if "uns/methylfill" not in file or not _is_untouched_version_1(file):
                    return _from_parts(source, _parts_of_file(file), options)
        return read_h5ad(source.path)
    except DamagedError as fault:
        raise source.error(f"this h5ad is damaged: {fault}. Copy or write it again.") from fault
    except MethylfillError:
        raise
    except Exception as fault:  # HDF5 and anndata each have error classes of their own.
        raise source.error(
            f"this h5ad is cut off, damaged or very old ({fault}). Copy it again, or save it with a recent anndata."
        ) from fault


def _with_mask(data: Any) -> Any:
    """X. anndata drops the mask of a masked array from a slice, so it is taken from the whole."""
    whole = data._adata_ref.X if data.is_view and not data.isbacked else None
    return whole[data._oidx][:, data._vidx] if np.ma.isMaskedArray(whole) else data.X


def read_anndata(data: Any, options: ReadOptions) -> Dataset:
    multipliers = data.obsm.get(MULTIPLIERS, data.varm.get(MULTIPLIERS))
    parts = _Parts(_with_mask(data), data.obs, data.var, data.layers, data.uns.get("methylfill", {}), multipliers)
    return _from_parts(InputFile.in_memory("AnnData"), parts, options)

"""AnnData's on-disk layout, streamed with h5py."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import polars as pl
from isal import isal_zlib

from methylfill import __version__
from methylfill.core import grid
from methylfill.core.dataset import Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Grid, chunk_shape, sample_blocks, spans
from methylfill.core.harmonised import harmonised
from methylfill.core.parallel import thread_map
from methylfill.formats.h5ad.checksum import seal
from methylfill.formats.h5ad.edited import MULTIPLIERS
from methylfill.formats.offsets_file import offsets_as_bytes, offsets_from_bytes
from methylfill.formats.writing.layers import multipliers_of

FORMAT_VERSION = 2  # Version 1 had no checksum, multipliers in obsm, offsets or harmonised layer.
SLASH = "\N{DIVISION SLASH}"  # In a column's name, HDF5 would read a real one as a folder.
STRINGS_PER_WRITE = 1 << 19
BYTES_PER_NAME = 80


def _tag(node: Any, kind: str, version: str = "0.2.0") -> Any:
    node.attrs.update({"encoding-type": kind, "encoding-version": version})
    return node


def _write_strings(group: h5py.Group, name: str, strings: pl.Series) -> None:
    stored = _tag(group.create_dataset(name, (len(strings),), h5py.string_dtype()), "string-array")
    for span in spans(len(strings), STRINGS_PER_WRITE):
        stored[span] = strings[span].cast(pl.Binary).to_numpy()


def _write_column(table: h5py.Group, column: pl.Series) -> None:
    if column.dtype.is_float() or (column.dtype.is_integer() and not column.has_nulls()):
        _tag(table.create_dataset(column.name, data=column.to_numpy()), "array")
    elif column.dtype.is_integer():
        group = _tag(table.create_group(column.name), "nullable-integer", "0.1.0")
        _tag(group.create_dataset("values", data=column.fill_null(0).to_numpy()), "array")
        _tag(group.create_dataset("mask", data=column.is_null().to_numpy()), "array")
    else:
        # Categories hold missing text in a way that every reader knows; nullable strings do not.
        column = column if column.dtype in (pl.Categorical, pl.Enum) else column.cast(pl.String)
        categories = column.unique().drop_nulls().cast(pl.String).sort()
        codes = column.cast(pl.Enum(categories)).to_physical().cast(pl.Int8 if len(categories) < 128 else pl.Int32)
        group = _tag(table.create_group(column.name), "categorical")
        group.attrs["ordered"] = False
        _tag(group.create_dataset("codes", data=codes.fill_null(-1).to_numpy()), "array")
        _write_strings(group, "categories", categories)


def _write_table(file: h5py.File, name: str, frame: pl.DataFrame) -> None:
    frame = frame.rename(lambda column: column.replace("/", SLASH))
    index, *columns = frame.get_columns()
    table = _tag(file.create_group(name), "dataframe")
    table.attrs["_index"] = index.name
    table.attrs["column-order"] = np.array([column.name for column in columns], dtype=h5py.string_dtype())
    _write_strings(table, index.name, index)
    for column in columns:
        _write_column(table, column)


def _write_grid(group: h5py.Group, name: str, shape: tuple[int, int], dtype: Any, read: Any, compress: bool) -> None:
    """Chunks are compressed on our threads and stored as they are, several times faster than HDF5's own filter."""
    height, width = chunk_shape(shape)
    stored = group.create_dataset(name, shape, dtype, chunks=(height, width), compression="gzip" if compress else None)
    _tag(stored, "array")

    def encode(block: slice) -> list[tuple[tuple[int, int], Any]]:
        values, chunks = read(block), []
        for rows in spans(len(values), height):
            for columns in spans(shape[1], width):
                part = values[rows, columns]
                if part.shape != (height, width):
                    part = np.pad(part, ((0, height - part.shape[0]), (0, width - part.shape[1])))
                part = np.ascontiguousarray(part, dtype)
                chunks.append(
                    ((block.start + rows.start, columns.start), isal_zlib.compress(part, 1) if compress else part)
                )
        return chunks

    for chunks in thread_map(encode, sample_blocks(shape)):
        for offset, data in chunks:
            stored.id.write_direct_chunk(offset, data)


@contextmanager
def _create(path: Path, names: int) -> Iterator[h5py.File]:
    # On a full disk HDF5 crashes, if it is writing names or has data in its sieve buffer. The names come first.
    if hasattr(os, "posix_fallocate"):
        with path.open("wb") as room:
            os.posix_fallocate(room.fileno(), 0, BYTES_PER_NAME * names)
    access = h5py.h5p.create(h5py.h5p.FILE_ACCESS)
    access.set_sieve_buf_size(0)
    access.set_file_locking(False, True)
    access.set_libver_bounds(h5py.h5f.LIBVER_EARLIEST, h5py.h5f.LIBVER_LATEST)
    try:
        with h5py.File(h5py.h5f.create(os.fsencode(path), fapl=access)) as file:
            yield file
    except (OSError, RuntimeError) as fault:
        # HDF5 buries a full disk in a long message, and in a RuntimeError if it comes as the file closes.
        if number := re.search(r"errno = (\d+)", str(fault)):
            raise OSError(int(number[1]), os.strerror(int(number[1]))) from fault
        raise


def write_h5ad(dataset: Dataset, path: Path) -> None:
    """Write straight to `path`; callers make it atomic."""
    with _create(path, sum(dataset.shape)) as file:
        _tag(file, "anndata", "0.1.0")
        _write_table(file, "obs", dataset.samples)
        _write_table(file, "var", dataset.cpgs)
        _write_grid(file, "X", dataset.shape, np.float32, lambda block: dataset.betas[block, :], compress=False)
        for name in ("layers", "obsm", "obsp", "varm", "varp", "uns"):
            _tag(file.create_group(name), "dict", "0.1.0")
        _write_grid(file["layers"], "source", dataset.shape, np.uint8, dataset.sources, compress=True)
        file["layers/source"].attrs["follows-from-x"] = dataset.source is None  # Then we need not unpack it.
        for name, layer in (("error", dataset.error), ("depth", dataset.depth), ("methylated", dataset.methylated)):
            if layer is not None:
                _write_grid(file["layers"], name, dataset.shape, layer.dtype, layer.__getitem__, compress=True)
        if dataset.offsets:
            corrected = harmonised(dataset).betas
            _write_grid(
                file["layers"],
                "harmonised",
                dataset.shape,
                np.float32,
                lambda block: corrected[block, :],
                compress=False,
            )
        if dataset.record.get("stages"):
            _tag(file["obsm"].create_dataset(MULTIPLIERS, data=multipliers_of(dataset)), "array")
        uns = _tag(file["uns"].create_group("methylfill"), "dict", "0.1.0")
        _tag(uns.create_dataset("format_version", data=FORMAT_VERSION), "numeric-scalar")
        _tag(uns.create_dataset("version", data=__version__), "string")
        _tag(uns.create_dataset("record", data=json.dumps(dataset.record)), "string")
        _write_strings(uns, "source_codes", pl.Series([source.name.lower() for source in Source]))
        if dataset.offsets:
            _tag(uns.create_dataset("offsets", data=offsets_as_bytes(dataset.offsets)), "array")
    seal(path)


def _read_strings(stored: h5py.Dataset) -> pl.Series:
    parts = [pl.Series(stored[span].tolist(), dtype=pl.Binary) for span in spans(len(stored), STRINGS_PER_WRITE)]
    return pl.concat(parts).cast(pl.String) if parts else pl.Series(dtype=pl.String)


def _read_column(node: Any) -> pl.Series:
    if isinstance(node, h5py.Dataset):
        return _read_strings(node) if h5py.check_string_dtype(node.dtype) else pl.Series(node[()], nan_to_null=True)
    if "categories" in node:
        categories, codes = _read_column(node["categories"]), pl.Series(node["codes"][()])
        if categories.dtype == pl.String:
            categories = categories.cast(pl.Enum(categories))
        return categories.append(pl.Series([None], dtype=categories.dtype)).gather(codes)  # Code -1 takes the null.
    return _read_column(node["values"]).set(pl.Series(node["mask"][()]), None)


def _read_table(table: h5py.Group, index: str) -> pl.DataFrame:
    """`obs` or `var`, with its index as the first column."""
    columns = {name.replace(SLASH, "/"): _read_column(table[name]) for name in table.attrs["column-order"]}
    return pl.DataFrame({index: _read_column(table[table.attrs["_index"]]).cast(pl.String)} | columns)


def _open_grid(stored: h5py.Dataset) -> Grid:
    opened: Grid = stored[()] if stored.size <= grid.MEMORY_CELLS else stored
    return opened


def check_version(file: h5py.File, label: str) -> None:
    if (uns := file.get("uns/methylfill")) and uns["format_version"][()] > FORMAT_VERSION:
        version = uns["version"].asstr()[()]
        raise MethylfillError(f"{label}: written by methylfill {version}, in a newer format. Upgrade.")


def read_h5ad(path: Path) -> Dataset:
    """Open a file that `write_h5ad` wrote. Large grids stay on disk."""
    file = h5py.File(path, "r", locking=False, rdcc_nbytes=0)
    uns = file["uns/methylfill"]
    check_version(file, str(path))
    record = json.loads(uns["record"][()])
    layers = {"source", "error", "depth", "methylated"} & set(file["layers"])
    if file["layers/source"].attrs.get("follows-from-x"):
        layers.remove("source")
    return Dataset(
        betas=_open_grid(file["X"]),
        samples=_read_table(file["obs"], "sample_id").cast({pl.selectors.enum(): pl.String}),
        cpgs=_read_table(file["var"], "probe_id"),
        record=record,
        offsets=offsets_from_bytes(uns.get("offsets"), str(path)),
        **{name: _open_grid(file["layers"][name]) for name in layers},
    )

"""The formats that hold a whole matrix in one file."""

from methylfill.core import progress
from methylfill.core.dataset import Dataset
from methylfill.formats.containers import HDF5, PARQUET
from methylfill.formats.h5ad.anndata import read_anndata_file
from methylfill.formats.h5ad.checksum import has_seal
from methylfill.formats.matrices.columns import has_probe_values
from methylfill.formats.matrices.delimited import read_matrix
from methylfill.formats.matrices.frames import parquet_columns, parquet_faults, read_parquet
from methylfill.formats.matrices.geo import is_series_matrix, read_series_matrix
from methylfill.formats.options import ReadOptions
from methylfill.formats.reader import DataFile, Reader, each_file


def _is_h5ad(file: DataFile, options: ReadOptions) -> bool:
    """Ours is still known by its end if its start was zeroed."""
    return file.magic.startswith(HDF5) or (file.magic.startswith(bytes(len(HDF5))) and has_seal(file.path))


def _parquet_holds_values(file: DataFile) -> bool:
    with parquet_faults(file):
        table = parquet_columns(file)
        return has_probe_values(table.names, table.cells)


def _read_text(file: DataFile, options: ReadOptions) -> Dataset:
    with progress.step(f"Reading {file.file_name}"):
        return read_matrix(file.layout, options)


def _text_holds_values(file: DataFile) -> bool:
    return has_probe_values(file.layout.names or [""] * file.layout.width, file.layout.cells)


ANNDATA = Reader(_is_h5ad, each_file(read_anndata_file))
PARQUET_MATRIX = Reader(lambda file, _: file.magic.startswith(PARQUET), each_file(read_parquet), _parquet_holds_values)
SERIES_MATRIX = Reader(lambda file, _: is_series_matrix(file), each_file(read_series_matrix))
TEXT_MATRIX = Reader(lambda file, _: True, each_file(_read_text), _text_holds_values)

"""Write a matrix or a table in the format that its extension names. Cheap to import."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from methylfill.errors import MethylfillError
from methylfill.io.atomic import atomic_file

if TYPE_CHECKING:
    import polars as pl

    from methylfill.dataset import Dataset

TEXT_EXTENSIONS = (".tsv", ".tsv.gz", ".csv", ".csv.gz", ".txt", ".txt.gz")
TABLE_EXTENSIONS = (*TEXT_EXTENSIONS, ".parquet")
MATRIX_EXTENSIONS = (*TABLE_EXTENSIONS, ".h5ad")
BYTES_PER_NAME = 80


def check_output(path: Path, extensions: tuple[str, ...] = MATRIX_EXTENSIONS) -> str:
    """The extension of an output that can be written. Commands call this before any work."""
    if path.is_dir():
        raise MethylfillError(f"{path}: this is a folder. Give the name of a file, such as {path / 'result.tsv'}.")
    for extension in extensions:
        if path.name.lower().endswith(extension):
            return extension
    raise MethylfillError(
        f"{path}: the extension names no format that can be written here. End the name in one of: "
        f"{', '.join(extensions)}."
    )


def check_layer(path: Path, layer: str) -> str:
    """Like `check_output`, for one layer of a result."""
    return check_output(path, MATRIX_EXTENSIONS if layer == "betas" else TABLE_EXTENSIONS)


def _write_h5ad(dataset: "Dataset", path: Path) -> None:
    import h5py

    from methylfill.io.h5ad import write_h5ad

    # On a full disk HDF5 crashes, if it is writing names or has data in its sieve buffer. The names come first.
    if hasattr(os, "posix_fallocate"):
        with path.open("wb") as file:
            os.posix_fallocate(file.fileno(), 0, BYTES_PER_NAME * sum(dataset.shape))
    access = h5py.h5p.create(h5py.h5p.FILE_ACCESS)
    access.set_sieve_buf_size(0)
    access.set_file_locking(False, True)
    access.set_libver_bounds(h5py.h5f.LIBVER_EARLIEST, h5py.h5f.LIBVER_LATEST)
    try:
        write_h5ad(dataset, h5py.h5f.create(os.fsencode(path), fapl=access))
    except (OSError, RuntimeError) as fault:
        # HDF5 buries a full disk in a long message, and in a RuntimeError if it comes as the file closes.
        if number := re.search(r"errno = (\d+)", str(fault)):
            raise OSError(int(number[1]), os.strerror(int(number[1]))) from fault
        raise


def write(dataset: "Dataset", path: Path, layer: str = "betas") -> None:
    """An h5ad holds every layer. Any other format holds one, with a row per CpG."""
    from methylfill.io.layers import layer_frames
    from methylfill.io.sinks import write_frames

    extension = check_layer(path, layer)
    with atomic_file(path) as partial:
        if extension == ".h5ad":
            _write_h5ad(dataset, partial)
        else:
            names = ["probe_id", *dataset.samples["sample_id"]]
            write_frames(names, layer_frames(dataset, layer), partial, extension)


def write_table(table: "pl.DataFrame", path: Path) -> None:
    """Write a table that a spreadsheet can open safely. It is a TSV unless the extension says otherwise."""
    from methylfill.io.sinks import write_frames

    extension = next((known for known in TABLE_EXTENSIONS if path.name.lower().endswith(known)), ".tsv")
    with atomic_file(path) as partial:
        write_frames(table.columns, [table], partial, extension)

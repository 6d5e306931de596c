"""Write a matrix or a table in the format that its extension names. Cheap to import."""

from pathlib import Path
from typing import TYPE_CHECKING

from methylfill.core.errors import MethylfillError
from methylfill.formats.registry import writable
from methylfill.formats.writing.atomic import atomic_file

if TYPE_CHECKING:
    import polars as pl

    from methylfill.core.dataset import Dataset

TABLE_EXTENSIONS = tuple(writable(tables=True))


def check_output(path: Path, extensions: tuple[str, ...] = ()) -> str:
    """The extension of an output that can be written. Commands call this before any work."""
    if path.is_dir():
        raise MethylfillError(f"{path}: this is a folder. Give the name of a file, such as {path / 'result.tsv'}.")
    extensions = extensions or tuple(writable())
    for extension in extensions:
        if path.name.lower().endswith(extension):
            return extension
    raise MethylfillError(
        f"{path}: the extension names no format that can be written here. End the name in one of: "
        f"{', '.join(extensions)}."
    )


def check_layer(path: Path, layer: str) -> str:
    """Like `check_output`, for one layer of a result."""
    return check_output(path, tuple(writable(tables=layer != "betas")))


def write_layer(dataset: Dataset, path: Path, layer: str) -> None:
    from methylfill.formats.writing.layers import layer_frames
    from methylfill.formats.writing.sinks import write_frames

    names = ["probe_id", *dataset.samples["sample_id"]]
    write_frames(names, layer_frames(dataset, layer), path, check_output(path))


def write_every_layer(dataset: Dataset, path: Path, layer: str) -> None:
    from methylfill.formats.h5ad.storage import write_h5ad

    write_h5ad(dataset, path)


def write(dataset: Dataset, path: Path, layer: str = "betas") -> None:
    """An h5ad holds every layer. Any other format holds one, with a row per CpG."""
    writer = writable()[check_layer(path, layer)].writer
    with atomic_file(path) as partial:
        writer(dataset, partial, layer)


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write a table that a spreadsheet can open safely. It is a TSV unless the extension says otherwise."""
    from methylfill.formats.writing.sinks import write_frames

    extension = next((known for known in TABLE_EXTENSIONS if path.name.lower().endswith(known)), ".tsv")
    with atomic_file(path) as partial:
        write_frames(table.columns, [table], partial, extension)

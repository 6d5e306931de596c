"""Write a matrix or a table in the format that its extension names. Cheap to import."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from methylfill.core.errors import MethylfillError
from methylfill.formats.options import ExportOptions
from methylfill.formats.registry import TEXT_EXTENSIONS, writable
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


def check_export(path: Path, export: ExportOptions) -> str:
    """Like `check_output`, for one layer of a result."""
    return check_output(path, tuple(writable(tables=export != ExportOptions())))


def companion_of(table: Path) -> Path:
    """Where the marks of a filled table lie."""
    return table.with_name(table.name + ".marks.npz")


def write_layer(dataset: Dataset, path: Path, export: ExportOptions) -> None:
    from methylfill.formats.writing.layers import FILLED_KEY, holds_filled_values, layer_frames
    from methylfill.formats.writing.sinks import write_frames

    names, extension = ["probe_id", *dataset.samples["sample_id"]], check_output(path)
    filled = holds_filled_values(dataset, export.layer)
    frames = layer_frames(dataset, export, signed=filled and extension in TEXT_EXTENSIONS)
    write_frames(names, frames, path, extension, {FILLED_KEY: export.layer} if filled else None)
    if filled and export == ExportOptions():
        from methylfill.formats.companion import write_companion

        write_companion(dataset, companion_of(path))


def write_every_layer(dataset: Dataset, path: Path, export: ExportOptions) -> None:
    from methylfill.formats.h5ad.storage import write_h5ad

    write_h5ad(dataset, path)


def write(dataset: Dataset, path: Path, layer: str = "betas", scale: str = "beta") -> None:
    """An h5ad holds every layer. Any other format holds one, with a row per CpG, and a filled table has a companion."""
    export = ExportOptions(layer=layer, scale=scale)
    writer = writable()[check_export(path, export)].writer
    with atomic_file(path) as partial:
        writer(dataset, partial, export)
        if companion_of(partial).exists():
            companion_of(partial).replace(companion_of(path))
        elif os.path.lexists(companion_of(path)):
            companion_of(path).unlink()  # It was for the table that this one replaces.


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write a table that a spreadsheet can open safely. It is a TSV unless the extension says otherwise."""
    from methylfill.formats.writing.sinks import write_frames

    extension = next((known for known in TABLE_EXTENSIONS if path.name.lower().endswith(known)), ".tsv")
    with atomic_file(path) as partial:
        write_frames(table.columns, [table], partial, extension)

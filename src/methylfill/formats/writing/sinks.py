"""Stream tables into text or Parquet."""

import io
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.core.parallel import thread_map
from methylfill.text.formulas import guard

GZIP_LEVEL = 3  # At levels 1 and 2, ISA-L's bytes differ from one thread to another.
CELLS_PER_PIECE = 1 << 19


def _header(names: Sequence[str], separator: str) -> bytes:
    """Quotes keep the spaces round a name, and keep it whole in a program that guesses another separator."""
    name = guard(pl.first())
    quoted = '"' + name.str.replace_all('"', '""', literal=True) + '"'
    fields = pl.DataFrame([pl.Series(names)]).select(
        pl.when(name.str.contains(r'[\x00-\x1f",;]|^\s|\s$')).then(quoted).otherwise(name)
    )
    return (separator.join(fields.to_series()) + "\n").encode()


def _rows(frame: pl.DataFrame, separator: str) -> bytes:
    text = [number for number, dtype in enumerate(frame.dtypes) if dtype in (pl.String, pl.Categorical, pl.Enum)]
    buffer = io.BytesIO()
    frame.with_columns(guard(pl.nth(number).cast(pl.String)) for number in text).write_csv(
        buffer, include_header=False, separator=separator, null_value="NA"
    )
    return buffer.getvalue()


def _write_text(names: Sequence[str], frames: Iterable[pl.DataFrame], path: Path, extension: str) -> None:
    separator = "," if extension.startswith(".csv") else "\t"

    def encode(piece: pl.DataFrame | None) -> bytes:
        data = _header(names, separator) if piece is None else _rows(piece, separator)
        if not extension.endswith(".gz"):
            return data
        from isal import igzip

        # A gzip member per piece, with no time stamp: the bytes depend on neither the clock nor the thread count.
        return igzip.compress(data, GZIP_LEVEL, mtime=0)

    pieces = (piece for frame in frames for piece in frame.iter_slices(max(1, CELLS_PER_PIECE // frame.width)))
    with path.open("wb") as file:
        file.writelines(thread_map(encode, chain([None], pieces)))


def _write_parquet(
    names: Sequence[str], frames: Iterable[pl.DataFrame], path: Path, metadata: dict[str, str] | None
) -> None:
    import pyarrow.parquet as pq

    if names.count(names[0]) > 1:
        raise MethylfillError(f"{path.name}: Parquet cannot hold a sample named {names[0]}. Write a TSV or an h5ad.")
    tables = (frame.to_arrow(compat_level=pl.CompatLevel.oldest()).rename_columns(list(names)) for frame in frames)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema, use_dictionary=False, write_statistics=False) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
        if metadata:
            writer.add_key_value_metadata(metadata)


def write_frames(
    names: Sequence[str],
    frames: Iterable[pl.DataFrame],
    path: Path,
    extension: str,
    metadata: dict[str, str] | None = None,
) -> None:
    """Write straight to `path`, under these column names; callers make it atomic. Only Parquet keeps `metadata`."""
    if extension == ".parquet":
        _write_parquet(names, frames, path, metadata)
    else:
        _write_text(names, frames, path, extension)

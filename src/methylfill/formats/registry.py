"""Every format that is read or written. Cheap to import: a format's module is loaded when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from methylfill.core.dataset import Dataset
    from methylfill.formats.options import ExportOptions, ReadOptions
    from methylfill.formats.reader import DataFile, Reader

type Writer = Callable[[Dataset, Path, ExportOptions], None]  # The dataset, where it goes, and the layer.


@dataclass(frozen=True)
class Format:
    name: str
    reader_at: str  # "module:name" of its Reader.
    writer_at: str | None = None  # "module:name" of its Writer.
    extensions: tuple[str, ...] = ()  # Those of an output that choose the writer.
    is_text: bool = False
    holds_tables: bool = True  # Whether it can be written with any one layer, or any other table.

    @property
    def reader(self) -> Reader:
        reader: Reader = resolve_name(self.reader_at)
        return reader

    @property
    def writer(self) -> Writer:
        assert self.writer_at is not None
        writer: Writer = resolve_name(self.writer_at)
        return writer


_MATRICES, _WRITE = "methylfill.formats.matrix_readers", "methylfill.formats.writing.write"
TEXT_EXTENSIONS = (".tsv", ".tsv.gz", ".csv", ".csv.gz", ".txt", ".txt.gz")

# The first that recognises a file reads it, so binary formats come first and the text matrix last.
FORMATS = [
    Format("AnnData", f"{_MATRICES}:ANNDATA", f"{_WRITE}:write_every_layer", (".h5ad",), holds_tables=False),
    Format("Parquet", f"{_MATRICES}:PARQUET_MATRIX", f"{_WRITE}:write_layer", (".parquet",)),
    Format("IDAT", "methylfill.formats.idat.reader:IDATS"),
    Format("R data", "methylfill.formats.r.reader:R_DATA"),
    Format("GEO series matrix", f"{_MATRICES}:SERIES_MATRIX", is_text=True),
    Format("sequencing calls", "methylfill.formats.sequencing.reader:CALLS", is_text=True),
    Format("text matrix", f"{_MATRICES}:TEXT_MATRIX", f"{_WRITE}:write_layer", TEXT_EXTENSIONS, is_text=True),
]


def format_of(file: DataFile, options: ReadOptions) -> Format:
    return next(known for known in FORMATS if known.reader.recognise(file, options))


def binary_format_of(file: DataFile, options: ReadOptions) -> Format | None:
    return next((known for known in FORMATS if not known.is_text and known.reader.recognise(file, options)), None)


def writable(*, tables: bool = False) -> dict[str, Format]:
    """By extension, the plainest first. With `tables`, only the formats that can hold any table."""
    formats = [known for known in reversed(FORMATS) if known.holds_tables or not tables]
    return {extension: known for known in formats for extension in known.extensions}

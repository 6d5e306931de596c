"""Keep filled values from coming back as measured ones."""

import re
from pathlib import Path

from methylfill.core.dataset import Dataset
from methylfill.formats.companion import read_companion
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.layers import FILLED_KEY, SIGNED_DECIMALS, SIGNED_ZEROS
from methylfill.formats.writing.write import companion_of
from methylfill.text.input_file import InputFile

_ZEROS = b"0" * SIGNED_ZEROS
_SIGNED = re.compile(rb"\.\d{%d}%b(?!\d)" % (SIGNED_DECIMALS - SIGNED_ZEROS, _ZEROS))


def is_signed(text: bytes) -> bool:
    """Whether these lines have a number in the spelling that we give the first filled values of a table."""
    return _ZEROS in text and _SIGNED.search(text) is not None


def says_filled(metadata: dict[str, str]) -> bool:
    """For a Parquet file's metadata, where pandas keeps a DataFrame's `attrs` too."""
    return FILLED_KEY in metadata or f'"{FILLED_KEY}"' in metadata.get("PANDAS_ATTRS", "")


def with_marks(source: InputFile, table: Dataset, options: ReadOptions) -> Dataset | None:
    """The table with the marks of its companion, if it has one. Workflows stage their inputs as links."""
    places = [source.path, source.path.resolve()] if source.path.is_file() else []
    companion = next(filter(Path.is_file, map(companion_of, places)), None)
    if companion is None:
        return None
    marked = None if options.filled_as_measured else read_companion(companion, table)
    return marked or without_marks(source, table, options, f"it has changed since {companion.name} recorded which")


def require_marks(source: InputFile, dataset: Dataset, options: ReadOptions, *, is_filled: bool) -> Dataset:
    return without_marks(source, dataset, options) if is_filled and dataset.source is None else dataset


def without_marks(source: InputFile, dataset: Dataset, options: ReadOptions, cause: str | None = None) -> Dataset:
    """For data that are known to be filled, but not where."""
    cause = cause or ("it has no companion file that says which" if source.path.is_file() else "it does not say which")
    if not options.filled_as_measured:
        remedy = "the run's .h5ad" if source.path.is_file() else "the Result itself, or its .h5ad"
        raise source.error(
            f"methylfill filled some of these values, but {cause}, so filled values would pass for measured ones. "
            f"Give {remedy}; to join it to other data, give them as several inputs. To take every value as measured, "
            "give --filled-as-measured."
        )
    message = f"The filled values of {source.file_name} are taken as measured, so intervals and counts leave them out."
    return dataset.with_notice(f"filled-as-measured:{source.file_name}", message)

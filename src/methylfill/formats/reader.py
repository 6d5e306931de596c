"""What a format gives the registry in order to be read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.formats.matrices.columns import ID_NAMES
from methylfill.formats.options import ReadOptions
from methylfill.text.input_file import InputFile
from methylfill.text.layout import TableLayout, find_layout

# From a platform's name to its table of `probe_id`, bead addresses `M` and `U`, and `channel`.
type ManifestLookup = Callable[[str], pl.DataFrame]


@dataclass(frozen=True)
class DataFile(InputFile):
    """A file given as data. Several formats look at the table in it, which is found only once."""

    @cached_property
    def layout(self) -> TableLayout:
        return find_layout(self, ID_NAMES)


@dataclass(frozen=True)
class Reading:
    """What a reader may need beside its files."""

    options: ReadOptions
    manifest: ManifestLookup | None = None  # Manifests belong to a higher floor, so the stage hands them in.


type ReadFiles = Callable[[Sequence[DataFile], Reading], list[Dataset]]


@dataclass(frozen=True)
class Reader:
    recognise: Callable[[DataFile, ReadOptions], bool]  # By the content, never by the extension.
    read: ReadFiles  # Gets each run of neighbouring inputs of this format at once.
    # In a folder: whether a file of this format is data, and not a sample sheet or the like,
    holds_values: Callable[[DataFile], bool] = lambda file: True
    # and, for a format whose files belong together, which of them to read.
    choose: Callable[[Sequence[DataFile], ReadOptions], list[DataFile]] | None = None


def each_file(read: Callable[[DataFile, ReadOptions], Dataset]) -> ReadFiles:
    """For a format whose every file is a dataset of its own."""
    return lambda files, reading: [read(file, reading.options) for file in files]

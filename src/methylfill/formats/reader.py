"""What a format gives the registry in order to be read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.formats.matrices.columns import ID_NAMES
from methylfill.formats.options import ReadOptions
from methylfill.text.input_file import InputFile
from methylfill.text.layout import TableLayout, find_layout


@dataclass(frozen=True, eq=False)
class Manifest:
    """`probes` has `probe_id`, the bead addresses `M` (null for type II) and `U`, `channel` (G or R) and `chrom`."""

    name: str
    probes: pl.DataFrame


# From the number of addresses in a scan, and its platform if that is known, to the manifests that it may need.
type ManifestLookup = Callable[[int, str | None], Iterable[Manifest]]


def no_manifests(addresses: int, platform: str | None) -> Iterable[Manifest]:
    return ()


type CpGLookup = Callable[[], list[pl.DataFrame]]  # Gives tables of the `chrom` and `pos` of known CpGs.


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
    manifests: ManifestLookup = no_manifests  # Manifests belong to a higher floor, so the stage hands them in.
    known_cpgs: CpGLookup = list


type ReadFiles = Callable[[Sequence[DataFile], Reading], list[Dataset]]


@dataclass(frozen=True)
class Reader:
    recognise: Callable[[DataFile, ReadOptions], bool]  # By the content, never by the extension.
    read: ReadFiles  # Gets each run of neighbouring inputs of this format at once.
    # In a folder: whether a file of this format is data, and not a sample sheet or the like,
    holds_values: Callable[[DataFile], bool] = lambda file: True
    # and, for a format whose files belong together, which of them to read.
    choose: Callable[[Sequence[DataFile], ReadOptions], list[DataFile]] | None = None
    pairs_files: bool = False  # Then `read` gets all inputs of this format, whatever lies between them.


def each_file(read: Callable[[DataFile, ReadOptions], Dataset]) -> ReadFiles:
    """For a format whose every file is a dataset of its own."""
    return lambda files, reading: [read(file, reading.options) for file in files]

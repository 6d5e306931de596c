"""Sequencing calls as a format. The files of a run are read together, since they pool their strands."""

from collections.abc import Sequence

from methylfill.core.dataset import Dataset
from methylfill.formats.options import ReadOptions
from methylfill.formats.reader import DataFile, Reader, Reading
from methylfill.formats.sequencing.calls import recognise_calls
from methylfill.formats.sequencing.pooling import read_sequencing


def _recognise(file: DataFile, options: ReadOptions) -> bool:
    return recognise_calls(file.layout, options) is not None


def _read(files: Sequence[DataFile], reading: Reading) -> list[Dataset]:
    calls = [recognise_calls(file.layout, reading.options) for file in files]
    return [read_sequencing(list(filter(None, calls)), reading.options)]


CALLS = Reader(_recognise, _read)

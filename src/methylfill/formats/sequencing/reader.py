"""Sequencing calls as a format. The files of a run are read together, since they pool their strands."""

from collections.abc import Sequence

from methylfill.core.dataset import Dataset
from methylfill.formats.options import ReadOptions
from methylfill.formats.reader import DataFile, Reader, Reading
from methylfill.formats.sequencing.calls import Calls, Unreadable
from methylfill.formats.sequencing.choosing import best_files
from methylfill.formats.sequencing.pooling import read_sequencing
from methylfill.formats.sequencing.recognise import recognise_calls


def _found(files: Sequence[DataFile], options: ReadOptions) -> list[tuple[DataFile, Calls | Unreadable]]:
    return [(file, calls) for file in files if (calls := recognise_calls(file.layout, options))]


def _read(files: Sequence[DataFile], reading: Reading) -> list[Dataset]:
    inputs = []
    for file, calls in _found(files, reading.options):
        if isinstance(calls, Unreadable):
            raise file.error(calls.reason)
        inputs.append(calls)
    return [read_sequencing(inputs, reading.options, reading.known_cpgs)]


CALLS = Reader(
    recognise=lambda file, options: bool(_found([file], options)),
    read=_read,
    choose=lambda files, options: best_files(dict(_found(files, options))),
)

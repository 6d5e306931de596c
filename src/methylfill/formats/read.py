"""Read any supported input. The format is recognised from the content, never from the extension."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from methylfill.core import progress
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import listing
from methylfill.formats.containers import HDF5, PARQUET, unwrap
from methylfill.formats.folders import data_files
from methylfill.formats.h5ad.anndata import read_anndata, read_anndata_file
from methylfill.formats.matrices.columns import BETA, ID_NAMES
from methylfill.formats.matrices.delimited import read_matrix
from methylfill.formats.matrices.frames import read_frame, read_parquet
from methylfill.formats.matrices.geo import is_series_matrix, read_series_matrix
from methylfill.formats.naming import read_names, sample_name
from methylfill.formats.options import ReadOptions
from methylfill.formats.sequencing.calls import Calls, recognise_calls
from methylfill.formats.sequencing.pooling import read_sequencing
from methylfill.text.input_file import InputFile
from methylfill.text.layout import find_layout


def _read_table(source: InputFile, options: ReadOptions) -> Dataset | Calls:
    layout = find_layout(source, ID_NAMES)
    if calls := recognise_calls(layout, options):
        return calls
    with progress.step(f"Reading {source.file_name}"):
        return read_matrix(layout, options)


# The first whose test passes reads the file. Calls wait, because the files of a run pool their strands together.
READERS: tuple[tuple[Callable[[InputFile], bool], Callable[[InputFile, ReadOptions], Dataset | Calls]], ...] = (
    (lambda source: source.head.startswith(HDF5), read_anndata_file),
    (lambda source: source.head.startswith(PARQUET), read_parquet),
    (is_series_matrix, read_series_matrix),
    (lambda source: True, _read_table),
)


def _read(source: InputFile, options: ReadOptions) -> Dataset | Calls:
    source = unwrap(source)
    return next(read for recognise, read in READERS if recognise(source))(source, options)


@contextmanager
def _room_to_work() -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        raise MethylfillError(
            "Large inputs are held in the temporary folder, which cannot be written: "
            f"{os.strerror(fault.errno) if fault.errno else fault}. "
            "Set TMPDIR to a folder with more free space."
        ) from fault


def _name_lone_samples(sources: list[InputFile], parts: list[Dataset | Calls]) -> list[Dataset | Calls]:
    """A column called "beta" names no sample: where that matters, the file's name does."""

    def generic(part: Dataset | Calls) -> str | None:
        if isinstance(part, Calls) or part.shape[0] != 1:
            return None
        name = part.samples["sample_id"][0]
        return name if name.lower() == "value" or ((match := BETA.fullmatch(name)) and not match["sample"]) else None

    times = Counter(map(generic, parts))
    return [
        replace(part, samples=part.samples.with_columns(sample_id=pl.lit(sample_name(source))))
        if isinstance(part, Dataset) and generic(part) and (source.name or times[generic(part)] > 1)
        else part
        for source, part in zip(sources, parts, strict=True)
    ]


def read_inputs(paths: Sequence[Path], options: ReadOptions) -> list[Dataset]:
    """A dataset for each matrix, and one for each run of sequencing files. Folders are searched."""
    names, sources, skipped = read_names(options.names), [], []
    for path in paths:
        files, others = data_files(path) if path.is_dir() else ([path], [])
        sources += [InputFile(file, names.get(file.absolute())) for file in files]
        skipped += [file.name for file in others if not any(file.samefile(used) for used in options.paths())]
    if not sources:
        raise MethylfillError("There is nothing to read. Give at least one file or folder.")
    datasets: list[Dataset] = []
    with _room_to_work():
        parts = _name_lone_samples(sources, [_read(source, options) for source in sources])
        for _, run in groupby(parts, type):
            alike = list(run)
            calls = [part for part in alike if isinstance(part, Calls)]
            datasets += [read_sequencing(calls, options)] if calls else [p for p in alike if isinstance(p, Dataset)]
    if skipped:
        message = f"Not read from the folder, as holding no methylation values: {listing(skipped)}."
        datasets[0] = datasets[0].with_notice("skipped-files", message, "info")
    return datasets


def from_memory(data: Any, options: ReadOptions) -> Dataset:
    """From a DataFrame of pandas or Polars, or an AnnData. The values are copied."""
    with _room_to_work():
        return (
            read_anndata(data, options)
            if hasattr(data, "var_names") and hasattr(data, "uns")
            else read_frame(data, options)
        )

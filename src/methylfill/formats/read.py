"""Read any supported input. The format is recognised from the content, never from the extension."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import listing
from methylfill.formats.archives import is_archive, unpacked
from methylfill.formats.containers import unwrap
from methylfill.formats.folders import search_folder
from methylfill.formats.h5ad.anndata import read_anndata
from methylfill.formats.matrices.columns import BETA
from methylfill.formats.matrices.frames import read_frame
from methylfill.formats.naming import read_names, sample_name
from methylfill.formats.options import ReadOptions
from methylfill.formats.reader import CpGLookup, DataFile, ManifestLookup, Reading, no_manifests
from methylfill.formats.registry import binary_format_of, format_of

MOST_LISTED = 200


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


def _name_lone_samples(parts: list[Dataset], files: list[DataFile | None]) -> list[Dataset]:
    """A column called "beta" names no sample: where that matters, the name of the dataset's one file does."""

    def generic(part: Dataset) -> str | None:
        if part.shape[0] != 1:
            return None
        name = part.samples["sample_id"][0]
        return name if name.lower() == "value" or ((match := BETA.fullmatch(name)) and not match["sample"]) else None

    times = Counter(map(generic, parts))
    return [
        replace(part, samples=part.samples.with_columns(sample_id=pl.lit(sample_name(file))))
        if file and generic(part) and (file.name or times[generic(part)] > 1)
        else part
        for part, file in zip(parts, files, strict=True)
    ]


def _opened(files: Sequence[DataFile], options: ReadOptions) -> Iterator[DataFile]:
    """In their order, except that the files of a format that pairs them all stand where its first does."""
    formats = [binary_format_of(file, options) for file in files]
    places = [formats.index(known) if known and known.reader.pairs_files else at for at, known in enumerate(formats)]
    for at in sorted(range(len(files)), key=places.__getitem__):
        yield files[at] if formats[at] else unwrap(files[at])


def _read(files: Sequence[DataFile], reading: Reading) -> list[Dataset]:
    datasets: list[Dataset] = []
    origins: list[DataFile | None] = []
    for known, run in groupby(_opened(files, reading.options), lambda file: format_of(file, reading.options)):
        alike = list(run)
        parts = known.reader.read(alike, reading)
        datasets += parts
        origins += alike if len(parts) == len(alike) else [None] * len(parts)
    return _name_lone_samples(datasets, origins)


def read_inputs(
    paths: Sequence[Path], options: ReadOptions, manifests: ManifestLookup = no_manifests, known_cpgs: CpGLookup = list
) -> list[Dataset]:
    """A dataset for each matrix, run of sequencing files and platform of IDATs. Folders and archives are searched."""
    names, sources, passed_over = read_names(options.names), [], []
    with _room_to_work(), ExitStack() as archives:
        for path in paths:
            file = DataFile(path, names.get(path.absolute()))
            if not path.is_dir() and not is_archive(file):
                sources.append(file)
                continue
            folder = path if path.is_dir() else archives.enter_context(unpacked(file))
            contents = search_folder(folder, names, options)
            sources += contents.chosen
            passed_over += [f"{other.relative_to(folder)}{'/' * other.is_dir()}" for other in contents.passed_over]
        if not sources:
            raise MethylfillError("There is nothing to read. Give at least one file or folder.")
        datasets = _read(sources, Reading(options, manifests, known_cpgs))
    if passed_over:
        message = (
            "Passed over in the folder, as holding no methylation values, being an earlier result or repeating a "
            f"sample's better file: {listing(passed_over, MOST_LISTED)}."
        )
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

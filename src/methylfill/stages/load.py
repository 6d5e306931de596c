"""The one loader: any supported inputs, on disk or in memory, to one dataset."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from methylfill.annotation.known_cpgs import known_cpgs
from methylfill.annotation.manifests import find_manifests
from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.formats.containers import HDF5
from methylfill.formats.matrices.detection import mask_undetected
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import from_memory, read_inputs
from methylfill.merging.align import align
from methylfill.merging.prepare import prepare
from methylfill.merging.samples import add_sheet, group_the_rest, join_samples, name_pairs
from methylfill.merging.stack import stack
from methylfill.merging.target import add_target, identify, read_target
from methylfill.text.input_file import InputFile


def load(
    inputs: Sequence[Any],
    reading: ReadOptions,
    genome: GenomeOptions,
    sheet: Any = None,
    on_read: Callable[[list[Dataset]], None] = lambda parts: None,
) -> Dataset:
    """`inputs` are paths, datasets, DataFrames or AnnData. `sheet` is a DataFrame in place of --samples."""
    # A target that cannot be had fails before the long reading. A result may have its target already.
    wanted = read_target(genome) if genome.target and not any(map(_opens_at_once, inputs[:1])) else None
    positions = partial(known_cpgs, genome, wanted.cpgs["probe_id"] if wanted else None)
    parts: list[Dataset] = []
    for are_files, items in groupby(inputs, lambda item: isinstance(item, Path)):
        if are_files:
            parts += read_inputs(list(items), reading, partial(find_manifests, genome), positions)
        else:
            parts += [item if isinstance(item, Dataset) else from_memory(item, reading) for item in items]
    if not parts:
        raise MethylfillError("There is nothing to read. Give at least one file, folder or table.")
    on_read(parts)
    if reading.detection_p_values:
        p_values, *_ = read_inputs(
            [reading.detection_p_values], ReadOptions(zeros="measured", samples_in=reading.samples_in)
        )
        parts = mask_undetected(parts, p_values, reading)
    return assemble(parts, reading, genome, wanted, sheet)


def assemble(
    parts: list[Dataset], reading: ReadOptions, genome: GenomeOptions, wanted: Dataset | None = None, sheet: Any = None
) -> Dataset:
    """All of `load` after the reading. What it gave before comes back unchanged, so stages may be chained."""
    parts = [prepare(part, genome) for part in parts]
    dataset = parts[0] if len(parts) == 1 else merge(parts, genome)
    if (sheet := reading.samples if sheet is None else sheet) is not None:
        dataset = add_sheet(dataset, sheet, reading.ignore_extra_samples)
    if genome.target and not identify(genome.target).items() <= dataset.record.get("target", {}).items():
        dataset = add_target(dataset, wanted or read_target(genome), genome)
    return dataset.with_record(genome=genome.build) if genome.build and not dataset.record.get("genome") else dataset


def merge(parts: list[Dataset], genome: GenomeOptions) -> Dataset:
    alignment = align(name_pairs(parts), genome)
    return group_the_rest(stack(alignment, join_samples(alignment.parts)))


def _opens_at_once(item: Any) -> bool:
    return item.is_file() and InputFile(item).head.startswith(HDF5) if isinstance(item, Path) else True

"""The import stage: any supported inputs to one dataset."""

from collections.abc import Sequence
from pathlib import Path

from methylfill.annotation.annotate import annotate
from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset
from methylfill.formats.containers import HDF5
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import read_inputs
from methylfill.merging.align import align
from methylfill.merging.prepare import prepare
from methylfill.merging.samples import add_sheet, group_the_rest, join_samples, name_pairs
from methylfill.merging.stack import stack
from methylfill.merging.target import add_target, identify, read_target
from methylfill.qc.filters import apply_filters
from methylfill.qc.options import FilterOptions
from methylfill.text.input_file import InputFile


def load(inputs: Sequence[Path], reading: ReadOptions, genome: GenomeOptions) -> Dataset:
    # A target that cannot be had fails before the long reading. An h5ad opens at once, and may have its target already.
    wanted = read_target(genome) if genome.target and not any(map(_is_hdf5, inputs[:1])) else None
    return assemble(read_inputs(inputs, reading), reading, genome, wanted)


def load_annotated(
    inputs: Sequence[Path], reading: ReadOptions, genome: GenomeOptions, filters: FilterOptions | None = None
) -> Dataset:
    """A dataset that is ready to be filled or scored."""
    dataset = load(inputs, reading, genome)
    return annotate(apply_filters(dataset, filters) if filters else dataset, genome)


def assemble(
    parts: list[Dataset], reading: ReadOptions, genome: GenomeOptions, wanted: Dataset | None = None
) -> Dataset:
    """All of `load` after the reading. What it gave before comes back unchanged, so stages may be chained."""
    parts = [prepare(part, genome) for part in parts]
    dataset = parts[0] if len(parts) == 1 else merge(parts, genome)
    if reading.samples is not None:
        dataset = add_sheet(dataset, reading.samples, reading.ignore_extra_samples)
    if genome.target and not identify(genome.target).items() <= dataset.record.get("target", {}).items():
        dataset = add_target(dataset, wanted or read_target(genome), genome)
    return dataset.with_record(genome=genome.build) if genome.build and not dataset.record.get("genome") else dataset


def merge(parts: list[Dataset], genome: GenomeOptions) -> Dataset:
    alignment = align(name_pairs(parts), genome)
    return group_the_rest(stack(alignment, join_samples(alignment.parts)))


def _is_hdf5(path: Path) -> bool:
    return path.is_file() and InputFile(path).head.startswith(HDF5)

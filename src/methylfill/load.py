"""The import stage: any supported inputs to one dataset."""

from collections.abc import Sequence
from pathlib import Path

from methylfill.dataset import Dataset
from methylfill.genome.options import GenomeOptions
from methylfill.io.options import ReadOptions
from methylfill.io.read import read_inputs
from methylfill.io.sheet import join_sheet


def load(inputs: Sequence[Path], reading: ReadOptions, genome: GenomeOptions) -> Dataset:
    return assemble(read_inputs(inputs, reading), reading, genome)


def assemble(parts: list[Dataset], reading: ReadOptions, genome: GenomeOptions) -> Dataset:
    return join_sheet(parts[0], reading.samples, reading.ignore_extra_samples) if reading.samples else parts[0]

"""The files of a sharded job: a model, shards of the matrix, and each shard's filled part."""

from itertools import chain
from pathlib import Path

from methylfill.annotation.options import GenomeOptions
from methylfill.core import progress
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.filling import shards
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Cells
from methylfill.filling.shards import CLASSES
from methylfill.formats.writing.atomic import atomic_folder
from methylfill.formats.writing.bundles import read_bundle, write_bundle
from methylfill.stages.filling import OFFLINE, load_reference

MODEL_FILE = "model.npz"


def split(dataset: Dataset, options: FillOptions, count: int, folder: Path, genome: GenomeOptions = OFFLINE) -> int:
    """Write the model and the shards, and give their number: a small matrix may have fewer tiles than `count`."""
    head, model, contents = shards.split(dataset, options, load_reference(options.reference, genome), count)
    with atomic_folder(folder) as staging, progress.step("Writing shards"):
        write_bundle(staging / MODEL_FILE, "model", [head, model])
        for number, items in enumerate(contents, 1):
            write_bundle(staging / f"shard-{number:04}.npz", "shard", items)
    return head.shards


def fill_shard(shard: Path, model_file: Path, output: Path) -> None:
    fitted, model = read_bundle(model_file, "model", CLASSES)
    pieces = read_bundle(shard, "shard", CLASSES)
    header = next(pieces)
    if header.job != fitted.job:
        raise MethylfillError(
            f"{shard} and {model_file} come from different runs of `shard split`. Give one run's files."
        )
    with progress.step(f"Filling shard {header.shard} of {header.shards}"):
        write_bundle(output, "part", chain([header], shards.fill_pieces(model, pieces)))


def gather(dataset: Dataset, options: FillOptions, folder: Path, genome: GenomeOptions = OFFLINE) -> Dataset:
    shards.check_shardable(options)
    fitted = next(read_bundle(folder / MODEL_FILE, "model", CLASSES))
    parts = {}
    for path in sorted(folder.glob("part-*.npz")):
        header = next(read_bundle(path, "part", CLASSES))
        if (header.job, header.shards) == (fitted.job, fitted.shards):
            parts[header.shard] = path
    if absent := sorted(set(range(1, fitted.shards + 1)) - parts.keys()):
        raise MethylfillError(
            f"{folder}: {len(absent)} of {fitted.shards} parts are absent, first part-{absent[0]:04}.npz. "
            "Run `shard fill` on every shard."
        )
    cells = (item for path in parts.values() for item in read_bundle(path, "part", CLASSES) if isinstance(item, Cells))
    return shards.gather(dataset, options, load_reference(options.reference, genome), fitted, cells, str(folder))

"""Spread boost over many tasks: fit once, fill stretches of the genome apart, and gather them.

A shard is a run of the very tiles that one process would fill, so the result is the same to the last bit.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from methylfill.core import progress
from methylfill.core.dataset import GAP_KINDS, Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import sample_blocks
from methylfill.core.parallel import thread_map
from methylfill.filling.boost.model import fit
from methylfill.filling.boost.stored import STORED_CLASSES
from methylfill.filling.boost.tiles import Genome, Piece
from methylfill.filling.fill import fill, open_gaps, pose, with_evidence
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Cells, Problem, Solution
from methylfill.filling.registry import METHODS
from methylfill.formats.writing.atomic import atomic_folder
from methylfill.formats.writing.bundles import read_bundle, write_bundle

MODEL_FILE = "model.npz"


@dataclass(frozen=True)
class Ticket:
    """Heads every file of a job, so that files of two jobs are never mixed."""

    job: str
    shard: int
    shards: int
    details: dict[str, Any] | None = None


CLASSES = (Ticket, Cells, *STORED_CLASSES)


def _only_boost(options: FillOptions) -> None:
    if options.method != "boost" or options.sporadic_method not in (None, "boost"):
        raise MethylfillError(
            "Only the method boost can be sharded. Leave out --method and --sporadic-method, or the shards."
        )


def _fingerprint(problem: Problem, options: FillOptions) -> str:
    digest = hashlib.sha256(
        json.dumps([options.seed, problem.panel and problem.panel.checksum, problem.shape]).encode()
    )
    for array in (problem.gaps.missing_bits, problem.gaps.groups, problem.gaps.sex, problem.sites.pos):
        digest.update(np.ascontiguousarray(array).data)
    digest.update(np.nan_to_num(problem.measured(next(sample_blocks(problem.shape)))).tobytes())
    return digest.hexdigest()


def split(dataset: Dataset, options: FillOptions, shards: int, folder: Path) -> int:
    """Write the model and the shards, and give their number: a small matrix may have fewer tiles than `shards`."""
    _only_boost(options)
    problem = pose(dataset, GAP_KINDS)
    kinds = tuple(kind for kind, count in open_gaps(problem).items() if count)
    problem = with_evidence(replace(problem, kinds=kinds), METHODS["boost"], options)
    genome, job = Genome(problem), _fingerprint(problem, options)
    with threadpool_limits(1), progress.step("Fitting boost"):
        model, details = fit(problem, genome, options.seed)
    cores = list(genome.tiling.cores())
    runs = np.array_split(np.arange(len(cores)), min(shards, len(cores)))

    def contents(number: int) -> Iterator[Ticket | Piece]:
        yield Ticket(job, number, len(runs))
        yield from (genome.piece(cores[index]) for index in runs[number - 1])

    with atomic_folder(folder) as staging, progress.step("Writing shards"):
        write_bundle(staging / MODEL_FILE, "model", [Ticket(job, 0, len(runs), details), model])
        for number in range(1, len(runs) + 1):
            write_bundle(staging / f"shard-{number:04}.npz", "shard", contents(number))
    return len(runs)


def fill_shard(shard: Path, model_file: Path, output: Path) -> None:
    fitted, model = read_bundle(model_file, "model", CLASSES)
    pieces = read_bundle(shard, "shard", CLASSES)
    ticket = next(pieces)
    if ticket.job != fitted.job:
        raise MethylfillError(
            f"{shard} and {model_file} come from different runs of `shard split`. Give one run's files."
        )

    def contents() -> Iterator[Ticket | Cells]:
        yield ticket
        for found in thread_map(model.fill, pieces):
            yield from (
                replace(cells, samples=cells.samples.astype(np.int32), cpgs=cells.cpgs.astype(np.int32))
                for cells in found
            )

    with threadpool_limits(1), progress.step(f"Filling shard {ticket.shard} of {ticket.shards}"):
        write_bundle(output, "part", contents())


def gather(dataset: Dataset, options: FillOptions, folder: Path) -> Dataset:
    _only_boost(options)
    fitted = next(read_bundle(folder / MODEL_FILE, "model", CLASSES))
    parts = {}
    for path in sorted(folder.glob("part-*.npz")):
        ticket = next(read_bundle(path, "part", CLASSES))
        if (ticket.job, ticket.shards) == (fitted.job, fitted.shards):
            parts[ticket.shard] = path
    if absent := sorted(set(range(1, fitted.shards + 1)) - parts.keys()):
        raise MethylfillError(
            f"{folder}: {len(absent)} of {fitted.shards} parts are absent, first part-{absent[0]:04}.npz. "
            "Run `shard fill` on every shard."
        )

    def from_parts(problem: Problem, options: FillOptions) -> Solution:
        if _fingerprint(problem, options) != fitted.job:
            raise MethylfillError(f"{folder}: these parts are of other data or options. Give those of `shard split`.")
        items = (item for path in parts.values() for item in read_bundle(path, "part", CLASSES))
        return Solution((item for item in items if isinstance(item, Cells)), fitted.details)

    return fill(dataset, options, solve=from_parts)

"""Spread boost over many tasks: fit once, fill stretches of the genome apart, and gather them.

A shard is a run of the very tiles that one process would fill, so the result is the same to the last bit.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from methylfill.core import progress
from methylfill.core.dataset import GAP_KINDS, Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import sample_blocks
from methylfill.core.panel import Reference
from methylfill.core.parallel import thread_map
from methylfill.filling.boost.model import Model, fit
from methylfill.filling.boost.stored import STORED_CLASSES
from methylfill.filling.boost.tiles import Genome, Piece
from methylfill.filling.fill import build_problem, fill, open_gaps, with_panel
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Cells, Problem, Solution
from methylfill.filling.registry import METHODS


@dataclass(frozen=True)
class JobHeader:
    """Heads every file of a job, so that files of two jobs are never mixed."""

    job: str
    shard: int
    shards: int
    details: dict[str, Any] | None = None


CLASSES = (JobHeader, Cells, *STORED_CLASSES)


def check_shardable(options: FillOptions) -> None:
    if not all(METHODS[name].shardable for name in (options.method, options.sporadic_method) if name):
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


def split(
    dataset: Dataset, options: FillOptions, reference: Reference | None, count: int
) -> tuple[JobHeader, Model, list[Iterator[JobHeader | Piece]]]:
    """The model with its header, and the contents of at most `count` shards, which are cut as they are read."""
    check_shardable(options)
    problem = build_problem(dataset, GAP_KINDS)
    kinds = tuple(kind for kind, gaps in open_gaps(problem).items() if gaps)
    problem = with_panel(replace(problem, kinds=kinds), METHODS[options.method], reference)
    genome, job = Genome(problem), _fingerprint(problem, options)
    with threadpool_limits(1), progress.step("Fitting boost"):
        model, details = fit(problem, genome, options.seed)
    cores = list(genome.tiling.cores())
    runs = np.array_split(np.arange(len(cores)), min(count, len(cores)))

    def contents(number: int) -> Iterator[JobHeader | Piece]:
        yield JobHeader(job, number, len(runs))
        yield from (genome.piece(cores[index]) for index in runs[number - 1])

    return JobHeader(job, 0, len(runs), details), model, [contents(number) for number in range(1, len(runs) + 1)]


def fill_pieces(model: Model, pieces: Iterable[Piece]) -> Iterator[Cells]:
    with threadpool_limits(1):
        for found in thread_map(model.fill, pieces):
            yield from (
                replace(cells, samples=cells.samples.astype(np.int32), cpgs=cells.cpgs.astype(np.int32))
                for cells in found
            )


def gather(
    dataset: Dataset,
    options: FillOptions,
    reference: Reference | None,
    fitted: JobHeader,
    cells: Iterable[Cells],
    label: str,
) -> Dataset:
    """Put the filled cells of every shard into the dataset that was split. `label` says where they come from."""

    def from_parts(problem: Problem, options: FillOptions) -> Solution:
        if _fingerprint(problem, options) != fitted.job:
            raise MethylfillError(f"{label}: these parts are of other data or options. Give those of `shard split`.")
        return Solution(cells, fitted.details or {})

    return fill(dataset, options, reference=reference, solve=from_parts)

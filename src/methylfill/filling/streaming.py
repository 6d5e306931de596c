"""What the methods share: passes over the matrix, and the value of a cell that a method has nothing for."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import ALL, Floats, Ints, Mask, cpg_blocks, sample_blocks
from methylfill.core.numerics import mean_of, ratio, zeroed
from methylfill.core.parallel import thread_map
from methylfill.filling.problem import Cells, Problem, Solution

Reader = Callable[[slice, slice], Floats]


def mean_filled(values: Floats) -> Floats:
    """samples × CpGs, with each gap set to its CpG's mean."""
    return np.where(np.isnan(values), mean_of(values), values)


def refuse_size(method: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise MethylfillError(
            f"The method {method} handles at most {limit:,} {unit}, and this matrix has {size:,}. "
            "Use the method boost, which has no such limit."
        )


def draw_cpgs(eligible: Mask, most: int, seed: int) -> Ints:
    """A seeded choice among the eligible CpGs, in the matrix's order."""
    cpgs = np.flatnonzero(eligible)
    return cpgs if len(cpgs) <= most else np.sort(np.random.default_rng(seed).choice(cpgs, most, replace=False))


def read_cpgs(read: Reader, shape: tuple[int, int], cpgs: Ints) -> Floats:
    """All samples at these CpGs, which are in ascending order."""
    values = np.empty((shape[0], len(cpgs)), np.float32)
    for block in cpg_blocks(shape):
        start, stop = np.searchsorted(cpgs, [block.start, block.stop])
        if stop > start:
            values[:, start:stop] = read(ALL, block).take(cpgs[start:stop] - block.start, axis=1)
    return values


def presence_patterns(present: Mask) -> Iterator[tuple[Mask, Ints]]:
    """Each distinct column of a groups × CpGs mask, with the CpGs that share it."""
    if present.size:
        packed = np.packbits(present, axis=0)
        order = np.lexsort(packed)
        changes = np.flatnonzero((packed[:, order[1:]] != packed[:, order[:-1]]).any(axis=0)) + 1
        for cpgs in np.split(order, changes):
            yield present[:, cpgs[0]], cpgs


class Fallback:
    """The CpG's mean across samples or, where no sample has the CpG, the sample's mean."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @cached_property
    def means(self) -> tuple[Floats, Floats]:
        """Of each sample, and of each CpG."""
        samples, cpgs = self.problem.shape
        of_samples, total, count = np.empty(samples, np.float32), np.zeros(cpgs), np.zeros(cpgs, np.int32)
        for block in sample_blocks(self.problem.shape):
            filled, have = zeroed(self.problem.measured(block))
            of_samples[block] = ratio(filled.sum(1, np.float64), have.sum(1))
            total += filled.sum(0, np.float64)
            count += have.sum(0, np.int32)
        return of_samples, ratio(total, count)

    def __call__(self, samples: Ints, cpgs: Ints) -> Floats:
        of_samples, of_cpgs = self.means
        values = of_cpgs[cpgs]
        return np.where(np.isnan(values), of_samples[samples], values)


def solution(problem: Problem, pieces: Iterable[Cells], **details: Any) -> Solution:
    """Give the fallback to the estimates that are NaN. The record counts them as `fallback_cells`."""
    records = {kind.name.lower(): {**details, "fallback_cells": 0} for kind in problem.kinds}
    fallback = Fallback(problem)

    def completed() -> Iterator[Cells]:
        for cells in pieces:
            lacking = np.flatnonzero(np.isnan(cells.values))
            samples, cpgs = cells.samples[lacking], cells.cpgs[lacking]
            if len(lacking):
                cells.values[lacking] = fallback(samples, cpgs)
                kinds = problem.gaps.group_kinds[problem.gaps.groups[samples], cpgs]
                counts = np.bincount(kinds[~np.isnan(cells.values[lacking])], minlength=len(Source))
                for kind in problem.kinds:
                    records[kind.name.lower()]["fallback_cells"] += int(counts[kind])
            yield cells

    return Solution(completed(), records)


def by_cpgs(problem: Problem, estimate: Callable[[slice, Ints, Ints], Floats], **details: Any) -> Solution:
    """`estimate(block, samples, cpgs)` gives the values of those cells, whose CpGs count from the block's start."""

    def work(block: slice) -> Cells:
        samples, cpgs = np.divmod(np.flatnonzero(problem.wanted(ALL, block)), block.stop - block.start)
        values = estimate(block, samples, cpgs) if len(cpgs) else np.empty(0, np.float32)
        return Cells(samples, cpgs + block.start, values)

    return solution(problem, thread_map(work, cpg_blocks(problem.shape)), **details)


def by_samples(problem: Problem, estimate: Callable[[int, Floats, Ints], Floats], **details: Any) -> Solution:
    """`estimate(sample, its measured values, cpgs)` gives the sample's values at those CpGs."""

    def work(block: slice) -> Cells:
        samples = np.arange(block.start, block.stop)
        cpgs = [np.flatnonzero(row) for row in problem.wanted(block)]
        values = [
            estimate(sample, row, gaps) if len(gaps) else row[:0]
            for sample, row, gaps in zip(samples.tolist(), problem.measured(block), cpgs, strict=True)
        ]
        return Cells(samples.repeat([len(gaps) for gaps in cpgs]), np.concatenate(cpgs), np.concatenate(values))

    return solution(problem, thread_map(work, sample_blocks(problem.shape)), **details)

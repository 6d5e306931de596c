"""cpg-knn: the mean of the CpGs that vary across samples most like the one with the gap."""

from collections.abc import Iterator

import numpy as np

from methylfill.core.grid import Floats, Ints
from methylfill.core.parallel import thread_map
from methylfill.filling.method_options import KnnOptions
from methylfill.filling.methods.nearest import distances, mean_of_nearest, squared_differences
from methylfill.filling.problem import Cells, Problem, Solution
from methylfill.filling.streaming import mean_filled, read_cpgs, refuse_size, solution

NEIGHBOURS = 10
CLUSTER_CPGS = 1500
MOST_CELLS = 1 << 27
POWER_ITERATIONS = 8


def _clusters(rows: Floats, members: Ints) -> Iterator[Ints]:
    """Halve the CpGs along their first principal axis until each part is small enough to search in full."""
    if len(members) <= CLUSTER_CPGS:
        yield members
        return
    some = rows[members[:: len(members) // CLUSTER_CPGS]]
    some -= some.mean(axis=0)
    axis = some[np.square(some).sum(axis=1).argmax()]
    for _ in range(POWER_ITERATIONS):
        axis = some @ axis @ some
        axis /= np.linalg.norm(axis) or 1
    for half in np.array_split(np.argsort(rows[members] @ axis, kind="stable"), 2):
        yield from _clusters(rows, members[half])


def solve(problem: Problem, options: KnnOptions) -> Solution:
    refuse_size("cpg-knn", problem.shape[0] * problem.shape[1], MOST_CELLS, "cells")
    neighbours = options.neighbours or NEIGHBOURS
    cpgs = np.flatnonzero(problem.gaps.present.any(axis=0))
    values, wanted = read_cpgs(problem.measured, problem.shape, cpgs), problem.wanted()

    def search(members: Ints) -> Cells:
        rows, gaps = np.ascontiguousarray(values[:, members].T), wanted[:, cpgs[members]].T
        asking = np.flatnonzero(gaps.any(axis=1))
        distance = distances(squared_differences(rows[asking], rows))
        # A float that is not negative sorts as its bits do. With the index below them, one fast sort is a stable one.
        keys = np.sort((distance.view(np.int32).astype(np.int64) << 32) | np.arange(len(rows)), axis=1)
        reachable = (keys >> 32).astype(np.int32).view(np.float32) < np.inf
        queries, samples = np.nonzero(gaps[asking])
        found = mean_of_nearest(rows, keys & 0xFFFFFFFF, reachable.astype(np.float32), queries, samples, neighbours)
        return Cells(samples, cpgs[members[asking[queries]]], found)

    clusters = _clusters(np.ascontiguousarray(mean_filled(values).T), np.arange(len(cpgs)))
    return solution(problem, thread_map(search, clusters), neighbours=neighbours)

"""knn, fknn and ref-knn: the mean of the samples that are most like the one with the gap."""

from collections.abc import Callable

import numpy as np

from methylfill.core.errors import MethylfillError
from methylfill.core.grid import ALL, Floats, Ints, Mask, cpg_blocks, spans
from methylfill.core.numerics import Doubles
from methylfill.core.parallel import thread_map
from methylfill.filling.method_options import KnnOptions
from methylfill.filling.methods.conditional import MAX_SAMPLES, Submatrix, best_of, submatrix_at, training_submatrix
from methylfill.filling.methods.nearest import distances, mean_of_nearest, squared_differences
from methylfill.filling.problem import Problem, Solution
from methylfill.filling.streaming import by_cpgs, draw_cpgs, read_cpgs, refuse_size

NEIGHBOURS = (1, 2, 3, 5, 8, 12, 20, 30, 50)
DISTANCE_CPGS = 2048
TRIAL_CELLS = 1 << 17
# Identical samples get a very large weight, not an infinite one.
CLOSEST = 1e-7


class DonorRanking:
    """Each sample's donors, nearest first."""

    def __init__(self, distance: Floats, weighted: bool) -> None:
        self.order = np.argsort(distance, axis=1, kind="stable")
        ranked = np.take_along_axis(distance, self.order, axis=1)
        self.weights = 1 / ranked.clip(CLOSEST) if weighted else np.isfinite(ranked).astype(np.float32)

    def mean(self, values: Floats, samples: Ints, cpgs: Ints, neighbours: int, among: Mask | None = None) -> Floats:
        order, weights = self.order, self.weights
        if among is not None and not among.all():
            kept = among[order]
            order, weights = order[kept].reshape(len(kept), -1), weights[kept].reshape(len(kept), -1)
        return mean_of_nearest(values, order, weights, samples, cpgs, neighbours)

    def mean_in(self, part: Submatrix, samples: Ints, cpgs: Ints, neighbours: int) -> Floats:
        """Passes over the groups that lack a CpG at once: they are often all of a sample's nearest."""
        values = np.empty(len(cpgs), np.float32)
        for donors, alike in part.patterns():
            cells = np.flatnonzero(np.isin(cpgs, alike, kind="table"))
            values[cells] = self.mean(part.values, samples[cells], cpgs[cells], neighbours, donors)
        return values


def _distances(problem: Problem, donors: Callable[[slice, Floats], Floats]) -> Floats:
    def differences(block: slice) -> Doubles:
        ours = problem.measured(ALL, block)
        theirs = donors(block, ours)
        total = np.zeros((2, len(ours), len(theirs)))
        for span in spans(ours.shape[1], DISTANCE_CPGS):
            total += squared_differences(ours[:, span], theirs[:, span])
        return total

    return distances(np.asarray(sum(thread_map(differences, cpg_blocks(problem.shape)))))


def _within_cohort(name: str, problem: Problem, options: KnnOptions, weighted: bool) -> Solution:
    refuse_size(name, problem.shape[0], MAX_SAMPLES, "samples")
    ranking = DonorRanking(_distances(problem, lambda block, ours: ours), weighted)

    def choose() -> int:
        trial, truth = training_submatrix(problem, None, options.seed).hiding(options.seed)
        samples, cpgs = np.nonzero(np.isnan(trial.values) & ~np.isnan(truth))
        return best_of(NEIGHBOURS, lambda count: ranking.mean_in(trial, samples, cpgs, count), truth[samples, cpgs])

    neighbours = options.neighbours or choose()
    return by_cpgs(
        problem,
        lambda block, samples, cpgs: ranking.mean_in(submatrix_at(problem, block), samples, cpgs, neighbours),
        neighbours=neighbours,
    )


def knn(problem: Problem, options: KnnOptions) -> Solution:
    return _within_cohort("knn", problem, options, weighted=False)


def fknn(problem: Problem, options: KnnOptions) -> Solution:
    return _within_cohort("fknn", problem, options, weighted=True)


def ref_knn(problem: Problem, options: KnnOptions) -> Solution:
    if problem.panel is None or not np.isfinite(problem.panel.betas).any():
        raise MethylfillError(
            "The method ref-knn needs a reference that has the input's CpGs, and this one has none of them. "
            "Give a panel or a matrix of the same platform as --reference."
        )
    panel = problem.panel.donors if len(problem.panel.donors) else problem.panel.profiles
    ranking = DonorRanking(_distances(problem, lambda block, ours: panel[:, block]), weighted=False)
    in_panel = ~np.isnan(np.fmax.reduce(panel, axis=0))

    def estimate(donors: Floats, known: Mask, samples: Ints, cpgs: Ints, count: int) -> Floats:
        values, cells = np.full(len(cpgs), np.nan, np.float32), known[cpgs]
        values[cells] = ranking.mean(donors, samples[cells], cpgs[cells], count)
        return values

    def choose() -> int:
        eligible = in_panel & problem.gaps.present.any(axis=0)
        chosen = draw_cpgs(eligible, max(1, TRIAL_CELLS // problem.shape[0]), options.seed)
        truth = read_cpgs(problem.measured, problem.shape, chosen)
        (samples, cpgs), donors = np.nonzero(~np.isnan(truth)), panel.take(chosen, axis=1)
        return best_of(NEIGHBOURS, lambda count: ranking.mean(donors, samples, cpgs, count), truth[samples, cpgs])

    neighbours = min(options.neighbours or choose(), len(panel))
    return by_cpgs(
        problem,
        lambda block, samples, cpgs: estimate(panel[:, block], in_panel[block], samples, cpgs, neighbours),
        neighbours=neighbours,
    )

"""missforest: each sample in turn is predicted from the others by a random forest."""

import numpy as np

from methylfill.filling.method_options import MissForestOptions
from methylfill.filling.methods.forest import forest_predict
from methylfill.filling.problem import Cells, Problem, Solution
from methylfill.filling.streaming import draw_cpgs, mean_filled, read_cpgs, refuse_size, solution

TREES = 20
ROUNDS = 2
EXAMPLES = 40_000
EXAMPLES_PER_TREE = 2000
MOST_SAMPLES = 1000
MOST_CELLS = 1 << 27


def missforest(problem: Problem, options: MissForestOptions) -> Solution:
    refuse_size("missforest", problem.shape[0], MOST_SAMPLES, "samples")
    refuse_size("missforest", problem.shape[0] * problem.shape[1], MOST_CELLS, "cells")
    trees, cpgs = options.trees or TREES, np.flatnonzero(problem.gaps.present.any(axis=0))
    values = read_cpgs(problem.measured, problem.shape, cpgs)
    missing, filled = np.isnan(values), np.ascontiguousarray(mean_filled(values).T)
    counts = missing.sum(axis=1)
    turns = [sample for sample in np.argsort(counts, kind="stable") if 0 < counts[sample] < len(cpgs)]

    rounds, converged = 0, False
    while rounds < (options.max_iterations or ROUNDS) and not converged:
        moved = 0.0
        for sample in turns:
            examples = filled[draw_cpgs(~missing[sample], options.training_cpgs or EXAMPLES, options.seed)]
            features, queries = (np.delete(rows, sample, axis=1) for rows in (examples, filled[missing[sample]]))
            targets = examples[:, [sample]]
            estimate = forest_predict(features, targets, queries, options, trees, EXAMPLES_PER_TREE, sample)[:, 0]
            moved += float(np.square(estimate - filled[missing[sample], sample]).sum())
            filled[missing[sample], sample] = estimate
        rounds, converged = rounds + 1, bool(moved <= counts.sum() * options.tolerance**2)

    filled[:, counts == len(cpgs)] = np.nan
    samples, columns = np.nonzero(problem.wanted()[:, cpgs])
    cells = Cells(samples, cpgs[columns], filled[columns, samples])
    return solution(problem, [cells], trees=trees, iterations=rounds, converged=converged)

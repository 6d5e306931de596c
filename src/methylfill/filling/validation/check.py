"""The self-check of the methods that have none of their own: run again on an excerpt, with measured cells hidden."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Problem, Solution
from methylfill.filling.validation.assessment import assess
from methylfill.filling.validation.excerpt import complete_cpgs, cpgs_for, excerpt, samples_across
from methylfill.filling.validation.holdout import hold_out_like_real_gaps

MOST_SAMPLES = 128
FEWEST_CPGS = 2048
FEWEST_CELLS, MOST_CELLS = 1 << 16, 1 << 19
SHARE_OF_MATRIX = 0.1
HIDDEN_SHARE = {"sporadic": 0.05, "block": 0.15, "unshared": 0.05}
FEWEST_HIDDEN_CPGS = 20
COMPLETE_CPGS_PER_SAMPLE = 16


def for_trial(options: FillOptions) -> FillOptions:
    """A trial saves no model, and loads none: a saved model may have seen the hidden values."""
    return replace(options, max_error=None, model=None, save_model=None)


def self_check(
    problem: Problem, solve: Callable[[Problem, FillOptions], Solution], options: FillOptions
) -> dict[str, dict[str, Any]]:
    """The `check` of each kind of gap, by name. A kind is left out where the data are too few."""
    checks = {}
    for kind in problem.kinds:
        name, random = kind.name.lower(), np.random.default_rng([options.seed, kind])
        samples = samples_across(problem.gaps.groups, MOST_SAMPLES, random)
        cells = int(np.clip(problem.shape[0] * problem.shape[1] * SHARE_OF_MATRIX, FEWEST_CELLS, MOST_CELLS))
        count = max(FEWEST_CPGS, cells // len(samples))
        most = max(count, min(problem.shape[1] // 4, 16 * count))
        runs = cpgs = cpgs_for(problem, kind, count, most, random)
        if kind == Source.SPORADIC:  # Some methods learn only from complete CpGs, of which the runs keep too few.
            cpgs = np.union1d(runs, complete_cpgs(problem, samples, COMPLETE_CPGS_PER_SAMPLE * len(samples), random))
        part = excerpt(problem, samples, cpgs)
        holdout = hold_out_like_real_gaps(part, kind, HIDDEN_SHARE[name], random, among=np.isin(cpgs, runs))

        filled = np.full(part.shape, np.nan, np.float32)
        try:
            for found in solve(holdout.problem, for_trial(options)).cells if len(holdout.truth) else ():
                filled[found.samples, found.cpgs] = found.values
        except MethylfillError:  # The excerpt is too small for the method.
            continue
        estimate = filled[holdout.samples, holdout.cpgs]
        done = np.isfinite(estimate)
        if np.count_nonzero(np.bincount(holdout.cpgs[done])) >= FEWEST_HIDDEN_CPGS:
            truth, baseline = holdout.truth[done], holdout.baseline()[done]
            relation = holdout.problem.sites.relation[holdout.cpgs[done]]
            checks[name] = assess(truth, estimate[done].clip(0, 1), baseline, holdout.baseline_name, relation)
            checks[name]["excerpt"] = {"samples": part.shape[0], "cpgs": part.shape[1]}
    return checks

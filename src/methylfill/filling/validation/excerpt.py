"""A seeded part of a large matrix, on which a method behaves as it does on the whole."""

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset, Source
from methylfill.core.gaps import find_gaps
from methylfill.core.grid import Ints, take
from methylfill.core.probes import layers_of
from methylfill.core.sex import FEMALE, MALE
from methylfill.core.sites import Sites
from methylfill.filling.problem import Problem

LONGEST_RUN = 1024
FEWEST_RUNS = 32
EXAMPLES = 16


def runs_of_neighbours(sites: Sites, count: int, random: np.random.Generator) -> Ints:
    """About `count` CpGs, in runs spread along the genome, so that nearly all keep their neighbours."""
    if count >= len(sites):
        return np.arange(len(sites))
    runs = min(count, max(FEWEST_RUNS, count // LONGEST_RUN))
    length, edges = count // runs, np.arange(runs + 1) * len(sites) // runs
    starts = random.integers(edges[:-1], edges[1:] - length, endpoint=True)
    return np.sort(sites.genome_order()[(starts[:, None] + np.arange(length)).ravel()])


def cpgs_for(problem: Problem, kind: Source, count: int, most: int, random: np.random.Generator) -> Ints:
    """Runs with about `count` CpGs that could be hidden as this kind of gap, and a few that really have such gaps."""
    usable = np.count_nonzero(problem.gaps.present.sum(axis=0, dtype=np.int32) > (kind == Source.BLOCK))
    cpgs = runs_of_neighbours(problem.sites, min(most, count * problem.shape[1] // max(int(usable), 1)), random)
    has_kind = problem.gaps.cpgs_with(kind)
    if has_kind.any() and not has_kind[cpgs].any():
        cpgs = np.union1d(cpgs, random.choice(np.flatnonzero(has_kind), EXAMPLES))
    return cpgs


def complete_cpgs(problem: Problem, samples: Ints, count: int, random: np.random.Generator) -> Ints:
    """Up to `count` of the CpGs that all these samples have."""
    lacking = np.bitwise_or.reduce(problem.gaps.missing_bits[samples])
    complete = np.flatnonzero(np.unpackbits(~lacking, count=problem.shape[1]))
    return random.choice(complete, min(count, len(complete)), replace=False)


def samples_across(groups: Ints, count: int, random: np.random.Generator) -> Ints:
    """About `count` samples, from each group in proportion. A small group keeps a few."""
    if count >= len(groups):
        return np.arange(len(groups))
    members = (random.permutation(np.flatnonzero(groups == group)) for group in np.unique(groups))
    return np.sort(np.concatenate([own[: max(3, round(len(own) * count / len(groups)))] for own in members]))


def excerpt(problem: Problem, samples: Ints, cpgs: Ints) -> Problem:
    """These cells, in memory. Groups and sexes stay as they were found on the whole matrix."""
    whole, gaps, panel = problem.dataset, problem.gaps, problem.panel
    sexes = {FEMALE: "F", MALE: "M"}
    sheet = whole.samples[samples].with_columns(
        platform=pl.Series([gaps.group_names[group] for group in gaps.groups[samples]]),
        sex=pl.Series([sexes.get(sex) for sex in gaps.sex[samples].tolist()], dtype=pl.String),
    )
    layers = {name: take(grid, samples, cpgs)[:, :] for name, grid in layers_of(whole).items() if name != "error"}
    part = Dataset(samples=sheet, cpgs=whole.cpgs[cpgs], record=whole.record, **layers)
    sites = problem.sites[cpgs]
    panel = panel and panel.at(cpgs)
    return Problem(part, sites, find_gaps(part, sites), problem.kinds, panel)

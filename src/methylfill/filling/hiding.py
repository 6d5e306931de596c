"""Choose measured cells to hide, so that they are as hard to fill as the real gaps."""

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Source
from methylfill.core.grid import Mask
from methylfill.core.numerics import Doubles
from methylfill.core.sites import RELATIONS, Sites
from methylfill.filling.problem import Problem

HIGHEST_CHANCE = 0.3  # Hiding more of any sample or CpG would make its gaps harder than the real ones.
MOST_PATTERNS = 8
ENOUGH_CELLS = 4000


def like_real_gaps(
    problem: Problem, kind: Source, share: float, random: np.random.Generator, among: Mask | bool = True
) -> Mask:
    """samples × CpGs: up to about `share` of the cells that could be hidden as this kind of gap.

    Only the CpGs `among` are hidden, and only their gaps are imitated.
    """
    if kind == Source.SPORADIC:
        return _sporadic(problem, share, random, among)
    present, groups = problem.gaps.present & among, problem.gaps.groups
    real = problem.gaps.cpgs_with(kind) & among
    hidden = np.zeros(problem.shape, np.bool_)
    if kind == Source.UNSHARED:
        hidden[:, _cpgs_like(real, np.asarray(present.any(axis=0)), problem.sites, share, random)] = True
        return hidden

    patterns, counts = np.unique(present[:, real], axis=1, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_PATTERNS]
    for pattern, count in zip(patterns.T[commonest], counts[commonest], strict=True):
        # Where they can be had, take CpGs that every donor of the pattern has.
        free = present[~pattern].any(axis=0) & ~hidden.any(axis=0)
        usable = free & lend_patterns(present, pattern[:, None]).any(axis=0)
        usable = usable if usable.any() else free & present[pattern].any(axis=0)
        alike = (present == pattern[:, None]).all(axis=0)
        cpgs = _cpgs_like(alike, usable, problem.sites, share * count / counts[commonest].sum(), random)
        hidden[np.ix_(~pattern[groups], cpgs)] = True
    return hidden


def lend_patterns(present: Mask, patterns: Mask) -> Mask:
    """The groups to hide at each CpG, for it to take on a real block gap's pattern of presence.

    All three are groups × CpGs. A CpG that lacks one of its pattern's donors is left alone.
    """
    return np.asarray(~patterns & (present | ~patterns).all(axis=0))


def share_to_conceal(lacking: Mask, really_lacking: Mask) -> float:
    """The chance with which hidden CpGs must lose their position or reference, to lack it as often as real gaps do.

    The masks have an entry per hidden CpG and per real gap. CpGs that truly lack it count towards the number.
    """
    own_share = lacking.sum() / max(len(lacking), 1)
    return float(max(really_lacking.mean() - own_share, 0) / max(1 - own_share, 1e-9))


def _sporadic(problem: Problem, share: float, random: np.random.Generator, among: Mask | bool) -> Mask:
    """Poor samples and weak probes lose more cells, as they did in the real data."""
    order = problem.sites.genome_order()
    gap = ((problem.gaps.kinds() == np.uint8(Source.SPORADIC)) & among)[:, order]
    measured = (np.isfinite(problem.measured()) & among)[:, order]
    tried = gap | measured
    if gap.any():  # Many more gaps than there really are would leave a method too few complete CpGs.
        share = min(share, max(gap.sum() / 2, ENOUGH_CELLS) / max(int(measured.sum()), 1))
    weights = np.outer(_odds(gap.sum(axis=1), tried.sum(axis=1)), _odds(gap.sum(axis=0), tried.sum(axis=0)))
    chances = _probabilities(weights * measured, share)
    hidden = np.zeros(problem.shape, np.bool_)
    for sample, own in enumerate(tried):
        hidden[sample, order[own]] = _in_runs(gap[sample, own], chances[sample, own], random)
    return hidden


def _cpgs_like(real: Mask, usable: Mask, sites: Sites, share: float, random: np.random.Generator) -> Mask:
    """Usable CpGs that lie in islands, shores and open sea as often as the real ones do."""
    kinds, relation = len(RELATIONS) + 1, sites.relation + 1
    supply = np.bincount(relation[usable], minlength=kinds)
    demand = np.bincount(relation[real & sites.placed], minlength=kinds) + 10 * supply / max(int(supply.sum()), 1)
    chances = _probabilities((demand / np.maximum(supply, 1))[relation] * usable, share)
    order = sites.genome_order()
    order = order[(usable | (real & sites.placed))[order]]
    chosen = np.zeros(len(real), np.bool_)
    chosen[order] = _in_runs(real[order], chances[order], random)
    return chosen


def _odds(gaps: NDArray[np.int64], cells: NDArray[np.int64]) -> Doubles:
    """The odds of a gap in each row or column, shrunk to the overall rate by 1 - binomial variance / seen variance."""
    if not gaps.any():
        return np.ones(len(gaps))
    overall, rates = gaps.sum() / cells.sum(), gaps / np.maximum(cells, 1)
    seen = np.average(np.square(rates - overall), weights=cells)
    by_chance = overall * (1 - overall) * np.count_nonzero(cells) / cells.sum()
    reliability = min(0.99, 1 - by_chance / seen) if seen > by_chance else 0
    shrunk: Doubles = np.minimum(overall + reliability * (rates - overall), 0.95)
    return shrunk / (1 - shrunk)


def _probabilities(weights: Doubles, share: float) -> Doubles:
    """Probabilities in proportion to the weights. Where these are very uneven, fewer cells are hidden."""
    highest = max(HIGHEST_CHANCE, share)
    chances = weights * (share * np.count_nonzero(weights) / (weights.sum() or 1))
    for _ in range(3):
        if ENOUGH_CELLS / 2 < np.minimum(chances, highest).sum() < 0.8 * chances.sum():
            chances /= 2
    return np.minimum(chances, highest)


def _in_runs(gap: Mask, chances: Doubles, random: np.random.Generator) -> Mask:
    """Along the genome: runs as long as the real runs of gaps, less the length that those owe to chance."""
    expected, starts_at = chances.sum(), np.flatnonzero(chances)
    if not len(starts_at):
        return np.zeros(len(gap), np.bool_)
    lengths = np.diff(np.flatnonzero(np.diff(gap, prepend=False, append=False)))[::2] if gap.any() else np.ones(1, int)
    rate, follows = gap.mean(), 1 - len(lengths) / lengths.sum()
    clustering = (follows - rate) / (follows * (1 - rate)) if follows > rate else 0
    lengths = np.minimum(lengths, max(1, int(expected / 4)))
    count = min(len(starts_at), int(expected / (1 + clustering * (lengths.mean() - 1)) + random.random()))
    starts = starts_at[np.argsort(random.standard_exponential(len(starts_at)) / chances[starts_at])[:count]]
    stops = np.minimum(starts + 1 + random.binomial(random.choice(lengths, count) - 1, min(clustering, 1)), len(gap))
    edges = np.bincount(starts, minlength=len(gap) + 1) - np.bincount(stops, minlength=len(gap) + 1)
    return np.logical_and(np.cumsum(edges[:-1]) > 0, chances > 0)

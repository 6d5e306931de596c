"""Methods that fit nothing: a statistic of the CpG across samples, or of the sample along the genome."""

from collections.abc import Callable

import numpy as np

from methylfill.core.grid import ALL, Floats, Ints
from methylfill.core.numerics import mean_of, ratio, zeroed
from methylfill.filling.method_options import AxisOptions, ConstantOptions, WindowOptions
from methylfill.filling.problem import Problem, Solution
from methylfill.filling.streaming import by_cpgs, by_samples

# Takes values with one series in each column, and the place and the series of each gap.
Rule = Callable[[Floats, Ints, Ints], Floats]


def _apply(problem: Problem, axis: str | None, rule: Rule) -> Solution:
    """For rules to which the order of a series does not matter, or that run across samples."""
    if axis == "sample":
        return by_samples(problem, lambda _, row, cpgs: rule(row[:, None], cpgs, np.zeros_like(cpgs)))
    return by_cpgs(problem, lambda block, samples, cpgs: rule(problem.measured(ALL, block), samples, cpgs))


def _apply_in_order(problem: Problem, axis: str | None, rule: Rule) -> Solution:
    """Along a sample, each chromosome is a series in genome order, and the unplaced CpGs are one in the file's."""
    if axis != "sample":
        return _apply(problem, axis, rule)
    order = problem.sites.genome_order()
    series = np.where(problem.sites.placed, problem.sites.chrom, -1)[order]
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    starts = np.flatnonzero(np.diff(series, prepend=-2))
    stops = np.append(starts[1:], len(order))

    def estimate(sample: int, row: Floats, cpgs: Ints) -> Floats:
        values, by_place = np.empty(len(cpgs), np.float32), np.argsort(rank[cpgs])
        places = rank[cpgs][by_place]
        edges = np.searchsorted(places, starts), np.searchsorted(places, stops)
        for start, stop, low, high in zip(starts, stops, *edges, strict=True):
            if high > low:
                gaps = places[low:high] - start
                values[by_place[low:high]] = rule(row.take(order[start:stop])[:, None], gaps, np.zeros_like(gaps))
        return values

    return by_samples(problem, estimate)


def _ranked(values: Floats) -> tuple[Floats, Ints]:
    """Each series in ascending order with its gaps last, and the number of its measured values."""
    return np.sort(values, axis=0), len(values) - np.isnan(values).sum(axis=0)


def _median(values: Floats, places: Ints, series: Ints) -> Floats:
    ranked, count = _ranked(values)
    middle: Floats = np.take_along_axis(ranked, np.stack([(count - 1) // 2, count // 2]), axis=0).mean(axis=0)
    return middle[series]


def _previous(values: Floats, places: Ints, series: Ints) -> Floats:
    latest = np.maximum.accumulate(np.arange(len(values), dtype=np.int32)[:, None] * ~np.isnan(values), axis=0)
    return values[latest[places, series], series]


def _next(values: Floats, places: Ints, series: Ints) -> Floats:
    return _previous(values[::-1], len(values) - 1 - places, series)


def _either(first: Rule, second: Rule) -> Rule:
    def rule(values: Floats, places: Ints, series: Ints) -> Floats:
        found = first(values, places, series)
        lacking = np.isnan(found)
        if lacking.any():
            found[lacking] = second(values, places[lacking], series[lacking])
        return found

    return rule


def _uniform(seed: int, samples: Ints | int, cpgs: Ints) -> Floats:
    """A draw from [0, 1) that depends only on the seed and the cell, however the work is split (SplitMix64)."""
    state = np.asarray((np.int64(1 << 32) * samples + cpgs), np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    state += np.random.SeedSequence(seed).generate_state(1, np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((state >> np.uint64(40)) / (1 << 24), np.float32)


def mean(problem: Problem, options: AxisOptions) -> Solution:
    return _apply(problem, options.axis, lambda values, _, series: mean_of(values)[series])


def median(problem: Problem, options: AxisOptions) -> Solution:
    return _apply(problem, options.axis, _median)


def minimum(problem: Problem, options: AxisOptions) -> Solution:
    return _apply(problem, options.axis, lambda values, _, series: np.fmin.reduce(values, axis=0)[series])


def maximum(problem: Problem, options: AxisOptions) -> Solution:
    return _apply(problem, options.axis, lambda values, _, series: np.fmax.reduce(values, axis=0)[series])


def forward(problem: Problem, options: AxisOptions) -> Solution:
    return _apply_in_order(problem, options.axis, _either(_previous, _next))


def backward(problem: Problem, options: AxisOptions) -> Solution:
    return _apply_in_order(problem, options.axis, _either(_next, _previous))


def constant(problem: Problem, options: ConstantOptions) -> Solution:
    return by_cpgs(problem, lambda block, samples, cpgs: np.full(len(cpgs), options.fill_value, np.float32))


def random(problem: Problem, options: AxisOptions) -> Solution:
    def draw(values: Floats, series: Ints, chance: Floats) -> Floats:
        ranked, count = _ranked(values)
        return np.asarray(ranked[(chance * count[series]).astype(np.intp), series])

    def of_sample(sample: int, row: Floats, cpgs: Ints) -> Floats:
        return draw(row[:, None], np.zeros_like(cpgs), _uniform(options.seed, sample, cpgs))

    def of_cpg(block: slice, samples: Ints, cpgs: Ints) -> Floats:
        return draw(problem.measured(ALL, block), cpgs, _uniform(options.seed, samples, cpgs + block.start))

    return by_samples(problem, of_sample) if options.axis == "sample" else by_cpgs(problem, of_cpg)


def window(problem: Problem, options: WindowOptions) -> Solution:
    def rule(values: Floats, places: Ints, series: Ints) -> Floats:
        first = places - options.window_size // 2
        start, stop = first.clip(0), (first + options.window_size).clip(max=len(values))
        running = np.zeros((2, len(values) + 1, values.shape[1]))
        for part, sums in zip(zeroed(values), running, strict=True):
            np.cumsum(part, axis=0, dtype=np.float64, out=sums[1:])
        return ratio(*(sums[stop, series] - sums[start, series] for sums in running))

    return _apply_in_order(problem, options.axis or "sample", rule)

"""genomic-knn: the mean of the measured CpGs that flank a gap in the same sample."""

import numpy as np

from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Floats, Ints
from methylfill.core.numerics import ratio
from methylfill.filling.method_options import GenomicKnnOptions
from methylfill.filling.problem import Problem, Solution
from methylfill.filling.streaming import by_samples

NEIGHBOURS = 2


def solve(problem: Problem, options: GenomicKnnOptions) -> Solution:
    sites, neighbours = problem.sites, options.neighbours or NEIGHBOURS
    if options.same_region and (sites.island < 0).all() and (sites.relation < 0).all():
        raise MethylfillError("--same-region needs CpG islands, and the annotation has none. Give --islands.")
    order = sites.genome_order()[np.count_nonzero(~sites.placed) :]
    coordinates = sites.coordinates()[order]
    # For each place along the genome, the first place within reach and the first one past it.
    first = np.searchsorted(coordinates, coordinates - options.max_distance)
    past = np.searchsorted(coordinates, coordinates + options.max_distance, side="right")
    if options.same_region:
        region = np.cumsum(
            np.append(False, (np.diff(sites.island[order]) != 0) | (np.diff(sites.relation[order]) != 0))
        )
        first = np.maximum(first, np.searchsorted(region, region))
        past = np.minimum(past, np.searchsorted(region, region, side="right"))
    place_of = np.full(len(sites), -1)
    place_of[order] = np.arange(len(order))

    def estimate(sample: int, row: Floats, cpgs: Ints) -> Floats:
        values, places = row.take(order), place_of[cpgs]
        have = ~np.isnan(values)
        measured_before = np.append(0, np.cumsum(have))
        sums = np.append(0, np.cumsum(values[have], dtype=np.float64))
        start = np.maximum(measured_before[places] - neighbours, measured_before[first[places]])
        stop = np.minimum(measured_before[places] + neighbours, measured_before[past[places]])
        return ratio(sums[stop] - sums[start], (stop - start) * (places >= 0))

    return by_samples(problem, estimate, neighbours=neighbours)

"""OSMI: copy the nearest measured CpG of the same sample."""

from functools import cached_property

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.numerics import mean_of, ratio, zeroed
from methylfill.filling.method_options import OsmiOptions
from methylfill.filling.problem import Problem, Solution
from methylfill.filling.streaming import by_samples

# Tracks lie end to end on one axis, so far apart that any two positions within this distance share a track.
TRACK_REACH = 1 << 32


class Tracks:
    """CpGs in order along tracks (chromosomes, strands or islands). CpGs at one position count as one site."""

    def __init__(self, track: Ints, pos: Ints) -> None:
        self.track = track  # Per CpG; -1 for none.
        cpgs = np.flatnonzero((track >= 0) & (pos >= 0))
        coordinates = track[cpgs].astype(np.int64) * (4 * TRACK_REACH) + pos[cpgs]
        order = np.argsort(coordinates)
        cpgs, coordinates = cpgs[order], coordinates[order]
        first = np.diff(coordinates, prepend=-1) > 0

        # A site on no track stands at each end, so that every run of gaps has two ends.
        self.coordinates = np.concatenate([[-(1 << 61)], coordinates[first], [1 << 61]])
        self.cpg_at = np.pad(cpgs[first], 1)
        self.site_of = np.zeros(len(pos), np.int32)
        self.site_of[cpgs] = np.cumsum(first)
        self.sharing = cpgs[~first | np.append(~first[1:], False)[: len(first)]]
        self.shared_sites, self.shared_index = np.unique(self.site_of[self.sharing], return_inverse=True)

    def nearest(self, row: Floats, cpgs: Ints) -> Floats:
        """NaN for a CpG with no position, or with nothing measured on its track."""
        values = row.take(self.cpg_at)
        if len(self.sharing):
            filled, have = zeroed(row[self.sharing])
            values[self.shared_sites] = ratio(*(np.bincount(self.shared_index, part) for part in (filled, have)))
        values[[0, -1]] = 0
        empty = np.flatnonzero(np.isnan(values))
        values[[0, -1]] = np.nan
        if len(empty):
            breaks = np.diff(empty) > 1
            run = np.concatenate([[0], np.cumsum(breaks)])
            left = (empty[np.flatnonzero(np.append(True, breaks))] - 1).take(run)
            right = (empty[np.flatnonzero(np.append(breaks, True))] + 1).take(run)
            here = self.coordinates.take(empty)
            before, after = here - self.coordinates.take(left), self.coordinates.take(right) - here
            # The same site twice, unless there is a tie. Arithmetic, since np.where is slow on a random mask.
            span = right - left
            found = (values.take(left + span * (before > after)) + values.take(left + span * (before >= after))) / 2
            found[np.minimum(before, after) > TRACK_REACH] = np.nan
            values[empty] = found
        return values.take(self.site_of.take(cpgs))

    @cached_property
    def _by_track(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.track, kind="stable")
        return order, self.track[order]

    def mean(self, row: Floats, cpgs: Ints) -> Floats:
        """The mean of each CpG's track. Few tracks are ever asked for, so only those are summed."""
        (order, tracks), (needed, which) = self._by_track, np.unique(self.track[cpgs], return_inverse=True)
        edges = zip(np.searchsorted(tracks, needed), np.searchsorted(tracks, needed, side="right"), strict=True)
        return np.array([mean_of(row.take(order[start:stop])) for start, stop in edges])[which]


def _solve(problem: Problem, options: OsmiOptions, islands_first: bool) -> Solution:
    sites = problem.sites
    on_chromosome = sites.chrom >= 0
    stranded = on_chromosome & (sites.strand >= 0) & (not options.ignore_strand)

    # Each search is a set of tracks and the CpGs that use it. A CpG of unknown strand searches both strands.
    searches: list[tuple[Tracks, Mask]] = [
        (Tracks(track, sites.pos), users)
        for track, users in (
            (np.where(stranded, 2 * sites.chrom + sites.strand, -1), stranded),
            (sites.chrom, on_chromosome & ~stranded),
        )
        if users.any()
    ]
    steps = [(tracks.nearest, users) for tracks, users in searches]
    steps += [(tracks.mean, users) for tracks, users in searches]
    if islands_first:
        inside = on_chromosome & (sites.island >= 0)
        # An island's name may recur on another chromosome.
        island = np.full(len(sites), -1)
        names = (sites.chrom[inside].astype(np.int64) << 32) + sites.island[inside]
        island[inside] = np.unique(names, return_inverse=True)[1]
        steps.insert(0, (Tracks(island, sites.pos).nearest, inside))

    def estimate(sample: int, row: Floats, cpgs: Ints) -> Floats:
        values = np.full(len(cpgs), np.nan, np.float32)
        for step, users in steps:
            remaining = np.flatnonzero(np.isnan(values))
            remaining = remaining[users.take(cpgs.take(remaining))]
            if len(remaining):
                values[remaining] = step(row, cpgs.take(remaining))
        if (remains := np.isnan(values)).any():
            values[remains] = mean_of(row)
        return values

    return by_samples(problem, estimate, used_strand=bool(stranded.any()))


def osmi(problem: Problem, options: OsmiOptions) -> Solution:
    return _solve(problem, options, islands_first=False)


def osmi_island(problem: Problem, options: OsmiOptions) -> Solution:
    return _solve(problem, options, islands_first=True)

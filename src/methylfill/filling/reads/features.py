"""What a cell's surroundings say about it. No feature reads the cell's own counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints
from methylfill.core.numerics import zeroed
from methylfill.filling.reads.counts import Stretch

REACHES = (200_000, 20_000, 3000, 1000, 300, 100, 30)  # Base pairs on each side, the widest first.
ONE_SIDED_REACHES = (1000, 100)
RESIDUAL_REACHES = (20_000, 1000, 100)
BASE_REACH = 100
NEAREST = 2  # Sites on each side.
# n reads weigh n c / (n + c): even a deep neighbour or donor only resembles the cell.
NEIGHBOUR_CAP, DONOR_CAP = 6, 30
PRIOR_READS = 2  # The weight with which a mean leans on the next wider one.
SHARPNESS = 1.5
READ_VARIANCE = 0.12  # Of a single read, at a typical CpG.
MOST_REFERENCE_READS = 60
FARTHEST = 100_000


@dataclass(frozen=True, eq=False)
class DonorWeights:
    """samples × donors: the weights by which each sample's donors are averaged. None where there are too few."""

    everyone: bool  # Whether there are other samples.
    alike: Floats | None
    panel: Floats | None
    distance: Floats  # Per sample: the mean squared difference from its closest other sample, less read noise.

    @classmethod
    def of(cls, stretches: Sequence[Stretch]) -> Self:
        shares, reads, depth, panel = (
            np.concatenate([getattr(stretch, name)[:, stretch.core] for stretch in stretches], axis=1)
            for name in ("shares", "reads", "depth", "panel")
        )
        # Unbiased estimates of the true betas' squares. A single read gives none.
        squares = np.square(shares) - (depth > 1) * shares * (1 - shares) / np.maximum(depth - 1, 1)
        weights, samples = _capped(np.maximum(reads - 1, 0), NEIGHBOUR_CAP), len(shares)

        def distances(their_shares: Floats, their_squares: Floats, their_weights: Floats) -> Floats:
            total = (weights * squares) @ their_weights.T + weights @ (their_weights * their_squares).T
            total -= 2 * (weights * shares) @ (their_weights * their_shares).T
            # Two that share no site count as far apart.
            return np.asarray((total + 1) / (weights @ their_weights.T + 10))

        others = np.where(np.eye(samples, dtype=np.bool_), np.float32(np.nan), distances(shares, squares, weights))
        values, known = zeroed(panel)
        to_panel = distances(values, np.square(values), known.astype(np.float32)) if known.any() else None
        return cls(
            everyone=samples > 1,
            alike=_by_nearness(others) if samples > 3 else None,
            panel=None if to_panel is None else _as_reads(to_panel),
            distance=np.nan_to_num(np.fmin.reduce(others, axis=1)).clip(0),
        )

    def pooled(self, stretch: Stretch) -> Iterator[tuple[Floats, Floats]]:
        """For each set of donors, samples × sites: their weighted methylated reads, and all their weighted reads."""
        if self.everyone:
            weights = _capped(stretch.reads, DONOR_CAP)
            parts = np.stack([weights * stretch.shares, weights]).astype(np.float64)
            yield tuple((parts.sum(axis=1, keepdims=True) - parts).astype(np.float32))
            if self.alike is not None:
                yield tuple(self.alike @ parts.astype(np.float32))
        if self.panel is not None:
            values, known = zeroed(stretch.panel)
            yield self.panel @ values.clip(0, 1), self.panel @ known.astype(np.float32)


def _by_nearness(distances: Floats) -> Floats:
    """1 for a row's nearest donor, falling by a factor of e^SHARPNESS for each SD of its distances; 0 for NaN."""
    excess = distances - np.nanmin(distances, axis=1, keepdims=True)
    spread = np.nanstd(distances, axis=1, keepdims=True) + 1e-5
    weights: Floats = np.exp(-SHARPNESS * excess / spread)
    return np.nan_to_num(weights)


def _as_reads(distances: Floats) -> Floats:
    """Weights for a reference's donors. Their sum is the number of reads whose noise equals the least distance."""
    distances = np.maximum(distances, READ_VARIANCE / MOST_REFERENCE_READS)
    nearest = distances.min(axis=1, keepdims=True)
    weights = (nearest / distances) ** 3
    return np.asarray(weights / weights.sum(axis=1, keepdims=True) * READ_VARIANCE / nearest)


def _capped(reads: Floats, cap: int) -> Floats:
    return reads * cap / (reads + cap)


def _logit(shares: Floats) -> Floats:
    return np.log((shares + 0.01) / (1.01 - shares))


class Surroundings:
    """Running sums along one stretch, from which any window's sum is one subtraction."""

    def __init__(self, stretch: Stretch, donors: DonorWeights, sample_means: Floats) -> None:
        self._stretch, self._donors, self._sample_means = stretch, donors, sample_means
        self._weights = weights = _capped(stretch.reads, NEIGHBOUR_CAP)
        self._running = _running(weights * stretch.shares, weights, weights * stretch.shares * (1 - stretch.shares))
        self._pooled = list(donors.pooled(stretch))
        self._residuals = []
        for methylated, reads in self._pooled:
            both = weights * reads / (reads + weights + 1e-6)
            residual = stretch.shares - methylated / (reads + 1e-6)
            self._residuals.append(_running(both * residual, both, both * stretch.shares))
        at, ranks = stretch.coordinates, np.arange(len(stretch.coordinates))
        self._windows = {
            reach: (
                np.maximum(np.searchsorted(at, at - reach), ranks - stretch.margin),
                np.minimum(np.searchsorted(at, at + reach, side="right"), ranks + stretch.margin + 1),
            )
            for reach in REACHES
        }

    def describe(self, samples: Ints, sites: Ints) -> tuple[Floats, Floats]:
        """features × cells, and each cell's base estimate as a logit."""
        features: list[Floats] = []
        rows = samples * (self._weights.shape[1] + 1)
        windows = {reach: (start[sites], stop[sites]) for reach, (start, stop) in self._windows.items()}

        def flanks(running: np.ndarray, reaches: Sequence[int]) -> Iterator[tuple[int, Floats, Floats]]:
            before, after = running.take(rows + sites, axis=1), running.take(rows + sites + 1, axis=1)
            for reach in reaches:
                start, stop = (running.take(rows + edge, axis=1) for edge in windows[reach])
                yield reach, (before - start).astype(np.float32), (stop - after).astype(np.float32)

        base = wider = self._sample_means[samples]
        for reach, left, right in flanks(self._running, REACHES):
            methylated, weight, mixed = left + right
            if reach in ONE_SIDED_REACHES:
                one, other = ((side[0] + PRIOR_READS * wider) / (side[1] + PRIOR_READS) for side in (left, right))
                features += [np.minimum(one, other), np.maximum(one, other), mixed / (weight + PRIOR_READS)]
            wider = (methylated + PRIOR_READS * wider) / (weight + PRIOR_READS)
            listed = (windows[reach][1] - windows[reach][0]).astype(np.float32)
            features += [_logit(wider), np.log1p(weight), np.log(listed)]
            base = wider if reach == BASE_REACH else base
        features += self._nearest(samples, sites, base)

        local, cells = base, samples * self._weights.shape[1] + sites
        pooled = [[part.take(cells) for part in parts] for parts in self._pooled]
        # The most alike samples are among all the others already.
        distinct = [parts for number, parts in enumerate(pooled) if number != 1 or self._donors.alike is None]
        methylated, reads = (sum(parts[index] for parts in distinct) for index in (0, 1))
        base = _logit((methylated + PRIOR_READS * local) / (reads + PRIOR_READS))
        features += [base, base - _logit(local), np.log(self._donors.distance + 1e-3)[samples]]
        for (methylated, reads), running in zip(pooled, self._residuals, strict=True):
            mean = (methylated + PRIOR_READS * local) / (reads + PRIOR_READS)
            features += [_logit(mean) - base, np.log1p(reads)]
            for _, left, right in flanks(running, RESIDUAL_REACHES):
                residual, weight, own = left + right
                own, theirs = ((total + PRIOR_READS * mean) / (weight + PRIOR_READS) for total in (own, own - residual))
                features += [own - theirs, _logit(own.clip(0, 1)) - _logit(theirs.clip(0, 1))]
        return np.stack(features), base

    def _nearest(self, samples: Ints, sites: Ints, base: Floats) -> Iterator[Floats]:
        """The next sites: the nearer side first, since methylation has no direction."""
        stretch, width = self._stretch, self._weights.shape[1]
        for step in range(1, NEAREST + 1):
            others = np.clip([sites - step, sites + step], 0, width - 1)
            distances = np.abs(stretch.coordinates[others] - stretch.coordinates[sites]).clip(max=FARTHEST)
            distances[np.abs(others - sites) != step] = FARTHEST
            swap = distances[1] < distances[0]
            for other, distance in zip(
                *(np.where(swap, pair[::-1], pair) for pair in (others, distances)), strict=True
            ):
                cells = samples * width + other
                weight = self._weights.take(cells) * (distance < FARTHEST)
                reliability = weight / (weight + PRIOR_READS)
                yield from (
                    reliability * (stretch.shares.take(cells) - base),
                    reliability,
                    np.log1p(distance, dtype=np.float32),
                )


def _running(*parts: Floats) -> np.ndarray:
    """parts × (samples × (sites + 1)): each part's sum before every site."""
    samples, sites = parts[0].shape
    running = np.zeros((len(parts), samples, sites + 1))
    for part, sums in zip(parts, running, strict=True):
        np.cumsum(part, axis=1, dtype=np.float64, out=sums[:, 1:])
    return running.reshape(len(parts), -1)

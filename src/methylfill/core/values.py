"""The distribution of each sample's values."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, Mask, sample_blocks
from methylfill.core.parallel import thread_map
from methylfill.core.sites import Sites

BINS = 50
BIN_CENTRES = (np.arange(BINS) + 0.5) / BINS
DENSITY_CPGS = 50_000


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Some columns, and the betas that they are expected to have."""

    columns: Ints
    levels: Floats


@dataclass(frozen=True, eq=False)
class Distributions:
    """Of measured values. The histograms are of at most DENSITY_CPGS CpGs, the same for every sample."""

    histograms: Ints  # samples × BINS
    below_zero: Ints
    above_one: Ints
    landmarks_measured: Ints
    correlation: NDArray[np.float64]  # With the landmarks' levels; 0 where either side is constant.

    @property
    def intermediate(self) -> NDArray[np.float64]:
        """The share of each sample's values from 0.3 to 0.7, where a failed array's values gather."""
        middle = self.histograms[:, (BIN_CENTRES > 0.3) & (BIN_CENTRES < 0.7)].sum(axis=1)
        return np.asarray(middle / np.maximum(self.histograms.sum(axis=1), 1))


def subsample(among: Mask, most: int) -> Ints:
    """At most `most` of the true places, in order, and the same ones on every run."""
    places = np.flatnonzero(among)
    return places if len(places) <= most else np.sort(np.random.default_rng(0).choice(places, most, replace=False))


def measured_at(dataset: Dataset, block: slice, betas: Floats, columns: Ints) -> Floats:
    """A copy of some columns of `betas`, the dataset's rows `block`, with the filled cells empty again."""
    values = betas.take(columns, axis=1)
    if dataset.source is not None:
        values[dataset.source[block, :].take(columns, axis=1) != 0] = np.nan
    return values


def histogram(values: Floats) -> Ints:
    """Values outside [0, 1] count in the end bins."""
    # The nudge keeps values saved with two decimals, which lie on the edges, from falling either way.
    bins = (values[~np.isnan(values)] * BINS + 1e-4).clip(0, BINS - 1).astype(np.intp)
    return np.bincount(bins, minlength=BINS)


def density(histograms: Ints) -> NDArray[np.float64]:
    return np.asarray(histograms * BINS / np.maximum(histograms.sum(axis=-1, keepdims=True), 1))


def _correlation(values: Floats, levels: Floats) -> float:
    known = ~np.isnan(values)
    values, levels = values[known], levels[known]
    return float(np.corrcoef(values, levels)[0, 1]) if known.any() and np.ptp(values) and np.ptp(levels) else 0.0


def describe_values(dataset: Dataset, sites: Sites, landmarks: Landmarks | None = None) -> Distributions:
    """One pass over the matrix."""
    columns = subsample(sites.methylation, DENSITY_CPGS)
    marks = landmarks or Landmarks(np.empty(0, np.intp), np.empty(0, np.float32))

    def describe(block: slice) -> tuple[np.ndarray, ...]:
        # Filled values lie in [0, 1], so the counts outside it need not tell them from measured ones.
        values = dataset.betas[block, :]
        chosen, marked = np.hsplit(
            measured_at(dataset, block, values, np.append(columns, marks.columns)), [len(columns)]
        )
        below, above = (np.array([np.count_nonzero(row) for row in outside]) for outside in (values < 0, values > 1))
        histograms = np.array([histogram(row) for row in chosen])
        correlations = np.array([_correlation(row, marks.levels) for row in marked])
        return histograms, below, above, np.isfinite(marked).sum(axis=1), correlations

    return Distributions(*map(np.concatenate, zip(*thread_map(describe, sample_blocks(dataset.shape)), strict=True)))

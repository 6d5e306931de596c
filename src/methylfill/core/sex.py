"""Each sample's sex: from the sheet, or else from chrX and chrY where they leave no doubt.

A female's inactive X is methylated where the active one is not, so her chrX has few unmethylated CpGs and many
half-methylated ones. Each sample is compared with its own autosomes, which makes the rule hold across platforms and
tissues, and for a sample on its own. chrY can only veto a call.
"""

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, Mask, sample_blocks
from methylfill.core.parallel import thread_map
from methylfill.core.sites import Sites
from methylfill.core.values import measured_at

UNKNOWN, FEMALE, MALE = 0, 1, 2
LETTERS = (None, "F", "M")

UNMETHYLATED, HALF_METHYLATED = 0.15, (0.2, 0.6)
MOST_CPGS = 12_000  # Of each of chrX, chrY and the autosomes.
FEWEST_X, FEWEST_Y = 100, 10
FEWEST_UNMETHYLATED = 30  # That a single X would show; with fewer, chance could hide them.


def sample_sex(dataset: Dataset, sites: Sites) -> Ints:
    """UNKNOWN, FEMALE or MALE per sample. The sheet has the last word."""
    stated = stated_sex(dataset)
    return stated if stated.all() else np.where(stated == UNKNOWN, infer_sex(dataset, sites), stated)


def stated_sex(dataset: Dataset) -> Ints:
    stated = dataset.samples["sex"] if "sex" in dataset.samples.columns else [None] * dataset.shape[0]
    return np.array([{"F": FEMALE, "M": MALE}.get(sex or "", UNKNOWN) for sex in stated], np.int8)


def infer_sex(dataset: Dataset, sites: Sites) -> Ints:
    """From each sample's own measured values alone, so neither filling nor the other samples change a call."""
    if np.count_nonzero(sites.on_x) < FEWEST_X:
        return np.zeros(dataset.shape[0], np.int8)
    autosomal = (sites.chrom >= 0) & ~sites.on_x & ~sites.on_y
    parts = [_spread(among & sites.methylation) for among in (sites.on_x, sites.on_y, autosomal)]
    columns, edges = np.concatenate(parts), np.cumsum([len(part) for part in parts[:-1]])

    def call(block: slice) -> Ints:
        values = measured_at(dataset, block, dataset.betas[block, :], columns)
        return _call(*map(_Profile, np.split(values, edges, axis=1)))

    return np.concatenate(list(thread_map(call, sample_blocks(dataset.shape))))


def _spread(among: Mask) -> Ints:
    columns = np.flatnonzero(among)
    return columns[:: len(columns) // MOST_CPGS + 1]


class _Profile:
    """Per sample: how many of these CpGs were measured, and the shares of those that are low and half-methylated."""

    def __init__(self, values: Floats) -> None:
        self.listed = values.shape[1]
        self.measured = np.count_nonzero(np.isfinite(values), axis=1)
        self.coverage = self.measured / max(self.listed, 1)
        self.low = self._share(values < UNMETHYLATED)
        self.half = self._share((values >= HALF_METHYLATED[0]) & (values < HALF_METHYLATED[1]))

    def _share(self, cells: Mask) -> NDArray[np.float64]:
        return np.asarray(np.count_nonzero(cells, axis=1) / np.maximum(self.measured, 1))


def _call(x: _Profile, y: _Profile, autosomes: _Profile) -> Ints:
    enough = (np.minimum(x.measured, autosomes.measured) >= FEWEST_X) & (
        x.measured * autosomes.low >= FEWEST_UNMETHYLATED
    )
    two_x = (x.low < 0.45 * autosomes.low) & (x.half > autosomes.half + 0.1)
    one_x = (x.low > 0.7 * autosomes.low) & (x.half < autosomes.half + 0.05)
    # Without a Y its probes fail, or read as noise around the middle. XXY and tumours that lost an X stay unknown.
    y_read = (y.measured >= FEWEST_Y) & (y.coverage > 0.3 * x.coverage)
    has_y = y_read & (y.half < 0.3)
    lacks_y = (y.listed >= FEWEST_Y) & ~(y_read & (y.half < 0.5))
    return np.select([enough & two_x & ~has_y, enough & one_x & ~lacks_y], [FEMALE, MALE], UNKNOWN).astype(np.int8)

"""Each sample's sex: from the sheet, or else from chrX and chrY where they leave no doubt.

A female's inactive X is methylated where the active one is not, so her chrX has few unmethylated CpGs and many
half-methylated ones. Each sample is compared with its own autosomes, which makes the rule hold across platforms and
tissues, and for a sample on its own. chrY vetoes a call, and settles a female whose inactive X is only partly
methylated, as in the placenta.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from methylfill.core.array_qc import INTENSITY_SEX
from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, Mask, sample_blocks
from methylfill.core.numerics import Doubles
from methylfill.core.parallel import thread_map
from methylfill.core.sites import Sites
from methylfill.core.values import measured_at

UNKNOWN, FEMALE, MALE = 0, 1, 2
LETTERS = (None, "F", "M")

UNMETHYLATED, HALF_METHYLATED = 0.15, (0.2, 0.6)
MOST_CPGS = 12_000  # Of each of chrX, chrY and the autosomes.
FEWEST_X, FEWEST_Y = 100, 10
FEWEST_UNMETHYLATED = 30  # That a single X would show; with fewer, chance could hide them.

# For a matrix with too few chrX CpGs to judge a sample on its own.
FEWEST_X_IN_COHORT = 15
SMALLEST_CLUSTER = 3
LEAST_SEPARATION = 5  # Between the clusters' means, in standard deviations within them.


def sample_sex(dataset: Dataset, sites: Sites) -> Ints:
    """UNKNOWN, FEMALE or MALE per sample. The sheet has the last word."""
    stated = stated_sex(dataset)
    return stated if stated.all() else np.where(stated == UNKNOWN, infer_sex(dataset, sites), stated)


def stated_sex(dataset: Dataset) -> Ints:
    return _coded(dataset, "sex")


def _coded(dataset: Dataset, column: str) -> Ints:
    stated = dataset.samples[column] if column in dataset.samples.columns else [None] * dataset.shape[0]
    return np.array([{"F": FEMALE, "M": MALE}.get(sex or "", UNKNOWN) for sex in stated], np.int8)


def infer_sex(dataset: Dataset, sites: Sites) -> Ints:
    """From the data alone. Where an array's intensities and its betas disagree, the sex stays unknown."""
    by_betas, by_intensities = _sex_from_betas(dataset, sites), _coded(dataset, INTENSITY_SEX)
    agreed = (by_betas == UNKNOWN) | (by_intensities == UNKNOWN) | (by_betas == by_intensities)
    return np.where(agreed, np.maximum(by_betas, by_intensities), UNKNOWN).astype(np.int8)


def _sex_from_betas(dataset: Dataset, sites: Sites) -> Ints:
    """From measured values alone. The other samples play a part only where the matrix has few chrX CpGs."""
    if np.count_nonzero(sites.on_x) < FEWEST_X_IN_COHORT:
        return np.zeros(dataset.shape[0], np.int8)
    autosomal = (sites.chrom >= 0) & ~sites.on_x & ~sites.on_y
    parts = [_evenly_spaced(among & sites.methylation) for among in (sites.on_x, sites.on_y, autosomal)]
    columns, edges = np.concatenate(parts), np.cumsum([len(part) for part in parts[:-1]])

    def profiles(block: slice) -> list[_Profile]:
        values = measured_at(dataset, block, dataset.betas[block, :], columns)
        return [_Profile.of(part) for part in np.split(values, edges, axis=1)]

    x, y, autosomes = map(_Profile.join, zip(*thread_map(profiles, sample_blocks(dataset.shape)), strict=True))
    # Without a Y its probes fail, or read as noise around the middle.
    y_read = (y.measured >= FEWEST_Y) & (y.coverage > 0.3 * x.coverage)
    has_y = y_read & (y.half < 0.3)
    lacks_y = (len(parts[1]) >= FEWEST_Y) & ~(y_read & (y.half < 0.5))
    two_x, one_x = _x_copies(x, autosomes, lacks_y) if len(parts[0]) >= FEWEST_X else _x_clusters(x, autosomes)
    # XXY, and tumours that lost an X or a Y, stay unknown.
    return np.select([two_x & ~has_y, one_x & ~lacks_y], [FEMALE, MALE], UNKNOWN).astype(np.int8)


def _evenly_spaced(among: Mask) -> Ints:
    columns = np.flatnonzero(among)
    return columns[:: len(columns) // MOST_CPGS + 1]


class _Profile(NamedTuple):
    """Per sample: how many of some CpGs were measured, and the shares of those that are low and half-methylated."""

    measured: Ints
    coverage: Doubles
    low: Doubles
    half: Doubles

    @classmethod
    def of(cls, values: Floats) -> Self:
        measured = np.count_nonzero(np.isfinite(values), axis=1)
        low, half = (
            np.count_nonzero(cells, axis=1) / np.maximum(measured, 1)
            for cells in (values < UNMETHYLATED, (values >= HALF_METHYLATED[0]) & (values < HALF_METHYLATED[1]))
        )
        return cls(measured, measured / max(values.shape[1], 1), low, half)

    @classmethod
    def join(cls, blocks: Iterable[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*blocks, strict=True)))


def _inactivated(x: _Profile, autosomes: _Profile) -> Mask:
    return (x.low < 0.45 * autosomes.low) & (x.half > autosomes.half + 0.1)


def _x_copies(x: _Profile, autosomes: _Profile, lacks_y: Mask) -> tuple[Mask, Mask]:
    """The samples with two X chromosomes and those with one, each judged on its own."""
    enough = np.minimum(x.measured, autosomes.measured) >= FEWEST_X
    enough &= x.measured * autosomes.low >= FEWEST_UNMETHYLATED
    more_half = x.half >= autosomes.half + 0.05
    two_x = _inactivated(x, autosomes) | (more_half & lacks_y)
    return enough & two_x, enough & (x.low > 0.7 * autosomes.low) & ~more_half


def _x_clusters(x: _Profile, autosomes: _Profile) -> tuple[Mask, Mask]:
    """As `_x_copies`, from a few CpGs. They may escape inactivation, so they count only if they split the cohort.

    The samples must fall into two distinct clusters, of which one looks like two X chromosomes and the other like one.
    """
    judged = (x.measured >= FEWEST_X_IN_COHORT) & (x.coverage >= 0.8) & (autosomes.measured >= FEWEST_X)
    nobody = np.zeros_like(judged)
    score = (x.half - x.low) - (autosomes.half - autosomes.low)
    ranked = np.sort(score[judged])
    if len(ranked) < 2 * SMALLEST_CLUSTER:
        return nobody, nobody
    # Two-means in one dimension: the split with the most variance between its sides.
    sizes = np.arange(1, len(ranked))
    between = np.cumsum(ranked - ranked.mean())[:-1] ** 2 / (sizes * sizes[::-1])
    lower, upper = np.split(ranked, [between.argmax() + 1])
    distance = upper.mean() - lower.mean()
    within = np.sqrt((len(lower) * lower.var() + len(upper) * upper.var()) / (len(ranked) - 2))
    two_x, one_x = judged & (score > upper.mean() - distance / 3), judged & (score < lower.mean() + distance / 3)
    distinct = min(two_x.sum(), one_x.sum()) >= SMALLEST_CLUSTER and distance > LEAST_SEPARATION * within
    if distinct and _inactivated(x, autosomes)[two_x].mean() > 0.5 and (x.half - autosomes.half)[one_x].mean() < 0.1:
        return two_x, one_x
    return nobody, nobody

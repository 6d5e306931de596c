"""Choose the few samples that stand for a cohort."""

import numpy as np
from threadpoolctl import threadpool_limits

from methylfill.core.dataset import Dataset
from methylfill.core.gaps import Gaps
from methylfill.core.grid import Floats, Ints, sample_blocks
from methylfill.core.numerics import mean_of
from methylfill.core.parallel import thread_map
from methylfill.core.sites import Sites

SKETCH_CPGS = 4096
MOST_CANDIDATES = 1024
NEARLY_COMPLETE = 0.98  # Of the CpGs measured in the median sample of the same platform and sex.


def choose_donors(dataset: Dataset, sites: Sites, gaps: Gaps, most: int) -> Ints:
    """Sample indices, such that any first few are themselves a fair panel.

    Every platform and sex has a share that grows with its size. Its nearly complete samples go first, in the order
    that keeps each of its samples closest to some donor.
    """
    counts = dataset.shape[1] - np.bitwise_count(gaps.missing_bits).sum(axis=1, dtype=np.int64)
    sketch = _sketch(dataset, sites)
    strata = gaps.groups.astype(np.int64) * 3 + gaps.sex
    turn = np.full(len(counts), np.inf)
    for stratum in np.unique(strata[counts > 0]):
        members = np.flatnonzero((strata == stratum) & (counts > 0))
        members = members[np.argsort(-counts[members], kind="stable")]
        good = np.count_nonzero(counts[members] >= NEARLY_COMPLETE * np.median(counts[members]))
        candidates = members[:good][:MOST_CANDIDATES]
        with threadpool_limits(1):
            ranked = candidates[_cover(sketch[candidates], most)]
        turn[ranked] = np.arange(len(ranked)) / len(members)
        turn[members[good:]] = 2 - counts[members[good:]] / dataset.shape[1]
    return np.lexsort((-counts, turn))[: min(most, np.count_nonzero(np.isfinite(turn)))]


def _sketch(dataset: Dataset, sites: Sites) -> Floats:
    usable = np.flatnonzero(sites.methylation & ~sites.on_x & ~sites.on_y)
    columns = np.sort(np.random.default_rng(0).choice(usable, min(len(usable), SKETCH_CPGS), replace=False))
    blocks = thread_map(lambda block: dataset.measured(block).take(columns, axis=1), sample_blocks(dataset.shape))
    return np.concatenate(list(blocks))


def _cover(sketch: Floats, most: int) -> list[int]:
    """Greedy k-medoids: each next row is the one that most shortens the rows' distances to their nearest chosen one."""
    centred = np.nan_to_num(sketch - mean_of(sketch))
    products = centred @ centred.T
    distances = np.sqrt(np.maximum(products.diagonal() + products.diagonal()[:, None] - 2 * products, 0))
    nearest = np.full(len(sketch), np.inf)
    chosen: list[int] = []
    for _ in range(min(most, len(sketch))):
        costs = np.minimum(distances, nearest).sum(axis=1)
        costs[chosen] = np.inf
        chosen.append(int(costs.argmin()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    return chosen

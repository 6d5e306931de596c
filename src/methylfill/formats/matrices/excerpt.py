"""Enough of a matrix to tell what kind of values it holds."""

import numpy as np

from methylfill.core.grid import Floats, Grid, sample_blocks

CELLS, FEWEST_CPGS = 1 << 18, 256


def excerpt_of(betas: Grid) -> Floats:
    """Every sample, at CpGs spread evenly over the matrix."""
    samples, cpgs = betas.shape
    step = max(1, cpgs // max(FEWEST_CPGS, CELLS // max(samples, 8)))
    return np.concatenate([betas[block, :][:, ::step].copy() for block in sample_blocks(betas.shape)])

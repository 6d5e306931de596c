"""A pattern in the last bits of estimates, by which a filled matrix is known after any program has copied it.

The last four of a value's 32 bits are set to a hash of the others. That moves it by under 0.000001. One in 16 of all
other values has the pattern by chance, so it can mark a matrix or a sample, but never a single cell.
"""

import numpy as np
from numpy.typing import NDArray

from methylfill.core.grid import Floats

BITS = 4
CHANCE = 1 / (1 << BITS)
FALSE_ALARMS = 1e-9  # For a matrix of measured values, at most.


def _marked_bits(values: Floats) -> NDArray[np.uint32]:
    leading = values.view(np.uint32) >> np.uint32(BITS)
    # Stored tables rely on this hash: never change it.
    mixed = leading * np.uint32(0x9E3779B1)
    mixed = (mixed ^ (mixed >> np.uint32(15))) * np.uint32(0x85EBCA6B)
    return np.asarray((leading << np.uint32(BITS)) | (mixed >> np.uint32(32 - BITS)))


def watermarked(betas: Floats) -> Floats:
    """0 and 1 stay exact."""
    return np.where((betas > 0) & (betas < 1), _marked_bits(betas).view(np.float32), betas)


def has_watermark(betas: Floats) -> bool:
    """Whether any sample, or all together, has more distinct values with the pattern than chance allows."""
    surprise = max(_surprise(betas).max(), _surprise(betas.reshape(1, -1)).max())
    return bool(surprise > np.log((len(betas) + 1) / FALSE_ALARMS))


def _surprise(betas: Floats) -> NDArray[np.float64]:
    """Per row, −log of the Chernoff bound on the chance of so many values with the pattern."""
    values = np.sort(betas, axis=1)
    counted = (values > 0) & (values < 1)
    counted[:, 1:] &= values[:, 1:] != values[:, :-1]
    total = np.maximum(counted.sum(axis=1), 1)
    marked = np.count_nonzero(counted & (_marked_bits(values) == values.view(np.uint32)), axis=1)
    share = (marked / total).clip(CHANCE, 1 - 1e-12)
    return np.asarray(total * (share * np.log(share / CHANCE) + (1 - share) * np.log((1 - share) / (1 - CHANCE))))

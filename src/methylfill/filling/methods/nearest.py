"""What the nearest-neighbour methods share."""

import numpy as np

from methylfill.core.grid import Floats, Ints
from methylfill.core.numerics import Doubles, ratio, zeroed


def squared_differences(first: Floats, second: Floats) -> Doubles:
    """For each row of one and each of the other: the sum over the columns that both have, and their number."""
    (left, has_left), (right, has_right) = (
        (filled.astype(np.float64), have.astype(np.float64)) for filled, have in map(zeroed, (first, second))
    )
    sums = left**2 @ has_right.T + has_left @ (right**2).T - 2 * (left @ right.T)
    return np.stack([sums.clip(0), has_left @ has_right.T])


def distances(differences: Doubles) -> Floats:
    """Root mean square differences; infinite where two rows share no column."""
    return np.nan_to_num(np.sqrt(ratio(*differences)), nan=np.inf)


def mean_of_nearest(values: Floats, order: Ints, weights: Floats, rows: Ints, columns: Ints, neighbours: int) -> Floats:
    """For each cell, the weighted mean of the first `neighbours` rows in `order[row]` that have its column.

    `weights` has the shape of `order`. NaN where no row with a weight has the column.
    """
    result = np.full(len(rows), np.nan, np.float32)
    values, cells = np.ascontiguousarray(values), np.arange(len(rows))
    total, weight = np.zeros((2, len(rows)), np.float32)
    found = np.zeros(len(rows), np.int32)
    for rank in range(order.shape[1]):
        value = values.take(order[:, rank].take(rows) * values.shape[1] + columns)
        have = ~np.isnan(value)
        share = weights[:, rank].take(rows) * have
        total += share * np.where(have, value, np.float32(0))
        weight += share
        found += have
        done = (found == neighbours) | (rank == order.shape[1] - 1)
        if done.any():
            result[cells[done]] = ratio(total[done], weight[done])
            left = np.flatnonzero(~done)
            cells, rows, columns = cells[left], rows[left], columns[left]
            total, weight, found = total[left], weight[left], found[left]
            if not len(left):
                break
    return result

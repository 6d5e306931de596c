"""Kernel-weighted means of a sample's residuals at the CpGs on either side of a gap."""

import numpy as np

from methylfill.core.grid import Floats, spans
from methylfill.filling.boost.features import Features, Targets, decay
from methylfill.filling.boost.tiles import Tile

REACH = 8  # CpGs on each side
STEPS = np.array([*range(-REACH, 0), *range(1, REACH + 1)])[:, None]
KERNELS = 6
LARGEST_RESIDUAL = 6
CELLS_AT_ONCE = 4096


def _kernels(distance: Floats, correlation: Floats, mean_difference: Floats) -> Floats:
    """kernels × neighbours × CpGs.

    Let d be the distance in bp, r the positive part of the correlation across donors, e(x) the `decay` at x, and
    m = e(|difference of the CpGs' means| / 0.25). The kernels are e(d/60), m e(d/500), r² e(d/2,000), m r⁴ e(d/200,000)
    and m e(d/200,000). The last is the cube of the correlation with its sign, and gives a sum instead of a mean.
    """
    r_squared, similar_mean = np.square(correlation * (correlation > 0.01)), decay(mean_difference, 0.25)
    region = decay(distance, 200_000) * similar_mean
    near = (decay(distance, 60), decay(distance, 500) * similar_mean, decay(distance, 2_000) * r_squared)
    return np.stack([*near, region * r_squared * r_squared, region, correlation * correlation * correlation])


def _correlations(direction: Floats) -> Floats:
    """neighbours × CpGs, and 0 past the ends."""
    found = np.zeros((2 * REACH, len(direction)), np.float32)
    for lag in range(1, min(REACH + 1, len(direction))):
        products = np.einsum("ij,ij->i", direction[lag:], direction[:-lag])
        found[REACH - lag, lag:] = found[REACH + lag - 1, :-lag] = products
    return found


def neighbour_features(
    tile: Tile, level: Floats, direction: Floats, residuals: Floats, reliability: Floats, targets: Targets
) -> Features:
    """`level` is each CpG's mean, and the product of two CpGs' `direction`s their correlation."""
    correlations, sums = _correlations(direction), np.empty((2, KERNELS, len(targets.cpgs)), np.float32)
    residuals, reliability = residuals.ravel(), reliability.ravel()
    floor = np.full(len(targets.cpgs), -LARGEST_RESIDUAL, np.float32)
    for span in spans(len(targets.columns), max(1, CELLS_AT_ONCE * len(targets.columns) // len(targets.cpgs))):
        here, cells = targets.columns[span], targets.cells_of(span)
        around = here + STEPS
        kernels = _kernels(
            np.abs(tile.coordinates.take(around, mode="clip") - tile.coordinates[here]).astype(np.float32),
            correlations.take(here, axis=1),
            np.abs(level.take(around, mode="clip") - level[here]),
        )
        # Training lays copies of a few CpGs end to end, and a cell must not see itself in the next.
        kernels *= (around >= 0) & (around < tile.width) & (tile.ranks.take(around, mode="clip") != tile.ranks[here])
        kernels = kernels.take(targets.places[cells] - span.start, axis=2)
        neighbours = targets.rows[cells] * tile.width + targets.cpgs[cells] + STEPS
        weight = reliability.take(neighbours, mode="clip")
        signed = residuals.take(neighbours, mode="clip")
        signed = np.fmin(np.fmax(signed, floor[cells]), -floor[cells]) * weight  # This bounds NaN too.
        for total, evidence in zip(sums, (signed, weight), strict=True):
            total[:, cells] = np.einsum("kij,ij->kj", kernels, evidence)
    weight = sums[1, :-1] + 0.05
    return {
        "neighbour_residual": sums[0, :-1] / weight,
        "neighbour_log_weight": np.log(weight),
        "neighbour_residual_by_correlation": sums[0, -1],
    }

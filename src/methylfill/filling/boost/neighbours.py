"""Kernel-weighted means of a sample's residuals at the CpGs on either side of a gap."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from methylfill.core.grid import Floats, spans
from methylfill.filling.boost.features import Features, Targets
from methylfill.filling.boost.tiles import Tile

REACH = 8  # CpGs on each side
KERNELS = 5
LARGEST_RESIDUAL = 6


def _windows(array: np.ndarray, fill: float = 0) -> np.ndarray:
    """A view whose entry i holds the rows around row i."""
    padded = np.full((len(array) + 2 * REACH, *array.shape[1:]), fill, array.dtype)
    padded[REACH:-REACH] = array
    return np.moveaxis(sliding_window_view(padded, 2 * REACH + 1, axis=0), -1, 1)


def _kernels(distance: Floats, correlation: Floats, mean_difference: Floats) -> Floats:
    """CpGs × kernels × neighbours.

    With d the distance in bp, r the positive part of the correlation across donors, and m = exp(−|difference of the
    CpGs' means| / 0.25), the kernels are e^(−d/60), m e^(−d/500), r² e^(−d/2,000), m r⁴ e^(−d/200,000) and
    m e^(−d/200,000).
    """
    floor = np.full_like(distance, -15)

    def decay(amount: Floats, bandwidth: float) -> Floats:
        return np.asarray(np.exp(np.maximum(amount * np.float32(-1 / bandwidth), floor)))

    r_squared, similar_mean = np.square(correlation * (correlation > 0.01)), decay(mean_difference, 0.25)
    region = decay(distance, 200_000) * similar_mean
    near = (decay(distance, 60), decay(distance, 500) * similar_mean, decay(distance, 2_000) * r_squared)
    kernels = np.stack([*near, region * r_squared * r_squared, region], axis=1)
    kernels[:, :, REACH] = 0
    return kernels


def neighbour_features(
    tile: Tile, level: Floats, direction: Floats, residuals: Floats, reliability: Floats, targets: Targets
) -> Features:
    """`level` is each CpG's mean, and the product of two CpGs' `direction`s their correlation."""
    residuals = residuals.clip(-LARGEST_RESIDUAL, LARGEST_RESIDUAL) * reliability
    evidence = _windows(np.concatenate([residuals, reliability, np.abs(residuals)]).T)
    directions, coordinates, levels = _windows(direction), _windows(tile.coordinates, -(1 << 62)), _windows(level)
    found = np.empty((len(targets.cpgs), KERNELS * 3), np.float32)
    for span in spans(len(targets.columns), max(16, (1 << 15) // len(reliability))):
        here, cells = targets.columns[span], targets.cells_of(span)
        kernels = _kernels(
            np.abs(coordinates[here] - tile.coordinates[here, None]).astype(np.float32),
            (directions[here] @ direction[here, :, None])[..., 0],
            np.abs(levels[here] - level[here, None]),
        )
        sums = (kernels @ evidence[here]).reshape(len(here), -1, len(reliability))
        found[cells] = sums[targets.places[cells] - span.start, :, targets.rows[cells]]
    signed, weight, absolute = np.ascontiguousarray(found.T).reshape(KERNELS, 3, -1).transpose(1, 0, 2)
    weight += 0.05
    return {
        "neighbour_residual": signed / weight,
        "neighbour_log_weight": np.log(weight),
        "neighbour_absolute_residual": absolute[1::3] / weight[1::3],
    }

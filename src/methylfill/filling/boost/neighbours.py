"""How a sample strays from its linear estimate at the CpGs around a gap."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from methylfill.core.grid import Floats, spans
from methylfill.filling.boost.description import Targets
from methylfill.filling.boost.tiles import Tile

REACH = 8  # CpGs on each side
KERNELS = 5
LARGEST_RESIDUAL = 6


def _windows(array: np.ndarray, fill: float = 0) -> np.ndarray:
    """A view whose entry i holds the rows around row i."""
    padded = np.full((len(array) + 2 * REACH, *array.shape[1:]), fill, array.dtype)
    padded[REACH:-REACH] = array
    return np.moveaxis(sliding_window_view(padded, 2 * REACH + 1, axis=0), -1, 1)


def _kernels(distance: Floats, correlation: Floats, level_gap: Floats) -> Floats:
    """CpGs × kernels × neighbours: ways to weigh a neighbour by nearness, and by likeness in the other samples."""
    floor = np.full_like(distance, -15)

    def fade(amount: Floats, reach: float) -> Floats:
        return np.asarray(np.exp(np.maximum(amount * np.float32(-1 / reach), floor)))

    alike, same_level = np.square(correlation * (correlation > 0.01)), fade(level_gap, 0.25)
    region = fade(distance, 200_000) * same_level
    near = (fade(distance, 60), fade(distance, 500) * same_level, fade(distance, 2_000) * alike)
    kernels = np.stack([*near, region * alike * alike, region], axis=1)
    kernels[:, :, REACH] = 0
    return kernels


def neighbour_features(
    tile: Tile, level: Floats, direction: Floats, residuals: Floats, trust: Floats, targets: Targets
) -> Floats:
    """Weighted means of the sample's scaled residuals around each cell, the sums of the weights, and typical sizes."""
    residuals = residuals.clip(-LARGEST_RESIDUAL, LARGEST_RESIDUAL) * trust
    evidence = _windows(np.concatenate([residuals, trust, np.abs(residuals)]).T)
    directions, coordinates, levels = _windows(direction), _windows(tile.coordinates, -(1 << 62)), _windows(level)
    found = np.empty((len(targets.cpgs), KERNELS * 3), np.float32)
    for span in spans(len(targets.columns), max(16, (1 << 15) // len(trust))):
        here, cells = targets.columns[span], targets.cells_of(span)
        kernels = _kernels(
            np.abs(coordinates[here] - tile.coordinates[here, None]).astype(np.float32),
            (directions[here] @ direction[here, :, None])[..., 0],
            np.abs(levels[here] - level[here, None]),
        )
        sums = (kernels @ evidence[here]).reshape(len(here), -1, len(trust))
        found[cells] = sums[targets.places[cells] - span.start, :, targets.rows[cells]]
    signed, weight, size = np.ascontiguousarray(found.T).reshape(KERNELS, 3, -1).transpose(1, 0, 2)
    weight += 0.05
    return np.concatenate([signed / weight, np.log(weight), size[1::3] / weight[1::3]])

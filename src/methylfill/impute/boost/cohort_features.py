"""Describe cells whose CpG other samples have: those samples' values, and how the cell's sample strays nearby."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from methylfill.grid import Floats, Ints, Mask, spans
from methylfill.impute.boost.bands import Habits, Spread
from methylfill.impute.boost.description import Description, place_features
from methylfill.impute.boost.flanks import Flanks
from methylfill.impute.boost.tiles import Tile

REACH = 8  # CpGs on each side
QUANTILES = np.array([0, 0.12, 0.3, 0.5, 0.7, 0.88, 1], np.float32)
FEW_DONORS = 4


def _windows(array: np.ndarray, fill: float = 0) -> np.ndarray:
    """A view whose entry i holds the rows around row i, on its last axis."""
    padded = np.full((len(array) + 2 * REACH, *array.shape[1:]), fill, array.dtype)
    padded[REACH:-REACH] = array
    return sliding_window_view(padded, 2 * REACH + 1, axis=0)


def _kernels(distance: Floats, correlation: Floats, level_gap: Floats) -> Floats:
    """CpGs × kernels × neighbours: ways to weigh a neighbour by nearness, and by likeness in the other samples."""

    def fade(amount: Floats, reach: float) -> Floats:
        return np.exp(np.maximum(amount * np.float32(-1 / reach), -15))

    alike, same_level = np.square(np.maximum(correlation, 0)), fade(level_gap, 0.25)
    region = fade(distance, 200_000) * same_level
    kernels = np.stack(
        [
            fade(distance, 60),
            fade(distance, 500) * same_level,
            fade(distance, 2_000) * alike,
            region * alike * alike,
            region,
        ],
        axis=1,
    )
    kernels[:, :, REACH] = 0
    return kernels


def _neighbour_features(tile: Tile, donors: Spread, residuals: Floats, trust: Floats, rows: Ints, cpgs: Ints) -> Floats:
    """Weighted means of the sample's scaled residuals around each cell, and the sums of the weights."""
    norm = np.sqrt(np.square(donors.sd) * np.maximum(donors.count - 1, 1) + 1e-4)
    patterns = _windows((donors.deviations / norm).T)
    residuals = (residuals / donors.scale).clip(-6, 6) * trust
    evidence = _windows(np.concatenate([residuals, trust, np.abs(residuals)]).T)
    coordinates, levels = _windows(tile.coordinates, -(1 << 62)), _windows(donors.mean)
    first = np.flatnonzero(np.diff(cpgs, prepend=-1))
    targets, starts = cpgs[first], np.append(first, len(cpgs))
    found = []
    for span in spans(len(targets), max(8, (1 << 14) // len(trust))):
        here, cells = targets[span], slice(starts[span.start], starts[span.stop])
        around = patterns.transpose(0, 2, 1)[here]
        kernels = _kernels(
            np.abs(coordinates[here] - tile.coordinates[here, None]).astype(np.float32),
            (around @ around[:, REACH, :, None])[..., 0],
            np.abs(levels[here] - donors.mean[here, None]),
        )
        sums = (kernels @ evidence.transpose(0, 2, 1)[here]).reshape(len(here), -1, len(trust))
        found.append(sums[np.searchsorted(here, cpgs[cells]), :, rows[cells]])
    signed, weight, size = np.concatenate(found).T.reshape(-1, 3, len(cpgs)).transpose(1, 0, 2)
    weight = weight + np.float32(0.05)
    return np.concatenate([signed / weight, np.log(weight), size[[1, 4]] / weight[[1, 4]]])


def _quantiles(donors: Spread, cpgs: Ints) -> Floats:
    targets, place = np.unique(cpgs, return_inverse=True)
    ranked = np.where(donors.seen.T[targets], donors.deviations.T[targets], np.float32(np.inf))
    ranked.sort(axis=1)
    ranks = np.rint((donors.count[targets, None] - 1) * QUANTILES).astype(np.intp)
    return np.asarray(np.take_along_axis(ranked, ranks, axis=1).T.take(place, axis=1) + donors.mean[cpgs])


def describe_among(
    tile: Tile, donors: Spread, members: Ints, estimate: Floats, habits: Habits, wanted: Mask, few_donors: bool
) -> Description:
    """`estimate` and `wanted` have a row for each of the `members`, and no estimate has seen its own cell's value."""
    cpgs, rows = np.nonzero(wanted.T)
    values = tile.values[members]
    trust = ((values == values) & (donors.count > 0)).astype(np.float32)
    residuals = np.where(trust > 0, values - estimate, np.float32(0))
    if tile.weights is not None:
        trust *= tile.weights[members]
    base, scale, mean = estimate[rows, cpgs].clip(0, 1), donors.scale[cpgs], donors.mean[cpgs]
    features = [
        *_neighbour_features(tile, donors, residuals, trust, rows, cpgs),
        *((_quantiles(donors, cpgs) - base) / scale),
        (mean - base) / scale,
        base,
        np.log((base + 0.01) / (1.01 - base)),
        np.log(scale),
        np.log(donors.count[cpgs]),
        *habits.at(rows, mean),
        *place_features(tile, cpgs),
    ]
    if few_donors:
        # One or two other samples can be far off, so the sample's own nearby values matter as they do when it is alone.
        flanks = Flanks.of(tile, members[rows], cpgs)
        found, exists = flanks.gather(tile.values)
        features += [*flanks.value_features((found - base) * exists), *flanks.layout_features()]
    return Description(members[rows], cpgs, base, scale, mean, np.stack(features, dtype=np.float32))

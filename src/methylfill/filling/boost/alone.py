"""Describe gaps that have only the sample's own neighbours, and perhaps one reference profile, to go by."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask, spans
from methylfill.filling.boost.bands import FOLDS, Spread, band_weights
from methylfill.filling.boost.description import Description, log_odds, place_features
from methylfill.filling.boost.flanks import FARTHEST, Flanks, places
from methylfill.filling.boost.tiles import AUTOSOME, CHR_Y, Tile

EACH_SIDE = 8
KNOTS = 9
FEWEST_ON_SEX_CHROMOSOME = 40
REGIONS = (4, 20, 100)  # CpGs on each side
CROWDS = (60, 300, 1_500, 8_000, 50_000)  # bp
NON_CPG_LEVEL = 0.1
SCALE = 0.25
CELLS_AT_ONCE = 1 << 17


def _profile(tile: Tile) -> Floats:
    spread = Spread.of(tile.panel)
    return np.where(spread.count > 0, spread.mean, np.float32(np.nan))


@dataclass(frozen=True, eq=False)
class Alone:
    """The reference is read through each sample's own curve against it.

    It may pool the sexes, so chrX and chrY have curves of their own, and go without it where the sample has too few
    CpGs there to draw one.
    """

    means: Floats  # per sample
    curves: Floats | None  # (shift, scatter) × class of chromosome × samples × knots; NaN where unknown

    @classmethod
    def fit(cls, tile: Tile) -> list[Self]:
        """As the other variants give it: once for all CpGs and once per fold. These few numbers cannot overfit."""
        seen = tile.values == tile.values
        means = (np.where(seen, tile.values, 0).sum(axis=1) + 0.005) / (seen.sum(axis=1, dtype=np.float32) + 0.01)
        profile = _profile(tile)
        curves = np.full((2, CHR_Y + 1, len(means), KNOTS), np.nan, np.float32)
        for chromosome in range(CHR_Y + 1):
            cpgs = np.flatnonzero((tile.chromosome == chromosome) & (profile == profile))
            knots, measured = band_weights(profile[cpgs], KNOTS), seen[:, cpgs]
            gap = np.where(measured, tile.values[:, cpgs] - profile[cpgs], np.float32(0))
            count = measured.astype(np.float32) @ knots.T + 3
            shift = gap @ knots.T / count
            scatter = ((np.abs(gap - shift @ knots) * measured) @ knots.T + 0.3) / count
            enough = measured.sum(axis=1) >= (0 if chromosome == AUTOSOME else FEWEST_ON_SEX_CHROMOSOME)
            curves[:, chromosome, enough] = shift[enough], scatter[enough]
        return [cls(means, curves if len(tile.panel) else None)] * (FOLDS + 1)

    def describe(self, tile: Tile, wanted: Mask) -> Iterator[Description]:
        """A few samples at a time, since a cell's neighbours take much memory."""
        for rows in spans(len(wanted), max(1, CELLS_AT_ONCE // tile.width)):
            if wanted[rows].any():
                weights = None if tile.weights is None else tile.weights[rows]
                some = Alone(self.means[rows], None if self.curves is None else self.curves[:, :, rows])
                found = some._describe(replace(tile, values=tile.values[rows], weights=weights), wanted[rows])
                yield replace(found, samples=found.samples + rows.start)

    def _describe(self, tile: Tile, wanted: Mask) -> Description:
        samples, cpgs = np.nonzero(wanted)
        flanks, mean = Flanks.of(tile, tile.values == tile.values, samples, cpgs, EACH_SIDE), self.means[samples]
        centred = tile.values - self.means[:, None]
        found, relation = flanks.gather(centred), tile.relation[flanks.cpgs]
        alike, extremity = relation == tile.relation[cpgs], _extremity(found + mean)
        features = [
            *flanks.describe(found),
            *flanks.means(found, alike)[1:],
            *flanks.means((relation == 0).astype(np.float32))[1:3],
            *flanks.nearest(alike, 1),
            *flanks.means(found, found > 0.4 - mean)[2:],
            *flanks.means(extremity)[1:],
            *flanks.nearest(extremity, 2),
            *flanks.means(np.maximum(0.25 - found - mean, 0))[1:3],
            *_regional_means(centred, (tile.relation >= 2) & (tile.values > 0.3), samples, cpgs),
            *_regional_means(_extremity(tile.values), tile.relation != 0, samples, cpgs),
            *_regional_means(centred, tile.relation != 0, samples, cpgs),
            *_crowding(tile, cpgs),
            *_island_features(tile, cpgs),
            *place_features(tile, cpgs),
            mean,
        ]
        base, baseline = np.where(tile.non_cpg[cpgs], np.float32(NON_CPG_LEVEL), mean + features[2]), mean
        if self.curves is not None:
            profile = _profile(tile)
            shift, scatter = _read_curves(self.curves, tile, profile)
            expected = (profile + shift).clip(0, 1)
            known = np.isfinite(expected[samples, cpgs])
            base, baseline = np.where(known, expected[samples, cpgs], base), np.where(known, profile[cpgs], mean)
            features += [known, np.where(known, scatter[samples, cpgs], 0), base, log_odds(base)]
            features += _reference_features(tile, flanks, expected, found + mean, base, known, cpgs)
        scale = np.full(len(cpgs), SCALE, np.float32)
        return Description(samples, cpgs, base, scale, baseline, np.stack(features, dtype=np.float32))


def _extremity(betas: Floats) -> Floats:
    """Tells neighbours that are each half methylated from a mix of full and none, which have the same mean."""
    return np.asarray(np.square(betas - 0.5) - 0.1)


def _read_curves(curves: Floats, tile: Tile, profile: Floats) -> Floats:
    found = np.full((2, *tile.values.shape), np.nan, np.float32)
    for chromosome in range(CHR_Y + 1):
        cpgs = np.flatnonzero((tile.chromosome == chromosome) & (profile == profile))
        found[..., cpgs] = curves[:, chromosome] @ band_weights(profile[cpgs], KNOTS)
    return found


def _reference_features(
    tile: Tile, flanks: Flanks, expected: Floats, values: Floats, base: Floats, known: Mask, cpgs: Ints
) -> list[Floats]:
    """How the sample strays from the reference nearby, and what the reference has nearby, measured or not."""
    covered = np.isfinite(expected)
    exists, level = flanks.gather(covered), flanks.gather(expected)
    strays, level_gap = (values - level) * exists, (level - base) * exists
    same_level = np.exp(np.abs(level_gap) * np.float32(-1 / 0.15)) * exists
    # Tumours lose methylation over long stretches, most of all at CpGs that the reference has mostly methylated.
    regional = _regional_means(tile.values - expected, expected * expected * (1.1 - expected), flanks.samples, cpgs)
    around = Flanks.of(tile, covered, flanks.samples, cpgs, 2)
    return [
        *flanks.nearest(strays, 2),
        *flanks.nearest(level_gap, 2),
        *flanks.means(strays, exists),
        *flanks.means(strays, same_level)[1:],
        flanks.means(np.abs(strays), exists)[3],
        *flanks.means(values - base, exists == known)[1:],
        *around.means(around.gather(expected) - base)[:3],
        *(means * base for means in regional),
    ]


def _crowding(tile: Tile, cpgs: Ints) -> list[Floats]:
    """Arrays crowd their probes into promoters, and sequenced CpGs crowd in islands, measured or not."""
    along = places(tile)
    here = along[cpgs]
    crowds = [np.searchsorted(along, here + reach) - np.searchsorted(along, here - reach) for reach in CROWDS]
    islands = np.concatenate([[-FARTHEST], along[tile.relation == 0], [along[-1] + FARTHEST]])
    after = np.searchsorted(islands, here)
    to_island = np.minimum(islands[after] - here, here - islands[after - 1]).clip(0, 10**6) + 100
    return list(np.log(np.stack([*crowds, to_island]).astype(np.float32)))


def _island_features(tile: Tile, cpgs: Ints) -> list[Floats]:
    """Long islands are seldom methylated, and a shore takes after its island as far as it is near it."""
    offset, length, inside = tile.island_offset[cpgs], tile.island_length[cpgs], tile.relation[cpgs] == 0
    nearness = (offset >= 0) * np.exp(np.maximum(offset, 0) / np.float32(-600))
    size = (length >= 0) * np.log(np.maximum(length, 200) / np.float32(700))
    return [nearness * inside, nearness * ~inside, size * inside, size * nearness * ~inside]


def _regional_means(values: Floats, weights: Floats | Mask, samples: Ints, cpgs: Ints) -> list[Floats]:
    seen, width = values == values, values.shape[1]
    weights = np.where(seen, weights, np.float32(0))
    sums = np.zeros((2, len(values), width + 1))
    np.cumsum([np.where(seen, values, 0) * weights, weights], axis=2, out=sums[..., 1:])
    found, own = [], sums[:, samples, cpgs + 1] - sums[:, samples, cpgs]
    for reach in REGIONS:
        start, stop = np.maximum(cpgs - reach, 0), np.minimum(cpgs + reach + 1, width)
        total, weight = sums[:, samples, stop] - sums[:, samples, start] - own
        found.append(total / (weight + 0.5))
    return found

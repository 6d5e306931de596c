"""The linear estimate and features of a gap that has no donor: only the sample's own CpGs, and perhaps a reference."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from methylfill.core.context import CONTEXT
from methylfill.core.grid import Floats, Ints, Mask, spans
from methylfill.core.numerics import mean_of
from methylfill.filling.boost.bands import FOLDS
from methylfill.filling.boost.features import ISLAND, SHELF, Features, FeatureTable, log_odds, site_features, soft_step
from methylfill.filling.boost.flanks import FARTHEST, Flanks, places
from methylfill.filling.boost.mixture import Expectation, Mixture
from methylfill.filling.boost.tiles import Tile

EACH_SIDE = 8
REGIONS = (4, 20, 100)  # CpGs on each side
DENSITY_RADII = (60, 300, 1_500, 8_000, 50_000)  # bp
NON_CPG_LEVEL = 0.1
SCALE = 0.25
CELLS_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class SingleSampleEstimator:
    """The linear estimate is the reference mixture, or else a kernel-weighted mean of the sample's neighbours."""

    means: Floats  # per sample
    mixture: Mixture | None

    @classmethod
    def fit(cls, tile: Tile) -> list[Self]:
        """As the other estimators give it: once for all CpGs and once per fold. These few numbers cannot overfit."""
        mixture = Mixture.fit(tile) if len(tile.profiles) else None
        return [cls(mean_of(tile.values, axis=1, empty=0.5), mixture)] * (FOLDS + 1)

    def featurise(self, tile: Tile, wanted: Mask) -> Iterator[FeatureTable]:
        """A few samples at a time, since a cell's neighbours take much memory."""
        for rows in spans(len(wanted), max(1, CELLS_AT_ONCE // tile.width)):
            if wanted[rows].any():
                weights = None if tile.weights is None else tile.weights[rows]
                some = SingleSampleEstimator(self.means[rows], self.mixture and self.mixture[rows])
                found = some._featurise(replace(tile, values=tile.values[rows], weights=weights), wanted[rows])
                yield replace(found, samples=found.samples + rows.start)

    def _featurise(self, tile: Tile, wanted: Mask) -> FeatureTable:
        samples, cpgs = np.nonzero(wanted)
        flanks, mean = Flanks.of(tile, tile.values == tile.values, samples, cpgs, EACH_SIDE), self.means[samples]
        centred = tile.values - self.means[:, None]
        found, relation = flanks.gather(centred), tile.relation[flanks.cpgs]
        same_relation, bimodality = relation == tile.relation[cpgs], _bimodality(found + mean)
        methylated_outside_islands = (tile.relation >= SHELF) * soft_step(tile.values, 0.3)
        features: Features = {
            **flanks.features(found),
            "flank_mean_in_same_relation": flanks.means(found, same_relation)[1:],
            "flank_share_in_islands": flanks.means((relation == ISLAND).astype(np.float32))[1:3],
            "nearest_in_same_relation": flanks.nearest(same_relation, 1),
            "flank_mean_of_methylated": flanks.means(found, soft_step(found + mean, 0.4))[2:],
            "flank_bimodality": flanks.means(bimodality)[1:],
            "nearest_bimodality": flanks.nearest(bimodality, 2),
            "flank_depth_below_quarter": flanks.means(np.maximum(0.25 - found - mean, 0))[1:3],
            "regional_mean_of_methylated": _regional_means(centred, methylated_outside_islands, samples, cpgs),
            "regional_bimodality": _regional_means(_bimodality(tile.values), tile.relation != ISLAND, samples, cpgs),
            "regional_mean": _regional_means(centred, tile.relation != ISLAND, samples, cpgs),
            **_density_features(tile, cpgs),
            **_island_features(tile, cpgs),
            **_context_features(tile, cpgs),
            **site_features(tile, cpgs),
            "sample_mean": mean,
        }
        base = np.where(tile.non_cpg[cpgs], np.float32(NON_CPG_LEVEL), mean + features["flank_mean"][2])
        baseline = mean
        if self.mixture is not None:
            expected = self.mixture.expect(tile)
            known = np.isfinite(expected.betas[samples, cpgs])
            base = np.where(known, expected.betas[samples, cpgs], base)
            baseline = np.where(known, expected.mixed[samples, cpgs], mean)
            features |= {
                "in_reference": known,
                "reference_mean_absolute_residual": np.nan_to_num(expected.mean_absolute_residual[samples, cpgs]),
                "base": base,
                "base_log_odds": log_odds(base),
                **_reference_features(tile, flanks, expected.betas, found + mean, base, known, cpgs),
            }
            if len(tile.profiles) > 1:
                features |= _atlas_features(tile, self.mixture, expected, samples, cpgs)
        return FeatureTable.of(samples, cpgs, base, np.full(len(cpgs), SCALE, np.float32), baseline, features)


def _bimodality(betas: Floats) -> Floats:
    """Tells neighbours that are each half methylated from a mix of full and none, which have the same mean."""
    return np.asarray(np.square(betas - 0.5) - 0.1)


def _atlas_features(tile: Tile, mixture: Mixture, expected: Expectation, samples: Ints, cpgs: Ints) -> Features:
    """How the tissues differ at the CpG. Where they agree, an unseen tissue is likely to agree too."""
    profiles, covered = np.nan_to_num(expected.profiles[:, cpgs], nan=0.5), np.isfinite(tile.profiles[:, cpgs])
    differences, odds = np.nan_to_num(profiles - expected.mixed[samples, cpgs]), log_odds(profiles)
    return {
        "profile_less_mixture": differences,
        "profile_less_mixture_range": np.stack([differences.min(axis=0), differences.max(axis=0)]),
        "profile_log_odds_contrast": odds - odds.mean(axis=0),
        "profile_log_odds_range": np.stack([odds.min(axis=0), odds.max(axis=0)]),
        "profile_log_sd": np.log(np.stack([profiles.std(axis=0) + 0.01, odds.std(axis=0) + 0.05])),
        "profile_has_cpg": covered,
        "share_that_has_cpg": (mixture.shares[tile.chromosome[cpgs], samples].T * covered).sum(axis=0),
    }


def _reference_features(
    tile: Tile, flanks: Flanks, expected: Floats, values: Floats, base: Floats, known: Mask, cpgs: Ints
) -> Features:
    """The sample's residuals from the reference nearby, and what the reference has nearby, measured or not."""
    covered = np.isfinite(expected)
    exists, level = flanks.gather(covered), flanks.gather(expected)
    residuals, level_gap = (values - level) * exists, (level - base) * exists
    same_level = np.exp(np.abs(level_gap) * np.float32(-1 / 0.15)) * exists
    # Tumours lose methylation over long stretches, most of all at CpGs that the reference has mostly methylated.
    regional = _regional_means(tile.values - expected, expected * expected * (1.1 - expected), flanks.samples, cpgs)
    around = Flanks.of(tile, covered, flanks.samples, cpgs, 2)
    return {
        "nearest_residual": flanks.nearest(residuals, 2),
        "nearest_expected": flanks.nearest(level_gap, 2),
        "flank_residual": flanks.means(residuals, exists),
        "flank_residual_at_same_level": flanks.means(residuals, same_level)[1:],
        "flank_absolute_residual": flanks.means(np.abs(residuals), exists)[3],
        "flank_mean_with_same_coverage": flanks.means(values - base, exists == known)[1:],
        "flank_expected": around.means(around.gather(expected) - base)[:3],
        "regional_residual": regional * base,
    }


def _density_features(tile: Tile, cpgs: Ints) -> Features:
    """Arrays crowd their probes into promoters, and sequenced CpGs crowd in islands, measured or not."""
    along = places(tile)
    here = along[cpgs]
    counts = [np.searchsorted(along, here + radius) - np.searchsorted(along, here - radius) for radius in DENSITY_RADII]
    islands = np.concatenate([[-FARTHEST], along[tile.relation == ISLAND], [along[-1] + FARTHEST]])
    after = np.searchsorted(islands, here)
    to_island = np.minimum(islands[after] - here, here - islands[after - 1]).clip(0, 10**6) + 100
    return {
        "log_cpgs_within_radius": np.log(counts, dtype=np.float32),
        "log_distance_to_island": np.log(to_island, dtype=np.float32),
    }


def _context_features(tile: Tile, cpgs: Ints) -> Features:
    """An indicator of each category."""
    if tile.context is None:
        return {}
    variables = zip(CONTEXT.items(), tile.context[:, cpgs], strict=True)
    return {name: codes == np.arange(len(categories))[:, None] for (name, categories), codes in variables}


def _island_features(tile: Tile, cpgs: Ints) -> Features:
    """Long islands are seldom methylated, and a shore takes after its island as far as it is near it."""
    offset, length, inside = tile.island_offset[cpgs], tile.island_length[cpgs], tile.relation[cpgs] == ISLAND
    nearness = (offset >= 0) * np.exp(np.maximum(offset, 0) / np.float32(-600))
    size = (length >= 0) * np.log(np.maximum(length, 200) / np.float32(700))
    return {
        "inside_near_island_edge": nearness * inside,
        "outside_near_island_edge": nearness * ~inside,
        "inside_log_island_length": size * inside,
        "outside_log_island_length": size * nearness * ~inside,
    }


def _regional_means(values: Floats, weights: Floats | Mask, samples: Ints, cpgs: Ints) -> Floats:
    """Weighted means over the nearest REGIONS CpGs on each side, without the cell itself."""
    seen, width = values == values, values.shape[1]
    weights = np.where(seen, weights, np.float32(0))
    sums = np.zeros((2, len(values), width + 1))
    np.cumsum([np.where(seen, values, 0) * weights, weights], axis=2, out=sums[..., 1:])
    found, own = [], sums[:, samples, cpgs + 1] - sums[:, samples, cpgs]
    for reach in REGIONS:
        start, stop = np.maximum(cpgs - reach, 0), np.minimum(cpgs + reach + 1, width)
        total, weight = sums[:, samples, stop] - sums[:, samples, start] - own
        found.append(total / (weight + 0.5))
    return np.stack(found)

"""The linear estimate and features of a gap that has no donor: only the sample's own CpGs, and perhaps a reference."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from methylfill.core.context import CONTEXT
from methylfill.core.grid import Floats, Ints, Mask, spans
from methylfill.core.mixture import complete_profiles
from methylfill.core.numerics import mean_of, zeroed
from methylfill.filling.boost.bands import FOLDS
from methylfill.filling.boost.features import ISLAND, Features, FeatureTable, decay, log_odds, site_features, soft_step
from methylfill.filling.boost.flanks import FARTHEST, Flanks, places
from methylfill.filling.boost.mixture import Mixture
from methylfill.filling.boost.tiles import Tile

EACH_SIDE = 6
REGIONS = (4, 20, 100)  # CpGs on each side
DENSITY_RADII = (60, 700, 8_000)  # bp
NON_CPG_LEVEL = 0.1
SCALE = 0.125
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
        profiles = complete_profiles(tile.profiles, self.mixture.completion) if self.mixture else tile.profiles
        is_target = wanted.any(axis=0)
        of_cpgs, column = _cpg_features(tile, profiles, np.flatnonzero(is_target)), np.cumsum(is_target) - 1
        for rows in spans(len(wanted), max(1, CELLS_AT_ONCE // tile.width)):
            if wanted[rows].any():
                weights = None if tile.weights is None else tile.weights[rows]
                some = SingleSampleEstimator(self.means[rows], self.mixture and self.mixture[rows])
                samples, cpgs = np.divmod(np.flatnonzero(wanted[rows]), tile.width)
                its_tile, columns = replace(tile, values=tile.values[rows], weights=weights), column[cpgs]
                base, baseline, features = some._describe(its_tile, profiles, samples, cpgs)
                features |= {name: values.take(columns, axis=-1) for name, values in of_cpgs.items()}
                scale = np.full(len(cpgs), SCALE, np.float32)
                yield FeatureTable.of(samples + rows.start, cpgs, base, scale, baseline, features)

    def _describe(self, tile: Tile, profiles: Floats, samples: Ints, cpgs: Ints) -> tuple[Floats, Floats, Features]:
        """The linear estimate, the baseline, and the features that differ between samples."""
        flanks, mean = Flanks.of(tile, tile.values == tile.values, samples, cpgs, EACH_SIDE), self.means[samples]
        centred = tile.values - self.means[:, None]
        found, relation = flanks.gather(centred), np.tile(tile.relation, len(centred)).take(flanks.cells)
        same_relation = relation == tile.relation[cpgs]
        features: Features = {
            **flanks.features(found),
            "flank_mean_in_same_relation": flanks.means(found, same_relation)[1:],
            "flank_share_in_islands": flanks.means((relation == ISLAND).astype(np.float32))[1:3],
            "nearest_in_same_relation": flanks.nearest(same_relation, 1),
            "flank_mean_of_methylated": flanks.means(found, soft_step(found + mean, 0.4))[2:],
            "flank_depth_below_quarter": flanks.means(np.maximum(0.25 - found - mean, 0))[1:3],
            "regional_mean": _regional_means(centred, tile.relation != ISLAND, samples, cpgs),
            "sample_mean": mean,
        }
        base = np.where(tile.non_cpg[cpgs], np.float32(NON_CPG_LEVEL), mean + features["flank_mean"][2])
        baseline = mean
        if self.mixture is not None:
            expected = self.mixture.expect(profiles, tile.chromosome)
            known = np.isfinite(expected.betas[samples, cpgs])
            base = np.where(known, expected.betas[samples, cpgs], base)
            baseline = np.where(known, expected.mixed[samples, cpgs], mean)
            features |= {
                "in_reference": known,
                "reference_mean_absolute_residual": np.nan_to_num(expected.mean_absolute_residual[samples, cpgs]),
                "base": base,
                "base_log_odds": log_odds(base),
                **_reference_features(tile, flanks, expected.betas, found + mean, base, samples, cpgs),
            }
            if len(tile.profiles) > 1:
                features |= _mixture_features(tile, self.mixture, profiles, expected.mixed, samples, cpgs)
        return base, baseline, features


def _cpg_features(tile: Tile, profiles: Floats, cpgs: Ints) -> Features:
    """Those that are the same in every sample."""
    features = {
        **_density_features(tile, cpgs),
        **_island_features(tile, cpgs),
        **_context_features(tile, cpgs),
        **site_features(tile, cpgs),
    }
    if len(profiles) > 1:
        # How the tissues differ at the CpG. Where they agree, an unseen tissue is likely to agree too.
        profiles = np.nan_to_num(profiles.take(cpgs, axis=1), nan=0.5)
        odds = log_odds(profiles)
        features |= {
            "profile_log_odds_contrast": odds - odds.mean(axis=0),
            "profile_log_odds_range": np.stack([odds.min(axis=0), odds.max(axis=0)]),
            "profile_log_sd": np.log(np.stack([profiles.std(axis=0) + 0.01, odds.std(axis=0) + 0.05])),
            "profile_has_cpg": np.isfinite(tile.profiles.take(cpgs, axis=1)),
        }
    return features


def _mixture_features(
    tile: Tile, mixture: Mixture, profiles: Floats, mixed: Floats, samples: Ints, cpgs: Ints
) -> Features:
    differences = zeroed(profiles.take(cpgs, axis=1) - mixed[samples, cpgs])[0]
    shares, covered = mixture.shares[tile.chromosome[cpgs], samples], np.isfinite(tile.profiles.take(cpgs, axis=1))
    return {
        "profile_less_mixture": differences,
        "profile_less_mixture_range": np.stack([differences.min(axis=0), differences.max(axis=0)]),
        "share_that_has_cpg": (shares.T * covered).sum(axis=0),
    }


def _reference_features(
    tile: Tile, flanks: Flanks, expected: Floats, values: Floats, base: Floats, samples: Ints, cpgs: Ints
) -> Features:
    """The sample's residuals from the reference nearby."""
    level, covered = zeroed(expected.take(flanks.cells))
    exists = covered.astype(np.float32)
    residuals, level_gap = (values - level) * exists, (level - base) * exists
    same_level = decay(np.abs(level_gap), 0.18) * exists
    # Tumours lose methylation over long stretches, most of all at CpGs that the reference has mostly methylated.
    regional = _regional_means(tile.values - expected, expected * expected * (1.1 - expected), samples, cpgs)
    return {
        "nearest_residual": flanks.nearest(residuals, 2),
        "nearest_expected": flanks.nearest(level_gap, 2),
        "flank_residual": flanks.means(residuals, exists),
        "flank_residual_at_same_level": flanks.means(residuals, same_level)[1:],
        "flank_absolute_residual": flanks.means(np.abs(residuals), exists)[3],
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
    (values, seen), width = zeroed(values), values.shape[1]
    # As complex numbers, the sums of the values and of their weights take one pass.
    running = np.zeros((len(values), width + 1), np.complex128)
    running.imag[:, 1:] = weights = np.fmax(weights * seen, 0, dtype=np.float32)
    running.real[:, 1:] = values * weights
    np.cumsum(running, axis=1, out=running)
    reach, rows = np.array([0, *REGIONS])[:, None], samples * (width + 1)
    sums = running.take(rows + np.minimum(cpgs + reach + 1, width)) - running.take(rows + np.maximum(cpgs - reach, 0))
    sums = (sums[1:] - sums[0]).astype(np.complex64)
    return np.asarray(sums.real / (sums.imag + 0.5))

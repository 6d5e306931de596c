"""boost's features, against plain loops and against a cell's own value."""

from dataclasses import replace

import numpy as np
import pytest
from cohorts import betas_of, on_platforms, with_blocks, with_gaps
from support import dataset_of

from methylfill.core.dataset import GAP_KINDS
from methylfill.core.gaps import find_gaps
from methylfill.core.panel import Panel
from methylfill.core.sites import Sites
from methylfill.filling.boost.bands import CpgSummary, band_weights
from methylfill.filling.boost.estimators import BlockEstimator, SporadicEstimator
from methylfill.filling.boost.features import FeatureTable, Targets
from methylfill.filling.boost.neighbours import neighbour_features
from methylfill.filling.boost.ridge import fit_ridges
from methylfill.filling.boost.single_sample import SingleSampleEstimator
from methylfill.filling.boost.tiles import Genome
from methylfill.filling.problem import Problem

CPGS = 300
POSITIONS = np.cumsum(np.random.default_rng(0).integers(10, 900, CPGS))
PLACES = {"chrom": ["chr1"] * CPGS, "pos": POSITIONS}
FOLDS = np.arange(CPGS) % 5


def tile_of(dataset, profiles=None):
    sites = Sites.of(dataset.cpgs)
    problem = Problem(dataset, sites, find_gaps(dataset, sites), GAP_KINDS)
    if profiles is not None:
        tissues = tuple("abc"[: len(profiles)])
        problem = replace(problem, panel=Panel(profiles, np.zeros(len(profiles), np.int8), "", "", tissues=tissues))
    return Genome(problem)[0:CPGS]


def features(estimator, tile, wanted):
    return FeatureTable.join(list(estimator.featurise(tile, wanted)))


def named(table, name):
    return table.features[[each == name for each in table.names]]


def one_cell(tile, sample, cpg):
    wanted = np.zeros(tile.values.shape, bool)
    wanted[sample, cpg] = True
    return wanted


def with_value(tile, sample, cpg, value):
    values = tile.values.copy()
    values[sample, cpg] = value
    return replace(tile, values=values)


def falling(x):
    return np.maximum(1 - x / 8, 0) ** 8


def test_bands_sum_to_one_and_overlap_in_pairs():
    weights = band_weights(np.linspace(0, 1, 101, dtype=np.float32), 5)
    np.testing.assert_allclose(weights.sum(axis=0), 1, atol=1e-6)
    assert (weights > 0).sum(axis=0).max() == 2
    assert weights[2, 50] == pytest.approx(1, abs=1e-5)


def test_flank_means_are_kernel_means_of_the_nearest_measured_cpgs():
    tile = tile_of(dataset_of(np.where(np.arange(CPGS) % 7 == 3, np.nan, betas_of(1, CPGS)), **PLACES))
    (values,), gaps = tile.values, np.isnan(tile.values)
    table = features(SingleSampleEstimator.fit(tile)[0], tile, gaps)
    measured = np.flatnonzero(~gaps[0])
    for cell, cpg in enumerate(table.cpgs):
        near = [*measured[measured < cpg][-6:], *measured[measured > cpg][:6]]
        for row, bandwidth in enumerate((50, 300, 2_000, 50_000)):
            kernel = falling(np.abs(POSITIONS[near] - POSITIONS[cpg]) / bandwidth)
            expected = kernel @ (values[near] - np.nanmean(values)) / (kernel.sum() + 0.05)
            assert named(table, "flank_mean")[row, cell] == pytest.approx(expected, abs=1e-4)


def test_donor_features_are_those_of_the_other_samples():
    tile = tile_of(dataset_of(with_gaps(betas_of(9, CPGS)), **PLACES))
    gaps = np.isnan(tile.values)
    table = features(SporadicEstimator.fit(tile, FOLDS, gaps)[0], tile, gaps)
    donors = tile.values[:, table.cpgs]
    quantiles = named(table, "donor_quantiles") * table.scale + table.base
    np.testing.assert_allclose(quantiles[[0, -1]], [np.nanmin(donors, 0), np.nanmax(donors, 0)], atol=1e-5)
    np.testing.assert_allclose(
        named(table, "donor_mean")[0] * table.scale + table.base, np.nanmean(donors, 0), atol=1e-5
    )
    np.testing.assert_allclose(np.exp(named(table, "log_donors")[0]), np.isfinite(donors).sum(0), rtol=1e-5)


def test_neighbours_residuals_are_kernel_means_up_to_the_tiles_ends():
    random = np.random.default_rng(0)
    tile, wanted = tile_of(dataset_of(betas_of(4, CPGS), **PLACES)), random.random((4, CPGS)) < 0.3
    wanted[:, [0, -1]] = True
    residuals = np.where(wanted, np.nan, random.normal(size=wanted.shape)).astype(np.float32)
    direction, targets = random.uniform(-0.5, 0.5, (CPGS, 3)).astype(np.float32), Targets.of(wanted)
    found = neighbour_features(tile, tile.values[0], direction, residuals, (~wanted).astype(np.float32), targets)
    for cell, (sample, cpg) in enumerate(zip(targets.rows, targets.cpgs, strict=True)):
        near = [other for other in range(max(cpg - 8, 0), min(cpg + 9, CPGS)) if not wanted[sample, other]]
        kernel, theirs = falling(np.abs(POSITIONS[near] - POSITIONS[cpg]) / 60), residuals[sample, near]
        assert found["neighbour_residual"][0, cell] == pytest.approx(kernel @ theirs / (kernel.sum() + 0.05), abs=1e-3)
        by_correlation = (direction[near] @ direction[cpg]) ** 3 @ theirs
        assert found["neighbour_residual_by_correlation"][cell] == pytest.approx(by_correlation, abs=1e-4)


def test_a_folds_cells_do_not_show_through_the_residuals_of_the_other_cpgs():
    random = np.random.default_rng(0)
    donors = CpgSummary.of(random.uniform(0.4, 0.6, (6, CPGS)).astype(np.float32))
    target, fold = (donors.mean + random.normal(0, 0.05, (1, CPGS))).astype(np.float32), FOLDS == 0

    def pull_on_other_cpgs(fit):
        low, high = (
            fit_ridges(donors, target[:0], target + np.float32(shift) * fold, np.isfinite(target), FOLDS)[1][fit]
            for shift in (-0.02, 0.02)
        )
        return abs((high - low)[:, ~fold].mean())

    # A fifth of the cells move by 0.04, which moves a fit that has them by about a fifth of that.
    assert pull_on_other_cpgs(0) == pytest.approx(0.008, rel=0.3)
    assert pull_on_other_cpgs(1) < 0.002


def test_a_shifted_region_shows_in_the_neighbours_residuals():
    betas = betas_of(9, CPGS, noise=0.01) * 0.5
    tile = tile_of(dataset_of(betas, **PLACES))
    estimator = SporadicEstimator.fit(tile, FOLDS, np.isnan(betas))[0]
    shifted = tile.values.copy()
    shifted[0, 140:160] += 0.2
    wanted = one_cell(tile, 0, 150)
    before, after = (
        named(features(estimator, replace(tile, values=values).hiding(wanted), wanted), "neighbour_residual")[-1, 0]
        for values in (tile.values, shifted)
    )
    assert abs(before) < 0.5 < 1 < after


def test_a_lone_cells_features_never_read_its_own_value():
    tile = tile_of(dataset_of(betas_of(1, CPGS), **PLACES), betas_of(3, CPGS, seed=1))
    estimator, wanted = SingleSampleEstimator.fit(tile)[0], one_cell(tile, 0, 77)
    low, high, hidden = (features(estimator, with_value(tile, 0, 77, value), wanted) for value in (0, 1, np.nan))
    np.testing.assert_allclose(low.features, hidden.features, atol=1e-5)
    np.testing.assert_allclose(high.features, hidden.features, atol=1e-5)
    assert "profile_less_mixture" in hidden.names


def test_a_block_cells_features_never_read_its_own_value():
    betas = with_blocks(betas_of(8, CPGS))
    dataset = on_platforms(betas, 2, **PLACES)
    tile, groups = tile_of(dataset), find_gaps(dataset, Sites.of(dataset.cpgs)).groups
    sample, cpg = np.argwhere(np.isnan(betas))[5]
    estimator = BlockEstimator.fit(tile, FOLDS, tile.present[:, [cpg]].T, groups)[0]
    low, high = (features(estimator, with_value(tile, sample, cpg, v), one_cell(tile, sample, cpg)) for v in (0, 1))
    np.testing.assert_allclose(low.features, high.features, atol=1e-5)

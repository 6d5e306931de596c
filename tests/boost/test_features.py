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
from methylfill.filling.boost.bands import band_weights
from methylfill.filling.boost.estimators import BlockEstimator, SporadicEstimator
from methylfill.filling.boost.features import FeatureTable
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
        near = [*measured[measured < cpg][-8:], *measured[measured > cpg][:8]]
        for row, bandwidth in enumerate((50, 300, 2_000, 50_000)):
            kernel = np.exp(-np.abs(POSITIONS[near] - POSITIONS[cpg]) / bandwidth)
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

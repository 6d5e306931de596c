"""The forest and missforest against scikit-learn's."""

import numpy as np
import pytest
from cohorts import betas_of, filled, mae, on_platforms, real_cohort, with_gaps
from sklearn.ensemble import RandomForestRegressor

from methylfill.filling.methods.forest import forest_predict
from methylfill.filling.options import FillOptions


def test_a_step_is_learnt_exactly_for_every_target():
    random = np.random.default_rng(0)
    features = random.choice(np.float32([0.1, 0.9]), (300, 1))
    low, high = random.random((2, 20), np.float32)
    predicted = forest_predict(features, np.where(features < 0.5, low, high), features[:9], FillOptions(), 5, 100, 0)
    np.testing.assert_allclose(predicted, np.where(features[:9] < 0.5, low, high), atol=1e-5)


def test_missforest_agrees_with_a_loop_over_scikit_learn_forests():
    truth = betas_of(5, 400)
    gaps = np.isnan(betas := with_gaps(truth))
    expected = np.where(gaps, np.nanmean(betas, axis=0), betas)
    for sample in np.tile(np.argsort(gaps.sum(axis=1)), 2):
        others, gap = np.delete(expected, sample, axis=0).T, gaps[sample]
        level = others.mean(axis=1)
        features = np.column_stack([others - level[:, None], level])
        forest = RandomForestRegressor(20, min_samples_leaf=5, max_features=2, random_state=0)
        forest.fit(features[~gap], (betas[sample] - level)[~gap])
        expected[sample, gap] = level[gap] + forest.predict(features[gap])
    result = filled(on_platforms(betas), "missforest")
    assert np.abs(result.betas - expected)[gaps].mean() < 0.006
    assert mae(result, truth, betas) == pytest.approx(np.abs(expected - truth)[gaps].mean(), rel=0.05)


def test_missforest_on_real_tumours():
    truth = real_cohort("glioma")[:, ::4]
    betas = with_gaps(truth, 0.05)
    assert mae(filled(on_platforms(betas), "missforest", trees=8), truth, betas) < 0.070

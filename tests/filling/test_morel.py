"""The MOREL models against scikit-learn, and how their tasks are drawn up."""

import numpy as np
import pytest
from cohorts import betas_of, filled, mae, on_platforms, real_cohort, with_blocks, with_gaps
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.svm import LinearSVR

from methylfill.core.errors import MethylfillError
from methylfill.filling.methods.morel import knn, tasks

TRUTH = betas_of(6, 500)


def by_pattern(betas, predict):
    """Train on the complete CpGs, once for each set of lacking samples."""
    gaps, expected = np.isnan(betas), betas.astype(np.float64)
    complete = expected[:, ~gaps.any(axis=0)]
    for lacking in np.unique(gaps.T[gaps.any(axis=0)], axis=0):
        cpgs = (lacking == gaps.T).all(axis=1)
        queries = expected[~lacking][:, cpgs].T
        expected[np.ix_(lacking, cpgs)] = predict(complete[~lacking].T, complete[lacking].T, queries).T
    return expected


def nearest_five(features, targets, queries):
    return KNeighborsRegressor(5).fit(features, targets).predict(queries)


@pytest.mark.parametrize("platforms", [2, 3])
def test_knn(platforms):
    betas = with_blocks(TRUTH, platforms)
    betas[:, :20] = np.nan
    betas[::platforms, :20] = TRUTH[::platforms, :20]  # Only the first platform has these.
    result = filled(on_platforms(betas, platforms), "morel-knn", neighbours=5)
    np.testing.assert_allclose(result.betas, by_pattern(betas, nearest_five), atol=1e-6)
    assert len(result.record["stages"]["block"]["models"]) == {2: 2, 3: 4}[platforms]


def test_knn_by_default_is_the_mean_of_many_fits_on_three_quarters():
    def blend(features, targets, queries):
        order = np.square(queries[:, None] - features).sum(axis=2).argsort(axis=1)[:, :30]
        drawn = (np.random.default_rng(0).random((2000, len(features))) < 0.75)[:, order]
        return np.einsum("qn,qnt->qt", (drawn & (drawn.cumsum(axis=2) <= 5)).mean(axis=0) / 5, targets[order])

    betas = with_blocks(TRUTH)
    np.testing.assert_allclose(filled(on_platforms(betas, 2), "morel-knn").betas, by_pattern(betas, blend), atol=2e-3)


@pytest.mark.parametrize("count", [1, 5, 40])
def test_the_pruned_search_is_exact(count, monkeypatch):
    monkeypatch.setattr(knn, "SLAB", 32)
    features, queries = np.split(betas_of(8, 1100).T, [1000])
    expected = NearestNeighbors(n_neighbors=count).fit(features.astype(np.float64)).kneighbors(queries)[1]
    np.testing.assert_array_equal(np.sort(knn.Index(features).nearest(queries, count)), np.sort(expected))


@pytest.mark.parametrize(("cost", "margin"), [(1.0, 0.0), (0.05, 0.02)])
def test_svr(cost, margin):
    def predict(features, targets, queries):
        model = LinearSVR(C=cost, epsilon=margin, tol=1e-5, max_iter=10**6, random_state=0)
        return np.column_stack([model.fit(features, target).predict(queries) for target in targets.T])

    betas = with_blocks(TRUTH)
    result = filled(on_platforms(betas, 2), "morel-svr", svr_cost=cost, svr_margin=margin)
    np.testing.assert_allclose(result.betas, by_pattern(betas, predict), atol=2e-3)


def test_rf():
    def predict(features, targets, queries):
        forest = RandomForestRegressor(100, max_depth=30, min_samples_leaf=5, max_features=2, random_state=0)
        level, base = features.mean(axis=1, keepdims=True), queries.mean(axis=1, keepdims=True)
        forest.fit(np.hstack([features - level, level]), targets - level)
        return base + forest.predict(np.hstack([queries - base, base]))

    betas = with_blocks(TRUTH)
    result = filled(on_platforms(betas, 2), "morel-rf")
    assert np.abs(result.betas - by_pattern(betas, predict))[np.isnan(betas)].mean() < 0.004


@pytest.mark.parametrize("first", [None, "median"])
def test_the_first_stage_feeds_the_model(first):
    blocks = with_blocks(TRUTH)
    result = filled(on_platforms(with_gaps(blocks, 0.03), 2), "morel-knn", neighbours=5, sporadic_method=first)
    assert result.record["stages"]["sporadic"]["method"] == (first or "buck")
    after_first = np.where(np.isnan(blocks), np.nan, result.betas)
    np.testing.assert_allclose(result.betas, by_pattern(after_first, nearest_five), atol=1e-6)


def test_platforms_that_share_cpgs_only_with_the_donors_get_a_model_each():
    betas = TRUTH.copy()
    betas[1::3, :300] = betas[2::3, 200:] = np.nan
    result = filled(on_platforms(betas, 3), "morel-knn", neighbours=5)
    for samples, examples in ((slice(1, 6, 3), slice(300, 500)), (slice(2, 6, 3), slice(0, 200))):
        expected = nearest_five(TRUTH[0::3, examples].T, TRUTH[samples, examples].T, TRUTH[0::3, 200:300].T)
        np.testing.assert_allclose(result.betas[samples, 200:300], expected.T, atol=1e-6)


def test_with_nothing_to_learn_from_the_mean_is_used_and_reported():
    betas = with_blocks(TRUTH, share=1)
    result = filled(on_platforms(betas, 2), "morel-rf")
    np.testing.assert_allclose(result.betas, np.where(np.isnan(betas), np.nanmean(betas, axis=0), betas), atol=1e-6)
    assert "morel-rf had nothing to go on for 1,500 of 1,500 block gaps" in result.record["notices"][-1]["message"]


def test_predicting_in_parts_changes_nothing(monkeypatch):
    dataset = on_platforms(with_blocks(TRUTH), 2)
    whole = filled(dataset, "morel-rf", trees=3)
    monkeypatch.setattr(tasks, "QUERY_CELLS", 200)
    np.testing.assert_array_equal(filled(dataset, "morel-rf", trees=3).betas, whole.betas)


def test_too_many_patterns_are_refused():
    with pytest.raises(MethylfillError, match="Name fewer platforms"):
        filled(on_platforms(with_gaps(betas_of(12, 500), 0.5), 12), "morel-knn")


@pytest.mark.parametrize("method", ["morel-knn", "morel-svr", "morel-rf", "morel-dnn"])
def test_error_on_real_tumours(method):
    truth = real_cohort("glioma")
    dataset = on_platforms(betas := with_blocks(truth), 2)
    errors = [mae(filled(dataset, name, trees=25), truth, betas) for name in (method, "mean")]
    assert errors[0] < 0.8 * errors[1]

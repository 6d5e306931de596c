"""The linear methods against their textbook algorithms, which share nothing with the engine."""

import numpy as np
import pytest
from cohorts import betas_of, filled, mae, on_platforms, real_cohort, with_blocks, with_gaps
from sklearn.impute import IterativeImputer
from sklearn.linear_model import LinearRegression

from methylfill.core.errors import MethylfillError

TRUTH = betas_of(6, 200)
SPORADIC = with_gaps(TRUTH, 0.06)
BOTH_KINDS = with_blocks(SPORADIC, share=0.2)
TO_THE_END = {"max_iterations": 400, "tolerance": 1e-7}

on_both_kinds = pytest.mark.parametrize(("betas", "platforms"), [(SPORADIC, 1), (BOTH_KINDS, 2)], ids=["one", "two"])


def assert_fills(betas, platforms, method, expected, atol=1e-4, **options):
    result = filled(on_platforms(betas, platforms), method, **TO_THE_END | options)
    np.testing.assert_allclose(result.betas, expected.clip(0, 1), atol=atol)


def refill(betas, approximate, rounds):
    """Replace the gaps by those of an approximation, again and again."""
    gaps = np.isnan(betas)
    values = np.where(gaps, np.nanmean(betas, axis=0), betas).astype(np.float64)
    for _ in range(rounds):
        values[gaps] = approximate(values)[gaps]
    return values


def with_spectrum(values, change):
    left, singular, right = np.linalg.svd(values, full_matrices=False)
    return left * change(singular) @ right


@on_both_kinds
def test_em_equals_the_textbook_steps(betas, platforms):
    gaps = np.isnan(betas.T)
    rows, extra = refill(betas, None, 0).T, np.zeros((6, 6))
    for _ in range(5):
        mean, covariance = rows.mean(axis=0), np.cov(rows.T, bias=True) + extra / len(rows)
        extra = np.zeros((6, 6))
        for row, gap in zip(rows, gaps, strict=True):
            slopes = covariance[gap][:, ~gap] @ np.linalg.inv(covariance[~gap][:, ~gap])
            row[gap] = mean[gap] + slopes @ (row - mean)[~gap]
            extra[np.ix_(gap, gap)] += covariance[gap][:, gap] - slopes @ covariance[~gap][:, gap]
    assert_fills(betas, platforms, "em", rows.T, max_iterations=5)


@on_both_kinds
def test_buck_equals_iterated_least_squares(betas, platforms):
    imputer = IterativeImputer(LinearRegression(), max_iter=400, tol=1e-6)
    assert_fills(betas, platforms, "buck", imputer.fit_transform(betas.T.astype(np.float64)).T, atol=3e-4)


def test_iterative_agrees_with_scikit_learn():
    expected = IterativeImputer(max_iter=100, tol=1e-5).fit_transform(SPORADIC.T.astype(np.float64)).T
    assert_fills(SPORADIC, 1, "iterative", expected, atol=2e-3)


@on_both_kinds
@pytest.mark.parametrize("rank", [2, 6])
def test_softimpute_equals_soft_thresholding(betas, platforms, rank):
    def threshold(singular):
        return (singular - 0.02 * singular[0]).clip(0) * (np.arange(6) < rank)

    expected = refill(betas, lambda values: with_spectrum(values, threshold), 1000)
    assert_fills(betas, platforms, "softimpute", expected, shrinkage=0.02, rank=rank)


@pytest.mark.parametrize("rank", [1, 2])
def test_svd_equals_iterated_truncation(rank):
    expected = refill(SPORADIC, lambda values: with_spectrum(values, lambda s: s * (np.arange(6) < rank)), 1000)
    assert_fills(SPORADIC, 1, "svd", expected, atol=3e-4, rank=rank)


@on_both_kinds
def test_nnm_reaches_the_least_nuclear_norm(betas, platforms):
    result = filled(on_platforms(betas, platforms), "nnm", **TO_THE_END).betas.astype(np.float64)
    # The norm is convex and its gradient is U Vᵀ, so at the minimum that is zero in every gap.
    assert np.abs(with_spectrum(result, np.ones_like)[np.isnan(betas)]).max() < 1e-4


@on_both_kinds
def test_mf_equals_alternating_ridge_regressions(betas, platforms):
    result = filled(on_platforms(betas, platforms), "mf", rank=2, shrinkage=0.2, **TO_THE_END).betas
    deviations = result - result.mean(axis=0)
    penalty = 0.2 * np.linalg.norm(deviations - deviations.mean(axis=1, keepdims=True), 2)

    def ridge(values, others):
        """For each row: two penalised factors and a free offset."""
        design = np.column_stack([others[:, :2], np.ones(len(others))])
        have, targets = ~np.isnan(values), np.nan_to_num(values - others[:, 2])
        normal = np.einsum("rc,ci,cj->rij", have, design, design) + np.diag([penalty, penalty, 0])
        return np.linalg.solve(normal, (targets @ design)[..., None])[..., 0]

    of_samples = np.random.default_rng(0).normal(size=(6, 3))
    for _ in range(300):
        of_cpgs = ridge(betas.T, of_samples)
        of_samples = ridge(betas, of_cpgs)
    expected = of_samples[:, :2] @ of_cpgs[:, :2].T + of_samples[:, 2:] + of_cpgs[:, 2]
    np.testing.assert_allclose(result, np.where(np.isnan(betas), expected, betas), atol=2e-4)


@on_both_kinds
def test_methylimp_equals_a_pseudo_inverse_per_cpg(betas, platforms):
    expected, complete = betas.astype(np.float64), betas[:, ~np.isnan(betas).any(axis=0)].astype(np.float64)
    for column in expected.T:
        gap = np.isnan(column)
        weights = np.linalg.pinv(complete[~gap]) @ np.log(column[~gap] / (1 - column[~gap]))
        column[gap] = 1 / (1 + np.exp(-complete[gap] @ weights))
    assert_fills(betas, platforms, "methylimp", expected)


def test_methylimp_works_with_no_complete_cpg_and_says_so():
    betas = np.where(np.arange(200) % 6 == np.arange(6)[:, None], np.nan, TRUTH)
    result = filled(on_platforms(betas), "methylimp")
    assert result.record["stages"]["sporadic"]["mean_filled_predictors"]
    assert mae(result, TRUTH, betas) < mae(filled(on_platforms(betas), "mean"), TRUTH, betas)


def test_the_rank_is_found_and_recorded():
    result = filled(on_platforms(with_gaps(betas_of(16, 1000, noise=0.005))), "svd")
    assert result.record["stages"]["sporadic"]["rank"] == 3


def test_a_model_fitted_on_some_cpgs_fills_them_all():
    truth = betas_of(8, 3000)
    dataset = on_platforms(betas := with_gaps(truth))
    result = filled(dataset, "buck", training_cpgs=500)
    assert result.record["stages"]["sporadic"]["training_cpgs"] == 500
    assert mae(result, truth, betas) == pytest.approx(mae(filled(dataset, "buck"), truth, betas), rel=0.03)


LEARNERS = ["knn", "fknn", "cpg-knn", "em", "buck", "iterative", "softimpute", "svd", "nnm", "mf", "methylimp"]


@pytest.mark.parametrize("method", LEARNERS)
def test_error_on_real_tumours(method):
    truth = real_cohort("glioma")
    betas = with_gaps(truth, 0.05)
    assert mae(filled(on_platforms(betas), method), truth, betas) < 0.070  # The CpG's mean gives 0.083.


@pytest.mark.parametrize("method", [*(name for name in LEARNERS if name != "cpg-knn"), "missforest"])
def test_too_many_samples_are_refused(method):
    with pytest.raises(MethylfillError, match=f"{method} handles at most .* samples, and this matrix has 5,001"):
        filled(on_platforms(with_gaps(betas_of(5001, 4))), method)

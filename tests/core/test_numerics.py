import numpy as np
import pytest

from methylfill.core.intervals import NORMAL_MULTIPLIER, beta_interval, conformal_multiplier
from methylfill.core.numerics import leading_subspace, mean_of


def test_means_skip_gaps():
    values = np.array([[0.2, np.nan, -0.1], [0.4, np.nan, np.nan]], np.float32)
    np.testing.assert_allclose(mean_of(values), [0.3, np.nan, -0.1], atol=1e-7)
    np.testing.assert_allclose(mean_of(values, empty=0.5), [0.3, 0.5, -0.1], atol=1e-7)
    np.testing.assert_allclose(mean_of(values, axis=1), [0.05, 0.4], atol=1e-7)


def test_the_leading_subspace_holds_the_leading_eigenvectors():
    axes = np.linalg.qr(np.random.default_rng(1).normal(size=(30, 30))).Q
    matrix = axes * [100, 80, 60, *[1] * 27] @ axes.T
    basis = leading_subspace(lambda vectors: matrix @ vectors, 30, 3, np.float64, rounds=5)
    np.testing.assert_allclose(basis @ basis.T, axes[:, :3] @ axes[:, :3].T, atol=1e-6)


def test_normal_misses_give_the_normal_multiplier():
    errors = np.linspace(0.01, 0.2, 40_000)
    misses = np.random.default_rng(0).normal(0, errors)
    assert pytest.approx(1.64485, abs=1e-5) == NORMAL_MULTIPLIER
    assert conformal_multiplier(misses, errors) == pytest.approx(1.645, abs=0.02)


def test_a_few_misses_are_all_covered():
    assert conformal_multiplier(np.array([0.1, -0.3, 0.2]), np.full(3, 0.1)) == pytest.approx(3)


def test_an_interval_stays_between_0_and_1():
    bounds = beta_interval(np.array([0.05, 0.5, 0.95]), np.full(3, 0.05), 2)
    np.testing.assert_allclose(bounds, [[0, 0.4, 0.85], [0.15, 0.6, 1]])

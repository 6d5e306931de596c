"""The nearest-neighbour methods against scikit-learn."""

import numpy as np
import pytest
from cohorts import betas_of, filled, mae, on_platforms, with_blocks, with_gaps, write_matrix
from sklearn.impute import KNNImputer

from methylfill.core.errors import MethylfillError
from methylfill.filling.methods import cpg_knn

TRUTH = betas_of(12, 300)
BETAS = with_blocks(with_gaps(TRUTH), 3)


@pytest.mark.parametrize(("method", "weights"), [("knn", "uniform"), ("fknn", "distance")])
@pytest.mark.parametrize("neighbours", [1, 4, 20])
def test_nearest_samples(method, weights, neighbours):
    expected = KNNImputer(n_neighbors=neighbours, weights=weights).fit_transform(BETAS.astype(np.float64))
    result = filled(on_platforms(BETAS, 3), method, neighbours=neighbours)
    np.testing.assert_allclose(result.betas, expected, atol=1e-6)


def test_the_number_of_neighbours_follows_the_data():
    random = np.random.default_rng(0)
    pairs = random.uniform(0.2, 0.8, (6, 2000)).repeat(2, axis=0)
    unrelated = random.uniform(0.2, 0.8, 2000) + random.normal(0, 0.03, (12, 2000))
    chosen = [
        filled(on_platforms(with_gaps(betas, 0.03)), "knn").record["stages"]["sporadic"]["neighbours"]
        for betas in (pairs, unrelated)
    ]
    assert chosen[0] == 1
    assert chosen[1] >= 8


def test_nearest_samples_of_a_reference(tmp_path):
    panel, betas = with_gaps(TRUTH[4:], seed=5), BETAS[:4].copy()
    betas[:, 0] = np.nan
    dataset = on_platforms(betas, 3)
    reference = write_matrix(panel[:, ::-1], dataset.cpgs["probe_id"].reverse(), tmp_path / "panel.tsv")
    expected = KNNImputer(n_neighbors=3).fit(panel.astype(np.float64)).transform(betas.astype(np.float64))
    result = filled(dataset, "ref-knn", reference=reference, neighbours=3)
    np.testing.assert_allclose(result.betas, expected, atol=1e-4)


def test_a_reference_with_none_of_the_cpgs_is_refused():
    with pytest.raises(MethylfillError, match="this one has none of them"):
        filled(on_platforms(BETAS, 3), "ref-knn")


def test_nearest_cpgs():
    expected = KNNImputer(n_neighbors=10).fit_transform(BETAS.T.astype(np.float64)).T
    np.testing.assert_allclose(filled(on_platforms(BETAS, 3), "cpg-knn").betas, expected, atol=1e-6)


def test_splitting_the_cpgs_costs_little_accuracy(monkeypatch):
    truth = betas_of(12, 1400)
    dataset = on_platforms(betas := with_gaps(truth))
    whole = mae(filled(dataset, "cpg-knn"), truth, betas)
    monkeypatch.setattr(cpg_knn, "CLUSTER_CPGS", 400)
    assert whole != mae(filled(dataset, "cpg-knn"), truth, betas) < 1.08 * whole

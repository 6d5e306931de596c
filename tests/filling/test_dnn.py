"""morel-dnn: what it learns, and its saved networks."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from cohorts import betas_of, filled, mae, on_platforms, with_blocks
from support import dataset_of

from methylfill.core.errors import MethylfillError
from methylfill.filling.options import FillOptions
from methylfill.formats.model_file import FORMAT, read_model, write_model
from methylfill.stages.filling import fill_gaps

STORED = Path(__file__).with_name("morel_dnn_v1.npz")
DATASET = on_platforms(with_blocks(betas_of(6, 400)), 2)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "networks"
    return filled(DATASET, "morel-dnn", epochs=3, save_model=path), path


@pytest.fixture
def without_keras(monkeypatch):
    monkeypatch.setitem(sys.modules, "keras", None)


def test_it_learns_a_bend_that_no_linear_model_can():
    truth = np.random.default_rng(0).uniform(0.1, 0.9, (6, 2000)).astype(np.float32)
    truth[1::2] = 0.1 + 2 * np.maximum(truth[::2].mean(axis=0) - 0.5, 0)
    betas = truth.copy()
    betas[1::2, :300] = np.nan
    assert mae(filled(on_platforms(betas, 2), "morel-dnn"), truth, betas) < 0.003
    assert mae(filled(on_platforms(betas, 2), "morel-svr"), truth, betas) > 0.05


def test_loading_keras_leaves_the_callers_choice_of_backend():
    script = """
import os
from methylfill.filling.methods.morel.training import keras
print(keras.backend.backend(), os.environ["KERAS_BACKEND"], "PJRT_NPROC" in os.environ)
"""
    environment = os.environ | {"KERAS_BACKEND": "torch"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["jax", "torch", "False"]


def test_the_seed_matters(trained):
    assert not np.array_equal(filled(DATASET, "morel-dnn", epochs=3, seed=1).betas, trained[0].betas)


def test_a_saved_model_gives_the_same_values_without_keras(trained, without_keras):
    first, path = trained
    again = fill_gaps(DATASET, FillOptions(method="morel-dnn", model=path))
    np.testing.assert_array_equal(again.betas, first.betas)
    assert [result.record["stages"]["block"]["trained"] for result in (first, again)] == [True, False]
    assert [entry.name for entry in path.parent.iterdir()] == ["networks"]


def test_a_saved_model_follows_sample_ids_and_needs_no_shared_cpg(trained):
    first, path = trained
    order, cpgs = np.array([3, 5, 0, 4, 1, 2]), np.flatnonzero(np.isnan(DATASET.betas).any(axis=0))
    again = filled(DATASET.take(order, cpgs), "morel-dnn", model=path)
    np.testing.assert_allclose(again.betas, first.betas[np.ix_(order, cpgs)], atol=1e-5)


def test_a_saved_model_refuses_other_samples(trained):
    strangers = dataset_of(DATASET.betas, {"platform": ["a", "b"] * 3, "sample_id": [*"uvwxyz"]})
    with pytest.raises(MethylfillError, match=r"networks: the model was not trained on the sample '[uv]'"):
        filled(strangers, "morel-dnn", model=trained[1])
    with pytest.raises(MethylfillError, match="no network in it predicts 's1' from just the 2 samples"):
        filled(DATASET.take(np.arange(1, 6)), "morel-dnn", model=trained[1])


def test_a_model_of_format_1_still_opens():
    """It predicts s1 = 0.1 + 0.5 relu(s0 − s2) + 0.25 relu(s0 + s2 − 1)."""
    dataset = on_platforms([[0.8, 0.2, 0.5], [np.nan, np.nan, 0.5], [0.4, 0.6, 0.5]], 2)
    np.testing.assert_allclose(filled(dataset, "morel-dnn", model=STORED).betas[1], [0.35, 0.1, 0.5], atol=1e-6)


def rewritten(**changes):
    return lambda path: write_model(read_model(STORED) | changes, path)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "cannot be read as a model: No such file"),
        (lambda path: path.write_bytes(b""), "cannot be read as a model"),
        (lambda path: path.write_bytes(STORED.read_bytes()[:-40]), "cannot be read as a model"),
        (lambda path: pl.DataFrame({"a": [1]}).write_csv(path), "cannot be read as a model"),
        (lambda path: np.savez(path, format=np.array([{}], object)), "cannot be read as a model"),
        (lambda path: np.savez(path, weights=[1]), "not a morel-dnn model"),
        (lambda path: np.savez(path, format=FORMAT, version=2), "format version 2"),
        (rewritten(**{"0/hidden_bias": np.zeros(5)}), "damaged"),
        (rewritten(**{"0/output_bias": np.array([np.nan])}), "damaged"),
        (rewritten(**{"1/donors": np.array(["s0"])}), "damaged"),
    ],
)
def test_a_bad_model_file_gets_a_message(make, message, tmp_path):
    make(tmp_path / "bad.npz")
    with pytest.raises(MethylfillError, match=rf"bad\.npz: .*{message}"):
        filled(DATASET, "morel-dnn", model=tmp_path / "bad.npz")


def test_training_without_the_extra_says_what_to_install(without_keras):
    with pytest.raises(MethylfillError, match=r"needs Keras and JAX.*\[dnn\]"):
        filled(DATASET, "morel-dnn")


@pytest.mark.parametrize("share", [0, 1])
def test_asking_to_save_when_nothing_can_be_trained_is_an_error(share, tmp_path):
    with pytest.raises(MethylfillError, match="no network to save"):
        filled(on_platforms(with_blocks(betas_of(6, 50), share=share), 2), "morel-dnn", save_model=tmp_path / "m")
    assert not list(tmp_path.iterdir())

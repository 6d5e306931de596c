"""The loadings of the age correction are frozen, so that adding a clock changes no filled value."""

import hashlib

import numpy as np
import polars as pl

from methylfill.data.bundled import bundled, bundled_path

SHA256 = "2aba5f0e145ccfe2489f85da12992bc443207a02fade97c0ca5943e55180df61"


def test_the_loadings_are_frozen():
    assert hashlib.sha256(bundled_path("age_loadings").read_bytes()).hexdigest() == SHA256


def test_a_loading_is_the_signed_fourth_root_of_the_relative_weight():
    hannum = bundled("age_loadings").join(bundled("clock_weights"), on=["clock", "probe_id"])
    loading, weight = hannum.filter(pl.col("clock") == "hannum").select("loading", "weight").to_numpy().T
    assert len(loading) == 71
    np.testing.assert_allclose(loading**3 * np.abs(loading), weight / np.abs(weight).max(), rtol=1e-5)

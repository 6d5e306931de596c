"""Compare results from two environments, whose numerical libraries may round differently."""

import re

import anndata
import numpy as np
import polars as pl
from pandas.testing import assert_frame_equal

TOLERANCE = 2e-3  # In betas, and relative in anything larger. Another seed moves filled values ten times as far.
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def assert_same_matrix(path, expected):
    ours, theirs = anndata.read_h5ad(path), anndata.read_h5ad(expected)
    for table, other in ((ours.obs, theirs.obs), (ours.var, theirs.var)):
        assert_frame_equal(table, other, rtol=TOLERANCE, atol=TOLERANCE)
    assert set(ours.layers) == set(theirs.layers)
    np.testing.assert_array_equal(ours.layers["source"], theirs.layers["source"])
    np.testing.assert_allclose(ours.X, theirs.X, rtol=0, atol=TOLERANCE)
    for layer in theirs.layers:
        np.testing.assert_allclose(ours.layers[layer], theirs.layers[layer], rtol=0, atol=TOLERANCE, err_msg=layer)


def assert_same_table(path, expected, ignoring=()):
    """The same words, and numbers that agree within the tolerance or in all but their last digit."""
    ours, theirs = (pl.read_csv(each, separator="\t", infer_schema=False).drop(ignoring) for each in (path, expected))
    assert (ours.columns, ours.height) == (theirs.columns, theirs.height), path
    for name in ours.columns:
        differs = ours[name].ne_missing(theirs[name])
        for text, other in zip(ours[name].filter(differs), theirs[name].filter(differs), strict=True):
            assert NUMBER.sub("", text or "") == NUMBER.sub("", other or ""), (path, name, text, other)
            for number, wanted in zip(NUMBER.findall(text), NUMBER.findall(other), strict=True):
                decimals = len(wanted.partition(".")[2])
                last_digit = 1.01 * 10**-decimals if decimals else 0
                allowed = max(TOLERANCE * max(1, abs(float(wanted))), last_digit)
                assert abs(float(number) - float(wanted)) <= allowed, (path, name, text, other)

"""The methods that fit nothing, against pandas."""

import numpy as np
import pandas as pd
import pytest
from cohorts import annotation_of, betas_of, filled, with_gaps
from support import dataset_of

BETAS = with_gaps(betas_of(7, 120), 0.3)


@pytest.mark.parametrize("method", ["mean", "median", "min", "max"])
@pytest.mark.parametrize("axis", [None, "sample"])
def test_statistics(method, axis):
    statistic = getattr(np, f"nan{method}")(BETAS, axis=int(axis == "sample"), keepdims=True)
    result = filled(dataset_of(BETAS), method, axis=axis)
    np.testing.assert_allclose(result.betas, np.where(np.isnan(BETAS), statistic, BETAS), atol=1e-6)


RULES = {
    "ffill": lambda frame, size: frame.ffill().bfill(),
    "bfill": lambda frame, size: frame.bfill().ffill(),
    "window": lambda frame, size: frame.fillna(frame.rolling(size, center=True, min_periods=1).mean()),
}


@pytest.mark.parametrize("method", RULES)
@pytest.mark.parametrize("size", [4, 5])
@pytest.mark.parametrize("along", ["samples", "file", "genome"])
def test_ordered_rules(method, size, along):
    annotation = annotation_of(120) if along == "genome" else {}
    frame = pd.DataFrame(BETAS if along == "samples" else BETAS.T)
    series = [frame]
    if annotation:
        sites = pd.DataFrame(annotation).sort_values("pos")
        series = [frame.loc[part.index] for _, part in sites.groupby("chrom")]
    expected = pd.concat(RULES[method](one, size) for one in series).sort_index().to_numpy()
    expected = expected if along == "samples" else expected.T
    axis = "cpg" if along == "samples" else "sample"
    result = filled(dataset_of(BETAS, **annotation), method, axis=axis, window_size=size)
    np.testing.assert_allclose(result.betas, np.where(np.isnan(expected), np.nanmean(BETAS, 0), expected), atol=1e-6)


def test_constant():
    result = filled(dataset_of(BETAS), "constant", fill_value=0.25)
    np.testing.assert_array_equal(result.betas, np.nan_to_num(BETAS, nan=0.25))


@pytest.mark.parametrize("axis", ["cpg", "sample"])
def test_random_draws_evenly_from_the_measured_values(axis):
    series = np.full((1503, 3), [np.nan, np.nan, 0.5], np.float32)
    series[:3, :2] = [[0.1, 0.6], [0.2, 0.7], [0.3, 0.8]]
    betas = series if axis == "cpg" else series.T
    dataset = dataset_of(betas, {"platform": ["one"] * len(betas)})
    first, again, other = (filled(dataset, "random", axis=axis, seed=seed).betas for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert (first != other)[np.isnan(betas)].mean() == pytest.approx(2 / 3, abs=0.04)
    for drawn, measured in zip((first.T if axis == "cpg" else first)[:2], series[:3, :2].T, strict=True):
        values, counts = np.unique(drawn, return_counts=True)
        np.testing.assert_array_equal(values, measured)
        np.testing.assert_allclose(counts, 501, atol=60)

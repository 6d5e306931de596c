import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import dataset_of

from methylfill.core import grid
from methylfill.core.errors import MethylfillError
from methylfill.quality.filters import apply_filters, complete_cases
from methylfill.quality.options import FilterOptions


def greedy(missing):
    """The OSMI paper's rule, on a samples × CpGs mask."""
    samples, cpgs = np.arange(missing.shape[0]), np.arange(missing.shape[1])
    while (part := missing[np.ix_(samples, cpgs)]).any():
        by_cpg, by_sample = part.mean(axis=0), part.mean(axis=1)
        if by_cpg.max() >= by_sample.max():
            cpgs = cpgs[by_cpg < by_sample.max()]
        else:
            samples = samples[by_sample < by_cpg.max()]
    return samples, cpgs


@settings(max_examples=60)
@given(st.integers(1, 9), st.integers(1, 40), st.floats(0, 0.5), st.integers(0, 999))
def test_complete_cases_equal_the_papers_loop(height, width, rate, seed):
    random = np.random.default_rng(seed)
    missing = random.random((height, width)) < 2 * rate * random.random((height, 1))
    betas = np.where(missing, np.nan, random.random(missing.shape)).astype(np.float32)
    samples, cpgs = greedy(missing)
    if not len(samples) or not len(cpgs):
        with pytest.raises(MethylfillError, match="is left after --complete-cases"):
            complete_cases(dataset_of(betas))
        return
    kept = complete_cases(dataset_of(betas))
    assert kept.samples["sample_id"].to_list() == [f"s{sample}" for sample in samples]
    assert kept.cpgs["probe_id"].to_list() == [f"site{cpg}" for cpg in cpgs]
    np.testing.assert_array_equal(kept.betas, betas[np.ix_(samples, cpgs)])


def test_complete_cases_stream(monkeypatch):
    random = np.random.default_rng(0)
    missing = random.random((30, 500)) < 0.3 * random.random((30, 1)) ** 4
    samples, cpgs = greedy(missing)
    monkeypatch.setattr(grid, "MEMORY_CELLS", 100)
    monkeypatch.setattr(grid, "BLOCK_CELLS", 600)
    kept = complete_cases(dataset_of(np.where(missing, np.nan, 0.5)))
    assert kept.shape == (len(samples), len(cpgs))
    assert 1 < len(samples) < 30
    assert not np.isnan(kept.betas[:, :]).any()


@pytest.fixture
def two_platforms():
    betas = np.full((8, 100), 0.5)
    betas[:4, 60:] = np.nan
    betas[7, :30] = np.nan
    return dataset_of(betas, {"platform": ["small"] * 4 + ["large"] * 4})


def test_filters_are_off_by_default(two_platforms):
    assert apply_filters(two_platforms, FilterOptions()) is two_platforms


def test_a_sample_is_judged_on_its_own_platform(two_platforms):
    kept = apply_filters(two_platforms, FilterOptions(max_sample_missing=0.2))
    assert kept.record["filters"]["dropped_samples"] == {"s7": "large"}
    assert "Dropped samples: s7." in kept.record["notices"][0]["message"]
    assert apply_filters(two_platforms, FilterOptions(max_sample_missing=0.3)).shape == (8, 100)


def test_cpgs_are_judged_on_the_samples_kept(two_platforms):
    assert apply_filters(two_platforms, FilterOptions(max_cpg_missing=0.5)).shape == (8, 100)
    assert apply_filters(two_platforms, FilterOptions(max_cpg_missing=0)).shape == (8, 30)
    assert apply_filters(two_platforms, FilterOptions(max_cpg_missing=0, max_sample_missing=0.2)).shape == (7, 60)


def test_a_later_stage_does_not_filter_again(two_platforms):
    options = FilterOptions(max_sample_missing=0.3, max_cpg_missing=0.2)
    once = apply_filters(two_platforms, options)  # s7 now lacks half of what is left.
    assert once.shape == (8, 60)
    assert apply_filters(once, options) is once


def test_a_second_filter_adds_to_the_record(two_platforms):
    first = apply_filters(two_platforms, FilterOptions(max_sample_missing=0.2))
    record = apply_filters(first, FilterOptions(max_cpg_missing=0.1)).record["filters"]
    assert (list(record["dropped_samples"]), record["dropped_cpgs"]) == (["s7"], 40)
    assert [options["max_cpg_missing"] for options in record["options"]] == [None, 0.1]

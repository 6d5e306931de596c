from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import find_gaps
from methylfill.core.probes import is_mouse
from methylfill.core.sites import Sites
from methylfill.data.bundled import bundled
from methylfill.filling.options import FillOptions
from methylfill.scoring.options import ClockOptions
from methylfill.simulation.cohort import Cohort
from methylfill.simulation.options import SimulateOptions
from methylfill.stages.scoring import score_dataset


def cohort(**options):
    return Cohort(SimulateOptions(**options))


@pytest.fixture(scope="module")
def medium():
    return cohort(n_samples=60, n_cpgs=8000, n_platforms=3, sporadic_rate=0.05, block_rate=0.3, unshared_rate=0.1)


@pytest.fixture(scope="module")
def whole_array():
    return cohort(n_samples=12, n_cpgs=600_000).truth()


def test_each_kind_of_gap_has_its_rate(medium):
    observed = medium.observed()
    gaps = find_gaps(observed, Sites.of(observed.cpgs))
    kinds = gaps.kinds()
    assert len(gaps.group_names) == 3
    assert (kinds == Source.UNSHARED).all(axis=0).mean() == pytest.approx(0.1, abs=0.01)
    assert (kinds == Source.BLOCK).any(axis=0).mean() == pytest.approx(0.3, abs=0.015)
    assert (kinds[kinds <= Source.SPORADIC] == Source.SPORADIC).mean() == pytest.approx(0.05, abs=0.002)
    assert len(np.unique(gaps.present, axis=1).T) == 8


def test_measured_values_are_the_truth(medium):
    observed, truth = medium.observed(), medium.truth().betas[:, :]
    measured = observed.sources() == Source.MEASURED
    assert np.array_equal(measured, np.isfinite(observed.betas[:, :]))
    assert np.array_equal(observed.betas[:, :][measured], truth[measured])
    assert 0 <= truth.min() < truth.max() <= 1


@given(st.lists(st.integers(0, 60), min_size=2, max_size=2), st.lists(st.integers(0, 8000), min_size=2, max_size=2))
def test_any_block_is_that_part_of_the_whole(medium, rows, columns):
    betas, block = medium.observed().betas, (slice(*sorted(rows)), slice(*sorted(columns)))
    np.testing.assert_array_equal(betas[block], betas[:, :][block])


def test_only_the_seed_changes_the_result():
    first, again, other = (cohort(n_cpgs=300, ids="positions", seed=seed).observed().betas[:, :] for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other, equal_nan=True)


def test_neighbours_are_co_methylated(medium):
    sites = Sites.of(medium.annotation())
    order = sites.genome_order()
    truth, distance = medium.truth().betas[:, :][:, order], np.diff(sites.coordinates()[order])
    scores = (truth - truth.mean(axis=0)) / truth.std(axis=0)
    across_samples = (scores[:, 1:] * scores[:, :-1]).mean(axis=0)
    assert across_samples[distance < 200].mean() > 0.5
    assert abs(across_samples[distance > 10_000].mean()) < 0.05
    assert np.corrcoef(truth[0, 1:][distance < 200], truth[0, :-1][distance < 200])[0, 1] > 0.7
    assert distance.min() > 1


def test_islands_are_unmethylated_and_lie_on_both_strands(medium):
    table = medium.annotation().with_columns(beta=medium.truth().betas[:, :].mean(axis=0))
    inside = table.filter(relation="Island")
    assert inside["beta"].mean() < 0.2 < 0.6 < table.filter(relation="OpenSea")["beta"].mean()
    assert inside.height == table["island"].count()
    assert set(inside["strand"]) == {"+", "-"}


def test_groups_differ_and_are_not_confounded_with_platforms(medium):
    truth, first = medium.truth().betas[:, :], (medium.samples["group"] == "group1").to_numpy()
    effect = np.abs(truth[first].mean(axis=0) - truth[~first].mean(axis=0)) / truth.std(axis=0)
    assert 0.03 < (effect > 1.2).mean() < 0.15
    assert set(medium.samples.group_by("platform", "group").len()["len"]) == {10}


def test_real_probes_come_first_and_invented_ones_look_human(whole_array):
    ids = whole_array.cpgs["probe_id"]
    assert ids.n_unique() == 600_000
    assert ids.is_sorted()
    assert bundled("blood")["probe_id"].is_in(ids.implode()).all()
    assert not is_mouse(ids)


def age_errors(dataset, clocks):
    scores = score_dataset(dataset, ClockOptions(clocks=clocks), FillOptions()).table.join(dataset.samples, "sample_id")
    assert not scores["score"].has_nulls()
    return scores.group_by("clock").agg((pl.col("score") - pl.col("age")).abs().mean())["score"]


def test_the_clocks_recover_the_ages(medium, whole_array):
    assert age_errors(medium.truth(), "horvath2013,horvath2018,hannum,phenoage").max() < 3.5
    assert age_errors(replace(whole_array, source=None), "zhang2019").max() < 3.5


@given(st.integers(1, 7), st.integers(1, 40), st.integers(1, 9), st.floats(0, 1), st.floats(0, 1))
def test_any_size_and_rate(samples, cpgs, platforms, sporadic, block):
    sizes = {"n_samples": samples, "n_cpgs": cpgs, "n_platforms": platforms}
    made = cohort(**sizes, sporadic_rate=sporadic, block_rate=block, unshared_rate=0, ids="positions")
    assert made.observed().betas[:, :].shape == (samples, cpgs)
    assert np.isfinite(made.truth().betas[:, :]).all()
    assert made.cpgs["probe_id"].str.contains(r"^chr\d+:\d+$").all()
    assert made.cpgs["probe_id"].n_unique() == cpgs


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"block_rate": 0.7, "unshared_rate": 0.5}, "more than 1"),
        ({"n_cpgs": 28_000_000}, "--ids positions"),
        ({"format": "../x"}, "Give an extension"),
        ({"n_samples": 0}, "at least 1"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(MethylfillError, match=message):
        SimulateOptions(**options)

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import dataset_of

from methylfill.core import grid
from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import find_gaps
from methylfill.core.panel import Panel
from methylfill.core.sites import Sites
from methylfill.filling.fill import fill
from methylfill.filling.hiding import like_real_gaps
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Cells, Problem, Solution
from methylfill.filling.validation.check import self_check
from methylfill.filling.validation.excerpt import runs_of_neighbours, samples_across
from methylfill.filling.validation.holdout import hold_out_like_real_gaps
from methylfill.simulation.cohort import Cohort
from methylfill.simulation.options import SimulateOptions


def problem_of(dataset):
    sites = Sites.of(dataset.cpgs)
    return Problem(dataset, sites, find_gaps(dataset, sites), GAP_KINDS)


def with_gaps(missing, platforms=None, **columns):
    """Random betas along one chromosome."""
    samples, cpgs = missing.shape
    betas = np.where(missing, np.nan, np.random.default_rng(0).random(missing.shape))
    places = {"chrom": ["chr1"] * cpgs, "pos": np.arange(1, cpgs + 1) * 100} | columns
    return problem_of(dataset_of(betas, {"platform": platforms or ["a"] * samples}, **places))


def hide(problem, kind, share=0.1):
    return like_real_gaps(problem, kind, share, np.random.default_rng(1))


def mean_run(mask):
    return mask.sum() / np.count_nonzero(np.diff(mask.astype(int), prepend=0) == 1)


def halves(problem, options):
    return Solution([Cells.where(problem.wanted(), np.full(problem.shape, 0.5, np.float32))])


def test_stretches_are_imitated_but_runs_due_to_chance_are_not():
    stretches = np.arange(40_000) % 400 < 40
    scattered = np.random.default_rng(0).random(40_000) < 0.5
    assert 30 < mean_run(hide(with_gaps(stretches[None]), Source.UNSHARED)[0]) < 50
    assert mean_run(hide(with_gaps(scattered[None]), Source.UNSHARED)[0]) < 1.1


def test_poor_samples_and_weak_probes_lose_more():
    rate = np.full((40, 2000), 0.02)
    rate[0] *= 4
    rate[:, :200] *= 5
    problem = with_gaps(np.random.default_rng(0).random(rate.shape) < rate)
    hidden = hide(problem, Source.SPORADIC, 0.05)
    assert not (hidden & problem.gaps.missing()).any()
    assert hidden.mean() == pytest.approx(0.05, abs=0.005)
    assert hidden[0].mean() > 2.5 * hidden[1:].mean()
    assert hidden[:, :200].mean() > 2 * hidden[:, 200:].mean()


def test_blocks_are_hidden_in_the_groups_that_really_lack_them():
    missing = np.zeros((9, 3000), bool)
    missing[:3, 0::10] = missing[:6, 1::30] = True
    hidden = hide(with_gaps(missing, list("aaabbbccc")), Source.BLOCK)
    sizes, counts = np.unique(hidden.sum(axis=0), return_counts=True)
    assert list(sizes) == [0, 3, 6]
    assert counts[1] == pytest.approx(3 * counts[2], rel=0.15)
    assert not hidden[6:].any()


@pytest.mark.parametrize("kind", GAP_KINDS)
def test_hiding_keeps_to_the_chosen_cpgs(kind):
    missing = np.random.default_rng(0).random((8, 3000)) < 0.03
    missing[:4, 0::10] = missing[:, 1::10] = True
    among = np.arange(3000) < 1000
    hidden = like_real_gaps(with_gaps(missing, list("aaaabbbb")), kind, 0.2, np.random.default_rng(1), among)
    assert hidden.any(axis=0)[among].sum() > 100
    assert not hidden[:, ~among].any()


def test_hidden_cpgs_lie_where_the_real_gaps_do():
    sea = np.arange(6000) % 2 == 0
    problem = with_gaps((np.arange(6000) % 10 == 0)[None], relation=np.where(sea, "OpenSea", "Island"))
    assert sea[hide(problem, Source.UNSHARED)[0]].mean() > 0.95


def test_hidden_cpgs_lack_the_position_and_reference_that_the_real_gaps_lack():
    real = np.arange(6000) % 10 == 0
    problem = with_gaps(real[None], pos=[None if site % 20 == 0 else site for site in range(6000)])
    panel = Panel(np.where(real, np.nan, 0.5).astype(np.float32)[None], np.zeros(1, np.int8), "panel", "")
    holdout = hold_out_like_real_gaps(replace(problem, panel=panel), Source.UNSHARED, 0.1, np.random.default_rng(0))
    assert np.isnan(holdout.problem.panel.betas[0, holdout.cpgs]).all()
    assert holdout.problem.sites.placed[holdout.cpgs].mean() == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(("method", "kinds"), [("buck", 2), ("morel-knn", 2), ("osmi", 3)])
def test_the_estimate_is_near_the_true_error(method, kinds):
    cohort = Cohort(SimulateOptions(n_samples=16, n_cpgs=8000, unshared_rate=0.1))
    observed = replace(cohort.observed().take(), cpgs=cohort.annotation())
    filled = fill(observed, FillOptions(method=method), GAP_KINDS[:kinds])
    miss = np.abs(filled.betas[:, :] - cohort.truth().betas[:, :])
    for kind in GAP_KINDS[:kinds]:
        check = filled.record["stages"][kind.name.lower()]["check"]
        assert check["mae"] == pytest.approx(miss[filled.sources() == kind].mean(), rel=0.15)
        assert check["baseline"]["name"] == ("sample mean" if kind == Source.UNSHARED else "CpG mean")


def test_the_method_sees_no_hidden_value_and_no_model(gappy, tmp_path):
    def cheat(problem, options):
        assert options.save_model is None
        known = np.nan_to_num(problem.known(), nan=2)
        return Solution([Cells.where(np.ones(problem.shape, bool), known)])

    before = gappy.betas.copy()
    checks = self_check(problem_of(gappy), cheat, FillOptions(method="morel-dnn", save_model=tmp_path / "model"))
    assert [list(check["by_tier"]) for check in checks.values()] == [["0.75-1"]] * 3
    np.testing.assert_array_equal(gappy.betas, before)


def test_large_data_are_checked_on_a_small_part_and_alike_from_disk(monkeypatch):
    cohort = Cohort(SimulateOptions(n_samples=150, n_cpgs=20_000, ids="positions"))
    dataset = replace(cohort.observed().take(), cpgs=cohort.annotation())
    checks = self_check(problem_of(dataset), halves, FillOptions())
    assert [check["excerpt"]["samples"] for check in checks.values()] == [128] * 3
    assert max(check["excerpt"]["cpgs"] for check in checks.values()) < 4000
    assert self_check(problem_of(dataset), halves, FillOptions(seed=1)) != checks
    monkeypatch.setattr(grid, "MEMORY_CELLS", 1_000_000)
    assert self_check(problem_of(dataset.take()), halves, FillOptions()) == checks


def test_a_kind_is_left_out_where_the_data_are_too_few(gappy):
    def refuse(problem, options):
        raise MethylfillError("too small")

    assert self_check(problem_of(gappy.take(cpgs=np.arange(20))), halves, FillOptions()) == {}
    assert self_check(problem_of(gappy), refuse, FillOptions()) == {}


@given(st.integers(1, 6), st.integers(1, 60), st.floats(0, 1), st.integers(1, 3), st.sampled_from(GAP_KINDS))
def test_any_holdout_holds_measured_cells_that_became_gaps_of_its_kind(samples, cpgs, rate, groups, kind):
    missing = np.random.default_rng(cpgs).random((samples, cpgs)) < rate
    problem = with_gaps(missing, [str(sample % groups) for sample in range(samples)])
    holdout = hold_out_like_real_gaps(problem, kind, 0.3, np.random.default_rng(0))
    cells = holdout.samples, holdout.cpgs
    assert np.array_equal(holdout.truth, problem.measured()[cells])
    assert np.isnan(holdout.problem.known()[cells]).all()
    assert (holdout.problem.gaps.kinds()[cells] == kind).all()


def test_an_excerpt_keeps_neighbours_and_small_groups():
    random = np.random.default_rng(0)
    places = random.permutation(50_000)
    sites = Sites.of(pl.DataFrame({"probe_id": places.astype(str), "chrom": "chr1", "pos": places}))
    chosen = np.sort(places[runs_of_neighbours(sites, 4096, random)])
    assert len(np.unique(chosen)) == 4096
    assert (np.diff(chosen) == 1).mean() > 0.99
    groups = np.repeat([0, 1], [997, 3])
    assert list(np.bincount(groups[samples_across(groups, 50, random)])) == [50, 3]

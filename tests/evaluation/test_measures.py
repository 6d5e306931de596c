"""Each figure against scikit-learn, SciPy or a plain loop."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.decomposition import PCA

from methylfill.core.dataset import GAP_KINDS
from methylfill.core.gaps import find_gaps
from methylfill.core.sites import Sites
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.protocols import Protocols
from methylfill.evaluation.run import evaluate
from methylfill.evaluation.strata import differential, distance_to_measured
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Problem
from methylfill.scoring.options import ClockOptions
from methylfill.stages.scoring import score_dataset

OPTIONS = EvaluateOptions(protocols="blocks", block_shares="0.25", methods="buck")


@pytest.fixture(scope="module")
def holdout(complete):
    sites = Sites.of(complete.cpgs)
    whole = Problem(complete, sites, find_gaps(complete, sites), GAP_KINDS)
    (experiment,) = Protocols(whole, OPTIONS, 0, None, None).experiments()
    return next(iter(experiment.trials)).holdout


@pytest.fixture(scope="module")
def filled(holdout):
    return fill(holdout.problem.dataset, FillOptions(method="buck"), check=False).betas


@pytest.fixture(scope="module")
def result(complete):
    return evaluate(complete, OPTIONS, FillOptions())


def test_the_four_measures(result, holdout, filled):
    truth, estimate = holdout.truth, filled[holdout.samples, holdout.cpgs]
    mae = metrics.mean_absolute_error(truth, estimate)
    expected = (
        mae,
        metrics.root_mean_squared_error(truth, estimate),
        mae / np.abs(truth - truth.mean()).mean(),
        metrics.r2_score(truth, estimate),
    )
    assert result.ranking.filter(method="buck").select("mae", "rmse", "rae", "r2").row(0) == pytest.approx(
        expected, 1e-5
    )


def test_breakdowns_share_out_every_cell(result, complete, holdout, filled):
    rows, miss = result.breakdown.filter(method="buck"), np.abs(filled - complete.betas)[holdout.samples, holdout.cpgs]
    totals = dict(rows.group_by("by").agg(pl.col("cells").sum()).rows())
    assert totals == dict.fromkeys(("tier", "relation", "distance", "differential"), len(miss))
    for level, among in (
        ("0.75-1", complete.betas.mean(axis=0) >= 0.75),
        ("Shore", (complete.cpgs["relation"] == "Shore").to_numpy()),
    ):
        assert rows.filter(level=level)["mae"].item() == pytest.approx(miss[among[holdout.cpgs]].mean(), 1e-5)
    assert rows.filter(level="0-50")["cells"].item() == (distance_to_measured(holdout) <= 50).sum()


def test_distances(holdout):
    sites, measured = holdout.problem.sites, np.isfinite(holdout.problem.measured())
    expected = [
        np.abs(sites.pos[measured[sample] & (sites.chrom == sites.chrom[cpg])] - sites.pos[cpg]).min()
        for sample, cpg in zip(holdout.samples, holdout.cpgs, strict=True)
    ]
    assert distance_to_measured(holdout).tolist() == expected


def test_differential_cpgs(complete):
    values, groups = complete.betas[:, :400].copy(), np.arange(12) % 2
    values[np.random.default_rng(0).random(values.shape) < 0.05] = np.nan
    tested = stats.ttest_ind(*(values[groups == group].astype(float) for group in (0, 1)), nan_policy="omit")
    expected = stats.false_discovery_control(tested.pvalue) < 0.05
    assert expected.any()
    assert np.array_equal(differential(values, groups), expected)


def test_components(result, complete, holdout, filled):
    touched = np.isin(np.arange(2500), holdout.cpgs)
    for among, samples in (("all samples", np.arange(12)), ("filled samples", np.unique(holdout.samples))):
        ours, other_cpgs, truth = (
            PCA(2, svd_solver="full").fit_transform(values[samples].astype(float))
            for values in (filled[:, touched], complete.betas[:, ~touched], complete.betas[:, touched])
        )
        expected = [[abs(np.corrcoef(ours[:, pc], each[:, pc])[0, 1]) for each in (other_cpgs, truth)] for pc in (0, 1)]
        found = result.components.filter(method="buck", among=among).select("r_other_cpgs", "r_truth")
        np.testing.assert_allclose(found.to_numpy(), expected, atol=1e-4)
    # Every filled sample gets the same CpG means, which have no components.
    assert result.components.filter(method="CpG mean", among="filled samples")["r_truth"].to_list() == [None, None]


def test_clock_shifts(result, complete, holdout, filled):
    clocks, samples = ClockOptions(clocks="horvath2013,hannum"), np.unique(holdout.samples)
    after, before = (
        score_dataset(replace(complete, betas=betas).take(samples), clocks, FillOptions()).table
        for betas in (filled, complete.betas)
    )
    for (clock,), rows in after.with_columns(pl.col("score") - before["score"]).group_by("clock"):
        found = result.clocks.filter(method="buck", clock=clock)
        expected = (6, rows["score"].mean(), rows["score"].abs().mean(), rows["score"].abs().max())
        assert found.select("scores", "^.*shift$").row(0) == pytest.approx(expected, abs=1e-4)

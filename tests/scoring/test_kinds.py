"""New and downloaded clocks, dense ones, and what else enters an interval."""

import io
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pytest
from arrays import ageing_cohort, clock_named, scores_of
from polars.testing import assert_frame_equal
from support import dataset_of

from methylfill.core.offsets import TREND_LEVELS, Offsets
from methylfill.data.bundled import bundled
from methylfill.scoring.entry import ClockEntry, Supplies
from methylfill.scoring.kinds.downloaded import from_column, from_model, tabulate_grimage, tabulate_sesame_clock
from methylfill.scoring.kinds.linear import Linear
from methylfill.scoring.registry import CLOCKS, register

COHORT, HANNUM = ageing_cohort(), clock_named("hannum")
CUT = COHORT.take(cpgs=np.arange(7, COHORT.shape[1]))
NORMAL_90 = 1.644854


@dataclass(frozen=True, eq=False)
class SumOfSquares:
    cpgs = COHORT.cpgs["probe_id"][3:120]
    covariates = ("age",)
    preparation = None

    def predict(self, inputs, covariates):
        return np.square(inputs).sum(axis=1)

    def gradient(self, inputs, covariates):
        return 2 * inputs

    def transform(self, predictor, covariates):
        return predictor + covariates["age"]


@pytest.fixture
def add_clock():
    yield lambda clock: register(ClockEntry("toy", lambda _: clock, "points", "Nobody 2027"))
    del CLOCKS["toy"]


def test_a_new_clock_is_filled_and_changes_no_other_row(add_clock):
    before = scores_of(CUT)
    add_clock(SumOfSquares())
    after = scores_of(CUT)
    assert_frame_equal(after.filter(pl.col("clock") != "toy"), before, check_exact=True)
    toy, truth = after.filter(clock="toy"), np.square(COHORT.betas[:, 3:120]).sum(axis=1) + COHORT.samples["age"]
    assert toy["n_imputed"].to_list() == [4] * 12
    assert 0 < (toy["score"] - truth).abs().mean() < (toy["upper"] - toy["lower"]).mean() < 0.5


def test_the_members_of_each_group_are_fixed():
    sizes = pl.Series([entry.group for entry in CLOCKS.values()]).drop_nulls().value_counts()
    assert dict(sizes.rows()) == {"classic": 20, "later": 25, "grimage": 12, "mouse-rrbs": 4, "mammal-array": 9}


@pytest.mark.parametrize("gaps", ["absent", "scattered"])
def test_a_dense_clock_follows_each_sample_and_its_intervals_hold(add_clock, gaps):
    random, blood = np.random.default_rng(0), bundled("blood")[::40]
    level, weights = blood["beta"].to_numpy(), random.normal(0, 0.05, blood.height)
    change = np.outer(random.normal(0, 1, 60), weights) + random.normal(0, 0.1, (60, blood.height))
    betas, lost = level + change * level * (1 - level), random.random(change.shape) < 0.1
    lost = np.broadcast_to(lost[0], lost.shape) if gaps == "absent" else lost
    add_clock(Linear(blood["probe_id"], weights))
    dataset = dataset_of(np.where(lost, np.nan, betas), probe_id=blood["probe_id"])
    scores, truth = scores_of(dataset.take(cpgs=np.flatnonzero(~lost.all(axis=0))), clocks="toy"), betas @ weights
    missed = (scores["score"] - truth).abs().mean()
    assert missed < 0.2 * np.abs(np.where(lost, level, betas) @ weights - truth).mean()
    assert ((scores["lower"] < truth) & (scores["upper"] > truth)).mean() >= 0.8
    assert (scores["upper"] - scores["lower"]).mean() / 2 < 3 * missed


def test_an_interval_holds_the_noise_of_the_reads():
    random, truth = np.random.default_rng(0), np.tile(COHORT.betas[:, :71], (25, 1))
    dataset = dataset_of(random.binomial(30, truth) / 30, probe_id=HANNUM.cpgs)
    scores = scores_of(replace(dataset, depth=np.full(truth.shape, 30, np.uint16)), clocks="hannum")
    expected = truth @ HANNUM.weights
    assert 0.85 < ((scores["lower"] < expected) & (scores["upper"] > expected)).mean() < 0.95


def test_a_bridge_corrects_the_score_and_widens_its_interval():
    size = np.ones(71, np.float32)
    trend, no_factors = np.zeros(len(TREND_LEVELS), np.float32), np.zeros((0, 71), np.float32)
    offsets = Offsets("new", "old", 12, HANNUM.cpgs, trend, 0.02 * size, 0.01 * size, no_factors)
    dataset = dataset_of([0.1 * size, 0.12 * size], {"platform": ["old", "new"]}, probe_id=HANNUM.cpgs)
    old, new = scores_of(replace(dataset, offsets=(offsets,)), clocks="hannum").rows(named=True)
    assert (old["score_uncorrected"], old["upper"]) == (None, old["score"])
    assert new["score"] == pytest.approx(old["score"], abs=1e-3)
    assert new["score_uncorrected"] == pytest.approx(0.12 * HANNUM.weights.sum(), abs=1e-3)
    assert new["upper"] - new["score"] == pytest.approx(NORMAL_90 * 0.01 * np.linalg.norm(HANNUM.weights), abs=1e-3)


def test_grimage_is_the_standardised_cox_predictor_of_its_components():
    text = (
        "Y.pred,var,beta\nA,Intercept,10\nA,Age,0.5\nA,cg1,4\nB,Intercept,1\nB,cg1,-2\nB,cg2,6\n"
        "COX,A, 0.1\nCOX,B, 0.2\nCOX,Age, 0.03\nCOX,Female, -0.25\n"
        "transform,m_age,60\ntransform,sd_age,9\ntransform,m_cox,5\ntransform,sd_cox,2\n"
    )
    supplies = Supplies("grimage", downloaded=tabulate_grimage(pl.read_csv(io.StringIO(text), infer_schema=False)))
    covariates, betas = {"age": np.array([40.0]), "female": np.ones(1)}, np.array([[0.5, 0.25]])
    cox = 0.1 * (10 + 20 + 2) + 0.2 * (1 - 1 + 1.5) + 0.03 * 40 - 0.25
    assert from_model(supplies, "A").predict(betas[:, :1], covariates) == pytest.approx([32])
    assert from_model(supplies, "GrimAge").predict(betas, covariates) == pytest.approx([60 + 9 * (cox - 5) / 2])


def test_a_sesame_clock_loses_its_design_suffixes():
    ids = ["cg28000001_TC21", "cg28000001_TC22", "cg28000002_BC11"]
    table = tabulate_sesame_clock({"intercept": [12.0], "param": {"Probe_ID": ids, "slope": [1.0, 2.0, 4.0]}}, "toy")
    clock = from_column(Supplies("toy", downloaded=table))
    assert (clock.cpgs.to_list(), clock.weights.tolist(), clock.intercept) == (["cg28000001", "cg28000002"], [3, 4], 12)

"""Against the ages that the authors' own code gives."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from arrays import ageing_cohort, scores_of
from support import shared

from methylfill.formats.options import ReadOptions
from methylfill.scoring.clock import Background
from methylfill.scoring.preparations.bmiq import GOLD_HIGH, GOLD_LOW, Bmiq
from methylfill.stages.filling import OFFLINE
from methylfill.stages.load import load


@pytest.fixture(scope="module")
def brain():
    return load([shared("data/native/horvath_single_sample_27k.csv")], ReadOptions(), OFFLINE)


def test_horvaths_tutorial_sample_gets_his_age_and_only_clocks_for_many_tissues(brain):
    scores = scores_of(brain)
    assert scores.row(0, named=True)["score"] == pytest.approx(60.28, abs=0.25)
    assert scores.select("clock", "preprocessing", "tissue").row(0) == ("horvath2013", "BMIQ", "other")
    assert not {"phenoage", "knight", "mayne"} & set(scores["clock"])


def test_without_bmiq_it_gets_biolearns(brain):
    scores = scores_of(brain, clocks="horvath2013", bmiq=False)
    assert scores.select("score", "preprocessing").row(0) == (pytest.approx(51.79, abs=0.02), "none")


def test_altumage_scores_the_calibrated_betas(brain):
    background = brain.betas[0, brain.cpgs["probe_id"].is_in(Bmiq().probes.implode()).to_numpy()]
    rescale = Bmiq().fit(Background(background, None, False))
    calibrated = replace(brain, betas=rescale(brain.betas[0])[None].astype(np.float32))
    by_hand, raw = (scores_of(each, clocks="altumage", bmiq=False)["score"][0] for each in (calibrated, brain))
    scores = scores_of(brain, clocks="altumage")
    assert scores.select("score", "preprocessing").row(0) == (pytest.approx(by_hand, abs=0.05), "BMIQ")
    assert abs(by_hand - raw) > 0.5


def test_a_design_mask_hardly_moves_the_age(brain):
    clock = brain.cpgs["probe_id"].is_in(ageing_cohort(clock="horvath2013", others=0).cpgs["probe_id"].implode())
    kept = (np.random.default_rng(0).random(brain.shape[1]) > 0.25) | clock.to_numpy()
    scores = scores_of(brain.take(cpgs=np.flatnonzero(kept)), clocks="horvath2013")
    assert scores["score"][0] == pytest.approx(60.28, abs=0.5)


@pytest.mark.slow
def test_cord_blood_is_recognised_and_gets_knights_ages():
    scores = scores_of(load([shared("data/cohorts/cord_27k.parquet")], ReadOptions(), OFFLINE))
    expected = pl.read_csv(shared("data/cohorts/cord_27k.samples.csv"))["knight_bmiq"]
    assert scores.filter(clock="knight")["score"].to_list() == pytest.approx(expected.to_list(), abs=0.05)
    assert "phenoage" not in scores["clock"]


def test_a_row_says_when_it_was_left_out(brain):
    few = scores_of(ageing_cohort(2, "horvath2013"), clocks="horvath2013")
    assert few.select("note", "preprocessing").row(0) == ("BMIQ left out: too few background probes", "none")
    reads = scores_of(replace(brain, depth=np.full(brain.shape, 30, np.uint16), record={}), clocks="horvath2013")
    assert reads["note"][0].startswith("BMIQ left out: it is for arrays")


def test_the_outer_classes_take_the_gold_standards_shapes():
    random = np.random.default_rng(0)
    low, middle, high = random.beta(6, 50, 13_000), random.beta(6, 6, 3000), random.beta(60, 14, 4000)
    rescale = Bmiq().fit(Background(np.concatenate([low, middle, high]).astype(np.float32), None, False))
    assert np.median(rescale(low)) == pytest.approx(np.median(random.beta(*GOLD_LOW, 10_000)), abs=0.005)
    assert np.quantile(rescale(high), 0.8) == pytest.approx(np.quantile(random.beta(*GOLD_HIGH, 10_000), 0.8), abs=0.02)
    assert (np.diff(rescale(np.linspace(0, 1, 200))) >= 0).all()


@pytest.mark.parametrize("levels", [[0.5], [0.0], [0.0, 1.0], [0.1, 0.9], [0.1, 0.5, 0.9], [-0.2, 1.3]])
def test_values_with_no_mixture_give_a_reason(levels):
    assert isinstance(Bmiq().fit(Background(np.resize(np.float32(levels), 20_000), None, False)), str)

"""Scores on complete data, against values that biolearn 0.9.1 and CpGtools 3.0.2 gave for the same matrices."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from arrays import whole_arrays
from support import methylfill, shared

from methylfill.annotation.options import GenomeOptions
from methylfill.data.bundled import bundled
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.registry import CLOCKS
from methylfill.scoring.score import score_clocks
from methylfill.stages.load import load

BIOLEARN = {
    "horvath2018": [45.62157, 41.001622],
    "hannum": [41.294688, 40.838632],
    "phenoage": [28.888233, 43.487355],
    "dunedinpace": [0.943067, 0.948116],
    "lin": [36.621065, 34.453321],
    "causage": [31.491003, 29.518289],
    "damage": [13.621203, 10.59209],
    "adaptage": [71.989273, 58.138661],
    "cortical": [40.291906, 42.024217],
    "mayne": [47.194438, 49.323469],
    "lee-robust": [39.586341, 41.236528],
    "lee-control": [43.373889, 44.540214],
    "lee-refined": [41.199062, 43.043234],
}
# biolearn rounds the intercept 41.72579759 to 41.7.
BIOLEARN["knight"] = [score + 0.02579759 for score in (48.625907, 43.192139)]
# biolearn lacks these, rounds their intercepts or, for DNAmTL, has the wrong sign.
CPGTOOLS = {
    "horvath2013": [40.097327, 43.986506],
    "zhang2019": [43.186706, 42.986503],
    "dnamtl": [7.100781, 7.233365],
    "encen40": [56.77988, 59.396696],
    "pedbe": [13.686297, 11.025155],
    "haftorn": [309.875471, 310.865283],
}


def scores_of(dataset, clocks="all"):
    return score_clocks(dataset, ClockOptions(clocks=clocks), FillOptions())


def first_five(name):
    return load([shared(f"data/cohorts/{name}.parquet")], ReadOptions(), GenomeOptions(offline=True)).take(np.arange(5))


@pytest.fixture(scope="module")
def complete():
    return scores_of(whole_arrays())


@pytest.mark.parametrize("clock", CLOCKS)
def test_every_clock_agrees_with_a_peer(complete, clock):
    assert complete.filter(clock=clock)["score"].to_list() == pytest.approx((BIOLEARN | CPGTOOLS)[clock], abs=1e-4)


def test_the_table_is_tidy_and_complete_data_have_no_interval(complete):
    assert ",".join(complete.columns) == "sample_id,clock,score,unit,lower,upper,n_cpgs,n_measured,n_imputed,note"
    assert complete.select("sample_id", "clock").rows() == [(s, clock) for s in ("s0", "s1") for clock in CLOCKS]
    assert complete["lower"].to_list() == complete["score"].to_list() == complete["upper"].to_list()
    assert complete["n_measured"].to_list() == complete["n_cpgs"].to_list()
    assert complete["n_cpgs"][:6].to_list() == [353, 391, 71, 513, 514, 173]
    assert complete.filter(clock="mayne")["note"][0] == "only for placenta"


@pytest.mark.parametrize(
    ("cohort", "clock", "expected", "tolerance"),
    [
        ("blood", "horvath2013", [56.20544, 47.457539, 48.241724, 51.535883, 45.054478], 0.02),
        ("blood", "hannum", [62.334222, 53.901388, 53.597325, 59.537668, 58.801073], 1e-4),
        ("blood", "phenoage", [52.293154, 41.058674, 43.544602, 43.966974], 1e-4),
        ("blood_pace", "dunedinpace", [1.097142, 1.11893, 0.995958, 1.332158, 1.127417], 1e-4),
    ],
)
def test_real_blood_agrees_with_biolearn(cohort, clock, expected, tolerance):
    scores = scores_of(first_five(cohort), clock).filter(n_imputed=0)  # biolearn counted a gap as zero.
    assert scores["score"].to_list() == pytest.approx(expected, abs=tolerance)


def test_gaps_in_dunedinpaces_background_hardly_move_it():
    dataset = first_five("blood_pace")
    scoring = dataset.cpgs["probe_id"].is_in(bundled("clock_weights").filter(clock="dunedinpace")["probe_id"].implode())
    # Gaps that lean one way would shift every rank, if the target did not lose the same probes.
    lost = (np.random.default_rng(0).random(dataset.shape[1]) < 0.3) & (dataset.betas[0] > 0.5) & ~scoring.to_numpy()
    cut = scores_of(dataset.take(cpgs=np.flatnonzero(~lost)), "dunedinpace")
    assert cut["score"].to_list() == pytest.approx(scores_of(dataset, "dunedinpace")["score"].to_list(), abs=0.01)


def test_clocks_that_scale_over_the_array_refuse_their_own_cpgs_alone():
    dataset = whole_arrays()
    own = dataset.cpgs["probe_id"].is_in(bundled("clock_weights")["probe_id"].implode()).arg_true().to_numpy()
    scores = scores_of(dataset.take(cpgs=own), "zhang2019,dunedinpace").filter(sample_id="s0")
    assert scores["score"].to_list() == [None, None]
    assert "300,000 measured probes" in scores["note"][0]
    assert "20,000 background probes" in scores["note"][1]


def test_zhang_scales_over_the_measured_values_of_each_sample():
    dataset = whole_arrays()
    weights = bundled("clock_weights").filter(clock="zhang2019")
    columns = pl.Series(weights["probe_id"][1:]).cast(pl.Enum(dataset.cpgs["probe_id"])).to_physical().to_numpy()
    betas = dataset.betas.copy()
    betas[0, :100_000] = betas[1, :300_000] = np.nan
    betas[:, columns] = dataset.betas[:, columns]
    values = betas[0].astype(float)
    expected = (
        65.79295 + (values[columns] - np.nanmean(values)) / np.nanstd(values, ddof=1) @ weights["weight"][1:].to_numpy()
    )
    scores = scores_of(replace(dataset, betas=betas), "zhang2019")
    assert scores["score"].to_list() == [pytest.approx(expected, abs=1e-3), None]


def test_the_list_needs_no_input_and_shows_terms_and_citations():
    listed = methylfill("clocks", "--list").stdout
    assert len(CLOCKS) >= 15
    for clock in CLOCKS.values():
        assert all(text in listed for text in (clock.name, clock.tissue, clock.unit, clock.terms, clock.citation))
    assert "Research use only" in listed

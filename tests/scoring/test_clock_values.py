"""Scores on complete data, against what other packages gave for the same arrays.

peer_scores.csv is from biolearn 0.9.1, CpGtools 3.0.2, omniage 0.99.5 and dnaMethyAge, with no BMIQ and for a mouse's
life history. omniage overlooks an intercept that is spelt "(Intercept)", so three of its files had theirs respelt.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from arrays import clock_named, scores_of, whole_arrays
from support import ROOT, methylfill, shared

from methylfill.annotation.options import GenomeOptions
from methylfill.data.bundled import bundled
from methylfill.formats.options import ReadOptions
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.load import load

PEERS = pl.read_csv(Path(__file__).with_name("peer_scores.csv"))
BUNDLED = [name for name, entry in CLOCKS.items() if not entry.resource]


def first_five(name):
    return load([shared(f"data/cohorts/{name}.parquet")], ReadOptions(), GenomeOptions(offline=True)).take(np.arange(5))


def assert_as_peers(scores):
    for sample, clock, score in scores.select("sample_id", "clock", "score").rows():
        assert score == pytest.approx(PEERS.filter(clock=clock)[sample].item(), abs=1e-4, rel=1e-6), clock


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_every_bundled_clock_agrees_with_a_peer(real):
    scores = scores_of(whole_arrays(real), clocks=",".join(BUNDLED), bmiq=False, species="mouse")
    assert scores["clock"].n_unique() == len(BUNDLED) >= 60
    assert_as_peers(scores)
    assert scores["lower"].to_list() == scores["score"].to_list() == scores["upper"].to_list()
    assert scores["n_measured"].to_list() == scores["n_cpgs"].to_list() == [CLOCKS[c].n_cpgs for c in scores["clock"]]


@pytest.mark.slow
def test_the_downloaded_pc_clocks_agree_with_a_peer():
    names = [name for name in CLOCKS if name.startswith("pc-")]
    mirror = GenomeOptions(offline=True, mirror=str(shared("data/annotation")))
    scores = scores_of(whole_arrays(real=True), mirror, clocks=",".join(names))
    assert scores["score"].count() == 10
    assert_as_peers(scores)


@pytest.mark.parametrize("name", ["altumage", "miage", "mammal2"])
def test_a_gradient_is_that_of_the_prediction(name):
    clock, random = clock_named(name), np.random.default_rng(0)
    betas = (clock.c + clock.d * clock.b**600)[None] if name == "miage" else random.uniform(0, 1, (1, len(clock.cpgs)))
    step = 1e-5 * random.normal(size=betas.shape)
    change = (clock.predict(betas + step, {}) - clock.predict(betas - step, {})) / 2
    assert (clock.gradient(betas, {}) * step).sum(axis=1) == pytest.approx(change, rel=1e-3)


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
    scores = scores_of(first_five(cohort), clocks=clock).filter(n_imputed=0)  # biolearn counted a gap as zero.
    assert scores["score"].to_list() == pytest.approx(expected, abs=tolerance)


def test_gaps_in_dunedinpaces_background_hardly_move_it():
    dataset = first_five("blood_pace")
    scoring = dataset.cpgs["probe_id"].is_in(bundled("clock_weights").filter(clock="dunedinpace")["probe_id"].implode())
    # Gaps that lean one way would shift every rank, if the target did not lose the same probes.
    lost = (np.random.default_rng(0).random(dataset.shape[1]) < 0.3) & (dataset.betas[0] > 0.5) & ~scoring.to_numpy()
    cut = scores_of(dataset.take(cpgs=np.flatnonzero(~lost)), clocks="dunedinpace")
    assert cut["score"].to_list() == pytest.approx(
        scores_of(dataset, clocks="dunedinpace")["score"].to_list(), abs=0.01
    )


def test_clocks_that_scale_over_the_array_refuse_their_own_cpgs_alone():
    dataset = whole_arrays()
    own = (
        dataset.cpgs["probe_id"]
        .is_in(pl.concat([clock_named(name).cpgs for name in ("zhang2019", "dunedinpace")]).implode())
        .arg_true()
        .to_numpy()
    )
    scores = scores_of(dataset.take(cpgs=own), clocks="zhang2019,dunedinpace")
    assert scores["score"].to_list() == [None, None]
    assert "300,000 measured probes" in scores["note"][0]
    assert "20,000 background probes" in scores["note"][1]


def test_zhang_scales_over_the_measured_values_of_each_sample():
    dataset, clock = whole_arrays().take(np.zeros(2, int)), clock_named("zhang2019")
    columns = clock.cpgs.cast(pl.Enum(dataset.cpgs["probe_id"])).to_physical().to_numpy()
    betas = dataset.betas.copy()
    betas[0, :100_000] = betas[1, :300_000] = np.nan
    betas[:, columns] = dataset.betas[:, columns]
    values = betas[0, : dataset.cpgs["probe_id"].str.starts_with("chr").arg_max()].astype(float)
    expected = 65.79295 + (values[columns] - np.nanmean(values)) / np.nanstd(values, ddof=1) @ clock.weights
    scores = scores_of(replace(dataset, betas=betas), clocks="zhang2019", score_failed=True)
    assert scores["score"].to_list() == [pytest.approx(expected, abs=1e-3), None]


def test_the_manual_lists_every_clock_as_the_registry_has_it():
    lines = (ROOT / "docs/clock-list.md").read_text(encoding="utf-8").splitlines()
    rows = {line.split("`")[1]: line for line in reversed(lines) if line.startswith("| `")}
    for name, entry in CLOCKS.items():
        assert all(f"| {text} |" in rows[name] for text in (entry.unit, f"{entry.n_cpgs:,}", entry.error, entry.terms))


def test_the_list_needs_no_input_and_shows_terms_and_citations():
    listed = methylfill("clocks", "--list").stdout
    for clock in CLOCKS.values():
        assert all(text in listed for text in (clock.name, clock.tissue, clock.unit, clock.terms, clock.citation))
    assert "Research use only" in listed

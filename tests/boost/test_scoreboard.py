"""Accuracy and calibration on real cohorts."""

import runpy

import numpy as np
import pandas as pd
import pytest
from support import shared

import methylfill

pytestmark = pytest.mark.slow

CASES = [
    (scenario, cohort)
    for scenario in ("single", "sporadic", "block", "block3")
    for cohort in ("colon", "glioma", "liver", "blood")
]


@pytest.fixture(scope="module")
def board():
    return runpy.run_path(str(shared("bench/scoreboard.py")))


@pytest.fixture(scope="module")
def sites(board):
    return board["annotation"]()


def measure(board, case, sites, folder):
    """The error, the run's own estimate of it, and the share of hidden values inside their intervals."""
    board["write_inputs"](case, sites, folder)
    annotation = folder / "annotation.tsv"
    result = methylfill.impute(
        folder / "betas.tsv", annotation=annotation if annotation.exists() else None, offline=True
    )
    (stage,) = result.record["stages"].values()
    inside = ((result.lower <= case.truth) & (case.truth <= result.upper)).to_numpy()[case.hidden].mean()
    return case.error(result.betas), stage["check"]["rmse" if case.truth.shape[1] == 1 else "mae"], inside


@pytest.mark.parametrize(("scenario", "cohort"), [*CASES, ("wgbs", "imr90")])
def test_the_default_beats_every_peer_and_knows_its_error(board, sites, scenario, cohort, tmp_path):
    cases = (
        [board["wgbs_case"]()]
        if scenario == "wgbs"
        else board["cases"]([shared(f"data/cohorts/{cohort}.parquet")], sites)
    )
    found = [
        measure(board, case, sites, tmp_path / str(number))
        for number, case in enumerate(cases)
        if case.scenario == scenario
    ]
    error, expected, inside = np.mean(found, axis=0)
    peers = pd.read_csv(shared("bench/peers.tsv"), sep="\t", comment="#").query(
        "scenario == @scenario and cohort == @cohort"
    )
    is_target = peers.method == "target"
    assert error < peers.error[~is_target].min()
    assert error <= 1.001 * peers.error[is_target].item()
    assert expected == pytest.approx(error, rel=0.15)
    assert 0.87 <= inside <= 0.93


@pytest.mark.parametrize("model", ["knn", "svr", "rf", "dnn"])
def test_each_morel_model_is_as_good_as_its_authors(board, sites, model):
    (case,) = (c for c in board["cases"]([shared("data/cohorts/glioma.parquet")], sites) if c.scenario == "block")
    filled = methylfill.impute(case.truth.mask(case.hidden), method=f"morel-{model}", offline=True, self_check=False)
    peers = pd.read_csv(shared("bench/peers.tsv"), sep="\t", comment="#").set_index(["scenario", "cohort", "method"])
    authors = peers.error["block", "glioma", f"ultra-impute MOREL-{model.upper()}"]
    assert case.error(filled.betas) <= 1.03 * authors


def test_cpgs_that_the_reference_lacks_too_have_honest_intervals(board, sites, tmp_path):
    truth = board["load"](shared("data/cohorts/colon.parquet")).iloc[:, :1]
    hidden = ~sites.on_450k.reindex(truth.index, fill_value=False).to_numpy(bool)[:, None]
    *_, inside = measure(board, board["Case"]("single", "colon", truth, hidden), sites, tmp_path)
    assert inside >= 0.85


def test_with_675_samples_the_default_beats_the_linear_methods():
    truth = pd.read_parquet(shared("data/cohorts/cortex.parquet")).set_index("probe_id")
    hidden = np.random.default_rng(0).random(truth.shape) < 0.05
    options = {"annotation": shared("data/annotation/human_hg38.parquet"), "offline": True, "self_check": False}
    errors = {
        method: (methylfill.impute(truth.mask(hidden), method=method, **options).betas - truth).abs().where(hidden)
        for method in ("boost", "buck", "methylimp")
    }
    mae = {method: np.nanmean(table) for method, table in errors.items()}
    print(mae)
    assert mae["boost"] < min(mae["buck"], mae["methylimp"])

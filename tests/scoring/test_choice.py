"""Which clocks a sample gets, and which samples get none."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from arrays import ageing_cohort, clock_named, formula, scores_of, whole_arrays
from support import dataset_of, shared

from methylfill.core.errors import MethylfillError
from methylfill.data.bundled import bundled
from methylfill.formats.options import ReadOptions
from methylfill.scoring.tissue_calls import call_tissues
from methylfill.scoring.tissues import tissue_named
from methylfill.stages.filling import OFFLINE, load_reference
from methylfill.stages.load import load


def arrays_of(clocks, **sheet):
    """Made-up values, which show no tissue."""
    probes = pl.concat([clock_named(name).cpgs for name in clocks]).unique(maintain_order=True)
    samples = len(next(iter(sheet.values()), [0]))
    return dataset_of([np.round(formula(probes)) * 0.8 + 0.1] * samples, sheet, probe_id=probes)


@pytest.mark.parametrize(
    ("text", "tissue"),
    [
        ("Whole Blood", "blood"),
        ("PBMCs", "blood"),
        ("umbilical cord_blood", "cord-blood"),
        ("DLPFC", "cortex"),
        ("adrenal cortex", "other"),
        ("liver tumour", "other"),
        ("spinal cord", None),
    ],
)
def test_a_sheets_words_name_a_tissue(text, tissue):
    assert tissue_named(text) == tissue


@pytest.mark.parametrize(
    ("cohort", "tissue"),
    [("blood", "blood"), ("blood_epic", "blood"), ("blood_wide", "blood")]
    + [(name, "other") for name in ("colon", "glioma", "liver_epic", "placenta")],
)
@pytest.mark.slow
def test_real_arrays_show_whether_they_are_blood(cohort, tissue):
    calls = call_tissues(load([shared(f"data/cohorts/{cohort}.parquet")], ReadOptions(), OFFLINE))
    assert set(calls.tissues) == {tissue}


@pytest.mark.slow
def test_the_atlas_names_a_liver_but_no_tissue_that_it_lacks():
    for cohort, tissue in (("liver_epic", "liver"), ("placenta", "other")):
        dataset = load([shared(f"data/cohorts/{cohort}.parquet")], ReadOptions(), OFFLINE)
        assert set(call_tissues(dataset, load_reference("atlas")).tissues) == {tissue}


def test_each_sample_gets_the_clocks_of_its_tissue():
    dataset = arrays_of(["horvath2013", "hannum", "mayne"], tissue=["buffy coat", "Placenta", "colon", None])
    scores = scores_of(dataset).drop_nulls("score")
    found = dict(scores.group_by("sample_id").agg("clock").rows())
    assert found == {
        "s0": ["horvath2013", "hannum"],
        "s1": ["horvath2013", "mayne"],
        "s2": ["horvath2013"],
        "s3": ["horvath2013", "hannum", "mayne"],
    }
    assert scores.filter(clock="hannum")["note"].to_list() == [None, "only for blood"]
    assert scores_of(dataset, tissue="placenta").filter(clock="mayne").height == 4
    assert scores_of(dataset, clocks="mayne")["score"].count() == 4


def test_a_clock_for_some_ages_goes_to_those():
    scores = scores_of(arrays_of(["wu", "encen40"], age=[5, 70]), tissue="blood").drop_nulls("score")
    assert scores.select("sample_id", "clock").rows() == [("s0", "wu"), ("s1", "encen40")]


def test_a_life_history_is_never_guessed():
    dataset = arrays_of(["mammal2"], species=["Homo sapiens", "mouse", None, "Nessiteras rhombopteryx"])
    scores = scores_of(dataset, clocks="mammal2")
    human, mouse = scores["score"][:2]
    assert (human + 0.76712) / (122.5 + 0.76712) == pytest.approx((mouse + 0.05205) / (4 + 0.05205), abs=1e-4)
    assert scores["note"][2:].str.contains("needs a --species").all()
    with pytest.raises(MethylfillError, match="--species is 'humna'"):
        scores_of(dataset, species="humna")


def test_mouse_sites_are_found_on_either_build_and_strand():
    expected = scores_of(whole_arrays(), clocks="mouse-wang")["score"][0]
    old, new = (
        bundled("clock_weights").filter(clock=name)["probe_id"][1:] for name in ("mouse-wang", "mouse-wang@mm39")
    )
    # Every other site is written under the base before it, as when the clock names a CpG's G.
    sites = [f"{name.split(':')[0]}:{int(name.split(':')[1]) - number % 2}" for number, name in enumerate(new)]
    dataset = dataset_of([formula(old).clip(0.001, 0.999).round(4)], probe_id=sites)
    scores = scores_of(dataset.with_record(genome="mm39"))
    assert scores.select("clock", "score").rows() == [("mouse-wang", pytest.approx(expected, abs=1e-3))]
    assert "--genome mm10 or mm39" in scores_of(dataset, clocks="mouse-wang")["note"][0]


def test_failed_and_flat_arrays_get_no_score_and_come_last():
    cohort = ageing_cohort()
    betas = cohort.betas.copy()
    betas[0, ::5], betas[1] = np.nan, np.random.default_rng(0).normal(0.5, 0.08, betas.shape[1])
    scores = scores_of(replace(cohort, betas=betas), clocks="hannum")
    assert scores["score"].is_null().to_list() == [False] * 10 + [True] * 2
    assert scores["note"][-2:].to_list() == ["no score: the array failed QC", "no score: the array is flat"]
    assert scores["published_error"][0] == "error 4.9 years in the validation cohort"
    assert scores_of(replace(cohort, betas=betas), clocks="hannum", score_failed=True)["score"].count() == 12


def test_weights_that_are_not_at_hand_stop_only_a_clock_that_was_named():
    dataset = arrays_of(["damage"])
    with pytest.raises(MethylfillError, match=r"weights of grimage are not at hand.*annotation fetch"):
        scores_of(dataset, clocks="grimage")
    assert scores_of(dataset, clocks="all").filter(clock="grimage")["note"][0].endswith("are not downloaded")

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from support import dataset_of, shared

from methylfill.data.bundled import bundled
from methylfill.filling.options import FillOptions
from methylfill.quality.check import check_quality
from methylfill.quality.findings import findings
from methylfill.scoring.options import ClockOptions
from methylfill.stages.scoring import score_dataset

FAULTS = {
    "uniform": lambda betas, random: random.random(len(betas)),
    "near one half": lambda betas, random: random.normal(0.5, 0.03, len(betas)),
    "constant": lambda betas, random: np.full(len(betas), 0.9),
    "shuffled": lambda betas, random: random.permutation(betas),
    "inverted": lambda betas, random: 1 - betas,
}


def on_probes(probes, betas):
    return replace(dataset_of(betas), cpgs=probes.to_frame("probe_id"))


@pytest.fixture(scope="module")
def blood():
    return bundled("blood").filter(pl.col("probe_id").is_in(bundled("age_loadings")["probe_id"].implode()))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lone_array_of_noise_gets_no_score(blood, fault):
    dataset = on_probes(blood["probe_id"], FAULTS[fault](blood["beta"].to_numpy(), np.random.default_rng(0))[None])
    scores = score_dataset(dataset, ClockOptions(clocks="hannum"), FillOptions()).table
    assert scores.select("score", "note").rows() == [(None, "no score: the array failed QC")]


def test_only_the_shuffled_array_is_named(blood):
    betas = np.tile(blood["beta"].to_numpy(), (3, 1))
    np.random.default_rng(0).shuffle(betas[1])
    [(code, message, _)] = findings(check_quality(on_probes(blood["probe_id"], betas)))
    assert code == "noise-samples"
    assert ": s1." in message


def test_uniform_noise_shows_without_human_probes():
    random = np.random.default_rng(0)
    betas = np.stack([random.random(20_000), random.beta(0.6, 0.6, 20_000)])
    assert check_quality(dataset_of(betas)).samples["failed"].to_list() == [True, False]


def test_cpgs_picked_for_differing_from_blood_are_no_noise():
    picked = bundled("blood")[::50]
    assert not check_quality(on_probes(picked["probe_id"], 1 - picked["beta"].to_numpy()[None])).noise.any()


@pytest.mark.parametrize("cohort", ["blood_epic", "cord_27k", "cortex", "glioma", "liver", "nanopore", "placenta"])
def test_real_samples_are_no_noise(cohort):
    table = pl.read_parquet(shared(f"data/cohorts/{cohort}.parquet"))
    assert not check_quality(on_probes(table["probe_id"], table.drop("probe_id").to_numpy().T)).noise.any()

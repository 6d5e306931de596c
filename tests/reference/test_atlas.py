"""The atlas: its profiles, its downloads, and what boost makes of it."""

import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from cohorts import write_matrix
from support import dataset_of, methylfill

from methylfill.annotation.context import context_table
from methylfill.core.context import CONTEXT
from methylfill.core.mixture import complete_profiles, fit_completion, tissue_shares
from methylfill.core.resource import Resource
from methylfill.data.bundled import bundled
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.reference import atlas
from methylfill.reference.atlas import BLOOD, Atlas, Tissue, tabulate_profile
from methylfill.stages.filling import fill_gaps, load_reference

PROBES = bundled("blood")["probe_id"][::200]
BLOODS, LIVERS = (bundled(name)["beta"].to_numpy()[::200] for name in ("blood", "adult_liver"))
HIDDEN = np.arange(len(PROBES)) % 10 == 0


def mixed_sample():
    truth = 0.3 * BLOODS + 0.7 * LIVERS + np.random.default_rng(0).normal(0, 0.005, len(PROBES))
    return dataset_of(np.where(HIDDEN, np.nan, truth.clip(0, 1))[None], probe_id=PROBES), truth


def error(result, truth):
    return np.abs(result.betas[0] - truth)[HIDDEN].mean()


def test_shares_are_those_of_the_mixture_and_a_stranger_fits_badly():
    random = np.random.default_rng(0)
    profiles = random.random((4, 2000), np.float32)
    shares = np.array([[0.2, 0, 0.8, 0], [0.25, 0.25, 0.25, 0.25]], np.float32)
    values = np.vstack([shares @ profiles, random.random(2000, np.float32), np.full(2000, np.nan, np.float32)])
    values[:, ::7] = np.nan
    found, rmse = tissue_shares(values, profiles)
    np.testing.assert_allclose(found[:2], shares, atol=1e-3)
    assert rmse[:2].max() < 0.001 < 0.2 < rmse[2]
    assert np.isnan(found[3]).all()


def test_a_profile_is_completed_from_the_others():
    first, second = np.random.default_rng(0).random((2, 1000), np.float32)
    whole = np.stack([0.1 + 0.2 * first + 0.6 * second, first, second])
    profiles = whole.copy()
    profiles[0, :300], profiles[:, -1] = np.nan, np.nan
    completed = complete_profiles(profiles, fit_completion(profiles))
    np.testing.assert_allclose(completed[:, :-1], whole[:, :-1], atol=0.002)
    assert np.isnan(completed[:, -1]).all()


def test_the_default_finds_the_mixture_and_blood_keeps_its_meaning():
    dataset, truth = mixed_sample()
    default, blood = (fill_gaps(dataset, options) for options in (FillOptions(), FillOptions(reference="blood")))
    stage = default.record["stages"]["unshared"]
    assert stage["reference"]["tissues"] == stage["mixture"]["profiles"] == ["blood", "adult liver", "fetal liver"]
    assert "cortex" in stage["reference"]["absent_tissues"]
    np.testing.assert_allclose(stage["mixture"]["samples"]["s0"], [0.3, 0.7, 0], atol=0.02)
    assert error(default, truth) < 0.007 < 0.02 < error(blood, truth)
    assert blood.record["stages"]["unshared"]["reference"]["tissues"] == ["blood"]


@pytest.mark.parametrize("donors", [1, 6])
def test_a_cpg_that_a_panel_lacks_still_has_a_reference(donors, tmp_path):
    dataset, truth = mixed_sample()
    others = (truth + np.random.default_rng(1).normal(0, 0.02, (donors, len(truth)))).clip(0, 1)
    panel = write_matrix(others[:, ~HIDDEN], PROBES.filter(~HIDDEN), tmp_path / "panel.tsv")
    assert error(fill_gaps(dataset, FillOptions(reference=panel)), truth) < 0.012


def test_a_new_tissue_is_one_entry_and_may_have_any_probes():
    vector = pd.Series([0.25, 0.75], ["cg99999999", "cg00000029"]).to_xarray()
    skin = Tissue("skin", Resource("https://example.org/skin.rds", "0" * 64, tabulate_profile))
    for part, expected in ((vector, [0.75, 0.25]), (vector[1:], [0.75, np.nan])):
        reference = Atlas("atlas", [BLOOD, skin], lambda resource, part=part: resource.tabulate(part), lambda _: None)
        panel = reference.panel_for(dataset_of([[0.5, 0.5]], probe_id=["cg00000029", "cg99999999"]))
        np.testing.assert_array_equal(panel.profiles[1], expected)


def test_data_without_human_probes_download_nothing():
    reference = replace(load_reference("atlas"), download=pytest.fail, context_of=pytest.fail)
    assert reference.panel_for(dataset_of([[0.5]], probe_id=["chr1:5"])) is None


def test_context_files_are_decoded(tmp_path):
    runs = bytes([1, 1, 2, 0, 2, 1, 0, 0, 1, 0])
    (tmp_path / "bases.cm").write_bytes(gzip.compress(bytes(17) + b"WCGW\0SCGS\0NA\0\0" + runs))
    (tmp_path / "ordering.tsv").write_text(
        "Probe_ID\tM\ncg00000001_TC21\t1\ncg00000001_TC22\t1\ncg00000002_BC11\t1\ncg00000003_TC21\t1\n"
    )
    table = context_table(tmp_path / "ordering.tsv", {"flanking_bases": tmp_path / "bases.cm"})
    assert table.rows() == [("cg00000001", 2), ("cg00000002", -1), ("cg00000003", 0)]


def test_chromatin_state_is_learnt_for_cpgs_in_no_profile(monkeypatch):
    monkeypatch.setattr(atlas, "FEWEST_FOR_CONTEXT", 100)
    random = np.random.default_rng(0)
    ids = pl.Series("probe_id", np.where(HIDDEN, [f"cg9{number:07}" for number in range(len(PROBES))], PROBES))
    state = random.integers(2, size=len(ids), dtype=np.int8)
    truth = 0.2 + 0.6 * state + random.normal(0, 0.01, len(ids))
    table = pl.DataFrame({"probe_id": ids} | dict.fromkeys(CONTEXT, state))
    dataset = dataset_of(np.where(HIDDEN, np.nan, truth)[None], probe_id=ids)
    result = fill(dataset, FillOptions(), reference=Atlas("atlas", [BLOOD], lambda _: None, lambda _: table))
    assert error(result, truth) < 0.03
    assert result.record["stages"]["unshared"]["reference"]["genomic_context"]


@pytest.mark.slow
def test_the_report_shows_the_mixture_and_the_summary_what_was_absent(tmp_path):
    dataset, _ = mixed_sample()
    write_matrix(dataset.betas, PROBES, tmp_path / "betas.tsv")
    done = methylfill("run", "betas.tsv", "--outdir", "out", "--offline", "--clocks", "none", cwd=tmp_path)
    assert "The atlas lacked cortex" in done.stdout + done.stderr
    page = (tmp_path / "out/report.html").read_text()
    assert "<th>adult liver</th>" in page
    assert "<td>0.70</td>" in page

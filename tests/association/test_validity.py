"""Studies with a known answer, in which most samples lack half of the CpGs."""

import contextlib

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from methylfill.association.table import Note, doubts
from methylfill.core.errors import MethylfillError
from methylfill.core.parallel import limit_threads

SAMPLES, CPGS, DRAWS = 120, 1200, 8
BLOCK = np.arange(CPGS) >= CPGS // 2


def study(cohort, seed, case):
    """An exposure that is commoner among the 30 donors moves a tenth of the CpGs. Platforms have their own bias."""
    random, donor = np.random.default_rng(seed), np.arange(SAMPLES) < 30
    exposed = (random.random(SAMPLES) < np.where(donor, 0.65, 0.35)).astype(int)
    effect = (random.random(CPGS) < 0.1) * random.choice([-0.02, 0.02], CPGS)
    platform = np.where(donor, 0, 1 + (case == "three platforms") * (np.arange(SAMPLES) % 2))
    betas = cohort(random, SAMPLES, CPGS) + random.normal(0, 0.02, (3, CPGS))[platform]
    betas += np.outer(exposed * (donor if case == "differing" else 1), effect)
    confounder = exposed + random.normal(size=SAMPLES)
    betas += np.outer(confounder, random.normal(0, 0.01, CPGS))
    if case == "noisy donors":
        betas[donor] += random.normal(0, 0.02, (30, CPGS))
    lacking = np.where(BLOCK, 1 + (case == "three platforms") * (np.arange(CPGS) % 3), 0)  # A bit for each platform.
    betas[(platform[:, None] & lacking) > 0] = np.nan
    if case == "sporadic too":
        betas[random.random(betas.shape) < 0.15] = np.nan
    return betas, {"exposed": exposed, "dose": confounder, "platform": platform.astype(str)}, effect


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "most_error"),
    [("plain", 0.75), ("three platforms", 0.85), ("sporadic too", 0.8), ("noisy donors", 0.95), ("differing", 1.001)],
)
def test_effects_are_unbiased_their_errors_honest_and_smaller_than_from_measured_values(
    associated, cohort, case, most_error
):
    tables = []
    for seed in range(DRAWS):
        betas, sheet, effect = study(cohort, seed, case)
        tables.append(
            associated(betas, sheet, trait="exposed", covariates="dose").with_columns(true=effect).filter(BLOCK)
        )
    found = pl.concat(tables)
    real, null = found.filter(pl.col("true") != 0), found.filter(true=0)
    assert 0.025 < (null["p"] < 0.05).mean() < 0.07
    assert (real["effect"] / real["true"]).mean() == pytest.approx(1, abs=0.06)
    hits = stats.false_discovery_control(found["p"]) <= 0.05
    assert (found["true"].filter(hits) == 0).sum() <= 0.09 * hits.sum() + 2
    assert null["effect"].std() < most_error * null["effect_measured"].std()
    warned = [any(notice["code"] == "trait-differs-by-platform" for notice in doubts(table)) for table in tables]
    assert sum(warned) == DRAWS if case == "differing" else sum(warned) <= 1


def test_threads_and_the_order_of_the_samples_change_nothing(associated, cohort, monkeypatch):
    betas, sheet, _ = study(cohort, 0, "sporadic too")
    expected = associated(betas, sheet, trait="exposed")
    monkeypatch.setattr("methylfill.core.grid.BLOCK_CELLS", 30_000)
    with limit_threads(2):
        found = associated(betas[::-1], {name: values[::-1] for name, values in sheet.items()}, trait="exposed")
    np.testing.assert_allclose(found["effect"], expected["effect"], atol=1e-6)
    np.testing.assert_allclose(found["se"], expected["se"], rtol=1e-4)


def test_a_cpg_that_cannot_be_tested_has_a_reason_and_no_p_value(associated):
    betas, nan = np.random.default_rng(0).random((6, 7)), np.nan
    betas[:, 1], betas[3:, 2], betas[[1, 2, 4, 5], 3], betas[:, 4], betas[0, 5] = nan, nan, nan, 0.3, nan
    names = {"probe_id": ["rs123", *(f"cg{number}" for number in range(6))]}
    found = associated(betas, {"case": [0, 0, 0, 1, 1, 1], "platform": ["a"] * 6}, names, trait="case")
    reasons = [Note.NOT_METHYLATION, Note.NOT_MEASURED, Note.NO_CONTRAST, Note.TOO_FEW, Note.CONSTANT, Note.NO_FACTORS]
    assert found["note"].to_list() == [*(note.text for note in reasons), None]
    for name in ("effect", "se", "p", "q", "p_measured"):
        assert found[name].is_null().to_list() == [True] * 5 + [False] * 2
    assert found["effect"][6] == pytest.approx(betas[3:, 6].mean() - betas[:3, 6].mean())


def test_a_level_that_a_platform_lacks_costs_only_its_own_comparison(associated, cohort):
    betas = cohort(np.random.default_rng(0), 30, 400)
    betas[12:, 200:] = np.nan
    sheet = {"stage": ["a", "b"] * 6 + ["a", "b", "c"] * 6, "platform": ["x"] * 12 + ["y"] * 18}
    found = associated(betas, sheet, trait="stage")
    assert found["comparison"].to_list() == ["b against a"] * 400 + ["c against a"] * 400
    assert found["p"].is_null().to_list() == [False] * 600 + [True] * 200
    assert found["n_used"].to_list() == [30] * 600 + [0] * 200


@settings(max_examples=30)
@given(st.integers(0, 2**32), st.integers(3, 12), st.sampled_from([1, 3, 150]), st.sampled_from([0, 0.3, 0.8]))
def test_in_any_small_study_a_cpg_has_a_test_or_a_reason(associated, seed, samples, cpgs, lost):
    random = np.random.default_rng(seed)
    betas = random.random((samples, cpgs)).round(random.choice([0, 5]))
    betas[random.random(betas.shape) < lost] = np.nan
    sheet = {"stage": random.choice(list("abc"), samples), "platform": random.choice(list("xxy"), samples)}
    with contextlib.suppress(MethylfillError):
        found = associated(betas, sheet, trait="stage", scale="m")
        assert found["p"].is_null().equals(found["note"].str.starts_with("no test").fill_null(False))
        assert found.drop_nulls("p").select(((pl.col("p") > 0) & (pl.col("p") <= 1) & (pl.col("se") > 0)).all()).item()

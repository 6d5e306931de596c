import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import dataset_of, shared

from methylfill.annotation.options import GenomeOptions
from methylfill.core import grid
from methylfill.core.phrases import listing, percent
from methylfill.core.values import histogram
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.quality import tables as qc_tables
from methylfill.quality.check import check_quality
from methylfill.quality.findings import findings
from methylfill.stages.commands import qc
from methylfill.stages.load import load

NA = np.nan

TABLES = {output.file.removeprefix("qc/"): getattr(qc_tables, output.name) for output in qc.TABLES}


def bimodal(samples, cpgs=2000, lost=0.01):
    random = np.random.default_rng(0)
    betas = np.where(random.random(cpgs) < 0.5, 0.08, 0.9) + random.normal(0, 0.01, (samples, cpgs))
    return np.where(random.random(betas.shape) < lost, NA, betas)


def found_in(dataset):
    return {code: (level, message) for code, message, level in findings(check_quality(dataset))}


def test_every_table_of_a_matrix_small_enough_to_count_by_eye():
    betas = [
        [0.1, NA, 0.3, NA, NA, 0.5],
        [0.1, 0.2, 1.02, NA, NA, NA],
        [-0.01, 0.2, NA, 0.4, NA, 0.5],
    ]
    ids = ["cg1", "cg2", "cg3", "cg4", "cg5", "rs6"]
    quality = check_quality(dataset_of(betas, {"platform": ["a", "a", "b"]}, probe_id=ids))
    tables = {name: table(quality) for name, table in TABLES.items()}
    assert dict(tables["gaps.tsv"].rows()) == {
        **{"measured": 10, "sporadic": 1, "block": 3, "unshared": 3},
        **{"female_chry": 0, "not_methylation": 1, "no_evidence": 0, "unknown_sex_chry": 0},
    }
    assert tables["cpg_qc.tsv.gz"].drop("probe_id").rows() == [
        (0, 2, "complete"),
        (1, 2, "sporadic"),
        (1, 1, "block"),
        (2, 1, "block"),
        (3, 0, "unshared"),
        (1, 0, "not_methylation"),
    ]
    samples = tables["sample_qc.tsv"]
    assert samples.select("measured", "sporadic", "block", "unshared", "below_zero", "above_one").rows() == [
        (3, 1, 1, 1, 0, 0),
        (3, 0, 1, 1, 0, 1),
        (4, 0, 1, 1, 1, 0),
    ]
    assert samples["dropout"].to_list() == pytest.approx([1 / 3, 0, 0], abs=1e-6)
    assert tables["groups.tsv"].select("platform", "samples", "cpgs").rows() == [("a", 2, 3), ("b", 1, 3)]
    assert tables["overlap.tsv"].rows() == [("a", "a", 3), ("a", "b", 2), ("b", "a", 2), ("b", "b", 3)]
    assert tables["densities.tsv"].drop("sample_id").mean_horizontal().to_list() == pytest.approx([1, 1, 1], abs=1e-3)
    assert "1 below 0 and 1 above 1" in tables["warnings.tsv"].filter(code="out-of-range")["message"].item()


def test_tables_are_the_same_after_filling_and_when_streamed(monkeypatch):
    betas = bimodal(12, 700, lost=0.05)
    betas[:5, 500:650] = betas[:, 650:] = NA
    dataset = dataset_of(betas, {"group": ["a", "b"] * 6})
    before = check_quality(dataset)
    assert before.gaps.groups.tolist() == [0] * 5 + [1] * 7
    monkeypatch.setattr(grid, "MEMORY_CELLS", 1000)
    monkeypatch.setattr(grid, "BLOCK_CELLS", 1500)
    after = check_quality(fill(dataset, FillOptions(method="constant")))
    for table in TABLES.values():
        assert_frame_equal(table(before), table(after))


def test_a_failed_sample_is_told_from_a_design_mask():
    betas = bimodal(10)
    betas[:, :280] = NA
    assert list(found := found_in(dataset_of(betas))) == ["design-mask"]
    assert found["design-mask"][0] == "info"
    assert "280 of 2,000 listed CpGs (14.0%)" in found["design-mask"][1]
    betas[3, 280::5] = NA
    assert check_quality(dataset_of(betas)).samples["failed"].arg_true().to_list() == [3]
    assert "s3 (2" in found_in(dataset_of(betas))["failed-samples"][1]


def test_rows_that_a_file_never_listed_are_no_mask():
    betas = bimodal(4)
    betas[:, 1000:] = NA
    entry = {"platform": "450k", "samples": ["s0", "s1", "s2", "s3"], "probes": 1000}
    assert found_in(dataset_of(betas).with_record(platforms=[entry])) == {}


@pytest.mark.parametrize(("lost", "level"), [(0.14, "info"), (0.5, "warning")])
def test_a_lone_sample_is_doubted_only_beyond_a_mask(lost, level):
    assert found_in(dataset_of(bimodal(1, lost=lost)))["design-mask"][0] == level


def test_uneven_coverage_is_no_failure_but_an_empty_sample_is():
    betas = bimodal(21, lost=np.linspace(0.2, 0.6, 21)[:, None])
    assert not check_quality(dataset_of(betas)).samples["failed"].any()
    betas[20] = NA
    assert check_quality(dataset_of(betas)).samples["failed"].arg_true().to_list() == [20]


def test_a_sample_without_two_peaks_is_flagged():
    betas = bimodal(6)
    betas[2] = np.random.default_rng(0).normal(0.5, 0.12, 2000)
    assert list(found := found_in(dataset_of(betas))) == ["flat-samples"]
    assert ": s2." in found["flat-samples"][1]


def test_confounding_with_platform():
    betas = bimodal(24)
    betas[:12, 1500:] = NA
    sheet = {
        "disease": ["case"] * 12 + ["control"] * 12,
        "site": ["x"] * 10 + ["y"] * 13 + ["x"],
        "age": np.arange(24.0),
        "balanced": ["a", "b"] * 12,
        "donor": [f"d{number}" for number in range(24)],
    }
    found = {code: message for code, (_, message) in found_in(dataset_of(betas, sheet)).items() if "confound" in code}
    assert set(found) == {"confounded:disease", "confounded:site", "confounded:age"}
    assert "'disease' is confounded with platform" in found["confounded:disease"]
    assert "'site' is partly confounded" in found["confounded:site"]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_perfect_match_with_platform_is_named_in_a_tiny_study(size):
    sheet = {"platform": ["a"] + ["b"] * (size - 1), "group": ["case"] + ["control"] * (size - 1)}
    assert "confounded:group" in found_in(dataset_of(bimodal(size), sheet))


def test_missingness_that_follows_a_group_is_named():
    betas = bimodal(20, lost=np.tile([0.01, 0.04], 10)[:, None])
    found = found_in(dataset_of(betas, {"group": ["a", "b"] * 10, "half": ["x"] * 10 + ["y"] * 10}))
    assert list(found) == ["uneven-missingness:group"]
    slight = bimodal(20, lost=np.tile([0, 0.003], 10)[:, None])
    assert found_in(dataset_of(slight, {"group": ["a", "b"] * 10})) == {}


@pytest.mark.parametrize("cohort", ["colon", "glioma", "liver", "blood", "cortex"])
def test_real_cohorts_raise_no_warning(cohort):
    dataset = load([shared(f"data/cohorts/{cohort}.parquet")], ReadOptions(), GenomeOptions(offline=True))
    assert TABLES["warnings.tsv"](check_quality(dataset)).filter(pl.col("level") == "warning").rows() == []


def test_rounded_values_fill_the_bins_evenly():
    assert histogram((np.arange(100) / 100).astype(np.float32)).tolist() == [2] * 50


def test_phrases():
    assert [percent(share) for share in (0, 1e-6, 0.14, 0.99999, 1)] == ["0%", "<0.1%", "14.0%", ">99.9%", "100%"]
    assert [listing(names, 3) for names in ("a", "ab", "abc", "abcd")] == [
        "a",
        "a and b",
        "a, b and c",
        "a, b and 2 more",
    ]

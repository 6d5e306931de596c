from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from support import dataset_of, shared

from methylfill.core import grid
from methylfill.core.dataset import Source
from methylfill.core.sex import FEMALE, MALE, UNKNOWN, infer_sex, sample_sex
from methylfill.core.sites import Sites
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.quality.check import check_quality
from methylfill.quality.findings import findings

CHROMS = ["chr1"] * 1000 + ["chrX"] * 400 + ["chrY"] * 60


def profile(x_copies, y, seed=0):
    random = np.random.default_rng(seed)
    betas = np.where(random.random(len(CHROMS)) < 0.4, 0.06, 0.88) + random.normal(0, 0.03, len(CHROMS))
    if x_copies == 2:
        betas[1000:1400] += 0.35 * ((betas[1000:1400] < 0.3) & (random.random(400) < 0.85))
    if y != "present":
        betas[1400:] = np.nan if y == "empty" else random.normal(0.4, 0.12, 60)
    return betas.clip(0, 1)


def cohort(*profiles, samples=None):
    return dataset_of(profiles, samples, chrom=CHROMS, pos=range(1, len(CHROMS) + 1))


def inferred(dataset):
    return infer_sex(dataset, Sites.of(dataset.cpgs)).tolist()


@pytest.mark.parametrize(
    ("x_copies", "y", "expected"),
    [
        (2, "empty", FEMALE),
        (2, "noise", FEMALE),
        (1, "present", MALE),
        (2, "present", UNKNOWN),  # XXY
        (1, "empty", UNKNOWN),  # A tumour that lost its inactive X, or its Y.
        (1, "noise", UNKNOWN),
    ],
)
def test_only_a_clear_karyotype_is_called(x_copies, y, expected):
    assert inferred(cohort(*(profile(x_copies, y, seed) for seed in range(20)))) == [expected] * 20


def test_too_little_data_gives_no_call():
    sparse, flat = profile(2, "empty"), np.random.default_rng(0).normal(0.45, 0.1, len(CHROMS))
    sparse[1060:] = np.nan
    assert inferred(cohort(sparse, flat, np.full(len(CHROMS), np.nan))) == [UNKNOWN] * 3
    assert inferred(dataset_of([profile(2, "empty")])) == [UNKNOWN]


def test_the_sheet_has_the_last_word_and_a_contradiction_is_named():
    dataset = cohort(*[profile(2, "empty")] * 3, samples={"sex": ["M", None, "F"]})
    assert sample_sex(dataset, Sites.of(dataset.cpgs)).tolist() == [MALE, FEMALE, FEMALE]
    (message,) = [message for code, message, _ in findings(check_quality(dataset)) if code == "sex-mismatch"]
    assert "1 sample: s0 (sheet M, data F)" in message


def test_filling_and_streaming_change_no_call(monkeypatch):
    patchy = profile(2, "empty")
    patchy[1000:1350] = np.nan
    dataset = cohort(profile(1, "present"), profile(2, "empty", 1), patchy, profile(1, "empty"))
    expected = [MALE, FEMALE, UNKNOWN, UNKNOWN]
    assert inferred(dataset) == expected
    monkeypatch.setattr(grid, "MEMORY_CELLS", 1000)
    monkeypatch.setattr(grid, "BLOCK_CELLS", 1500)
    filled = fill(dataset, FillOptions(method="constant"))
    assert np.isnan(filled.betas[1, 1400:]).all()
    assert inferred(filled) == expected


@pytest.mark.parametrize("method", ["boost", "osmi", "mean", "buck", "morel-knn"])
def test_chry_is_filled_only_in_males_and_only_from_males(method):
    patchy = profile(1, "present", 4)
    patchy[1410:1420] = np.nan
    males = [profile(1, "present", 4), patchy]
    dataset = cohort(*males, profile(2, "empty"), profile(1, "empty"), profile(1, "noise"))
    filled = fill(dataset, FillOptions(method=method, self_check=False))
    assert (filled.source[1, 1410:1420] == Source.SPORADIC).all()
    assert (filled.source[2, 1400:] == Source.FEMALE_CHRY).all()
    assert (filled.source[3, 1400:] == Source.UNKNOWN_SEX_CHRY).all()
    assert np.isnan(filled.betas[2:4, 1400:]).all()
    np.testing.assert_array_equal(filled.betas[4], dataset.betas[4])
    if method == "mean":
        np.testing.assert_allclose(filled.betas[1, 1410:1420], males[0][1410:1420], atol=1e-6)


def real_cohort(name, column):
    """A cohort with its chromosomes, and the sex that its sheet states."""
    table = pl.read_parquet(shared(f"data/cohorts/{name}.parquet"))
    sheet = pl.read_csv(shared(f"data/cohorts/{name}.samples.csv"))
    places = pl.read_parquet(shared("data/annotation/human_hg38.parquet"), columns=["probe_id", "chrom"])
    cpgs = table.select("probe_id").join(places, "probe_id", "left", maintain_order="left")
    dataset = replace(dataset_of(table.select(sheet["sample_id"].to_list()).to_numpy().T), cpgs=cpgs)
    return dataset, np.where(sheet[column].str.starts_with("F"), FEMALE, MALE)


def test_every_placenta_is_called_as_its_sheet_says_even_alone():
    dataset, stated = real_cohort("placenta", "sex")
    assert inferred(dataset) == stated.tolist()
    assert [inferred(dataset.take(np.array([sample])))[0] for sample in range(24)] == stated.tolist()


def test_a_few_chrx_probes_count_only_where_they_split_the_cohort():
    dataset, stated = real_cohort("blood_sex", "gender")
    calls = np.array(inferred(dataset))
    assert (calls == stated).mean() > 0.99
    assert ((calls == stated) | (calls == UNKNOWN)).all()
    for sex in (FEMALE, MALE):
        assert not any(inferred(dataset.take(np.flatnonzero(stated == sex))))


def test_real_profiles():
    places = pl.read_parquet(shared("data/annotation/human_hg38.parquet"), columns=["probe_id", "chrom"])

    def call(table, places=places):
        cpgs = table.select(probe_id=pl.first()).join(places, "probe_id", "left", maintain_order="left")
        return inferred(replace(dataset_of([table.to_series(1).to_numpy()]), cpgs=cpgs))

    assert call(pl.read_csv(shared("data/native/horvath_single_sample_27k.csv"), null_values="NA")) == [MALE]
    assert call(pl.read_parquet(shared("data/cohorts/blood_mean_450k.parquet")).select("probe_id", "beta")) == [UNKNOWN]

    ids, coordinates = (
        pl.read_csv(shared(f"data/annotation/zhou/MM285/MM285.{part}.tsv.gz"), separator="\t", columns=[0]).to_series()
        for part in ("ordering", "mm10.coord")
    )
    mouse = pl.read_csv(shared("data/native/mm285_sesame_betas.csv"), null_values="NA")
    assert call(mouse, pl.DataFrame({"probe_id": ids, "chrom": coordinates})) == [FEMALE]

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from support import ROOT, dataset_of, shared

import methylfill
from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.formats.h5ad.storage import read_h5ad
from methylfill.quality.r2 import with_r2

EXAMPLE = ROOT / "assets" / "example"


def true_r2(filled, truth):
    filled, truth = filled - filled.mean(axis=0), truth - truth.mean(axis=0)
    return (filled * truth).sum(axis=0) ** 2 / ((filled**2).sum(axis=0) * (truth**2).sum(axis=0))


def test_r2_is_the_share_of_the_variance_that_calibrated_estimates_know():
    known = np.array([0.1, 0.5, 0.9, 0.5, 0.5])
    betas = 0.5 + 0.05 * np.sqrt(known) * np.random.default_rng(0).normal(size=(4000, 5))
    source = np.zeros(betas.shape, np.uint8)
    source[1000:, :4] = Source.BLOCK
    error = (source > 0) * 0.05 * np.sqrt(1 - known) * [1, 1, 1, 0, 1]
    r2 = with_r2(replace(dataset_of(betas), source=source, error=error.astype(np.float32))).cpgs["r2"]
    np.testing.assert_allclose(r2[:3], known[:3], atol=0.02)
    assert r2[3:].to_list() == [None, 1]  # Filled with no error bars, and measured in every sample.


@pytest.mark.slow
@pytest.mark.parametrize(("name", "samples"), [("colon", 42), ("liver", 30), ("blood", 36), ("cortex", 60)])
def test_in_real_cohorts_the_true_r2_of_each_band_is_near_it(name, samples):
    table = pl.read_parquet(shared(f"data/cohorts/{name}.parquet")).drop_nans().drop_nulls().head(3000)
    if name == "blood":
        table = table.select(
            "probe_id", *pl.read_csv(shared("data/cohorts/blood.samples.csv")).filter(rep=1)["sample_id"]
        )
    truth = table.drop("probe_id").to_numpy().T[:samples]
    random = np.random.default_rng(3)
    lacking, block = random.permutation(samples) < samples // 2, random.random(truth.shape[1]) < 0.3
    given = dataset_of(np.where(np.outer(lacking, block), np.nan, truth), {"platform": lacking.astype(str)})
    filled = with_r2(fill(given, FillOptions(reference="none")))
    r2, true = filled.cpgs["r2"].to_numpy()[block], true_r2(filled.betas[lacking][:, block], truth[lacking][:, block])
    bands = np.minimum(r2 // 0.2, 4)
    common = [band for band in range(5) if (bands == band).sum() >= 15]
    assert len(common) >= 3
    for band in common:
        assert true[bands == band].mean() == pytest.approx(0.2 * band + 0.1, abs=0.2)
        assert true[bands == band].mean() == pytest.approx(r2[bands == band].mean(), abs=0.13)


@pytest.mark.slow
def test_the_filter_empties_only_filled_cells_and_every_output_has_r2(tmp_path):
    inputs = {"samples": EXAMPLE / "samples.tsv", "annotation": EXAMPLE / "annotation.tsv", "offline": True}
    methylfill.run(EXAMPLE / "betas.tsv", **inputs, min_r2=0.3, clocks="hannum", outdir=tmp_path)
    result = read_h5ad(tmp_path / "betas.h5ad")
    low, sources = (result.cpgs["r2"] < 0.3).fill_null(False).to_numpy(), result.sources()
    given = pl.read_csv(EXAMPLE / "betas.tsv", separator="\t", null_values="NA").drop("probe_id").to_numpy().T
    assert low.any()
    np.testing.assert_array_equal(sources == Source.TOO_UNCERTAIN, np.isnan(given) & low)
    np.testing.assert_allclose(result.betas[:, :][:, low], given[:, low], atol=1e-6)
    table = pl.read_csv(tmp_path / "qc/cpg_qc.tsv.gz", separator="\t", null_values="NA")
    np.testing.assert_allclose(table["r2"], result.cpgs["r2"], atol=1e-6)
    page = (tmp_path / "report.html").read_text()
    assert f"{(np.isnan(given) & low).sum():,} (r2 below --min-r2)" in page
    assert "CpGs with block gaps" in page
    with pytest.raises(MethylfillError, match="needs error bars"):
        methylfill.impute(EXAMPLE / "betas.tsv", **inputs, min_r2=0.3, method="mean")

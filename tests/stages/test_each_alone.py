import numpy as np
import pandas as pd
import pytest
from support import ROOT

import methylfill

EXAMPLE = ROOT / "assets" / "example"
ALONE = {"each_alone": True, "annotation": EXAMPLE / "annotation.tsv", "offline": True}


@pytest.fixture(scope="module")
def betas():
    return pd.read_csv(EXAMPLE / "betas.tsv", sep="\t", index_col=0)


@pytest.mark.slow
def test_values_and_intervals_are_the_same_alone_and_beside_an_input_with_other_cpgs(betas, tmp_path):
    own, other = betas.iloc[:900, :2], betas.iloc[600:1200, [8]]
    alone = methylfill.impute(own.iloc[::-1, [1]], **ALONE)
    methylfill.impute([other, own], **ALONE).write(tmp_path / "batch.h5ad")
    batch = methylfill.read(tmp_path / "batch.h5ad", offline=True)
    assert own["sim02"].isna().sum() > 10
    for layer in ("betas", "source", "error", "lower", "upper"):
        found, expected = (getattr(result, layer).loc[own.index, "sim02"] for result in (batch, alone))
        pd.testing.assert_series_equal(found, expected, check_exact=True)
    assert (batch.source["sim02"].drop(own.index) == "block").all()
    assert batch.betas.notna().all(axis=None)
    assert batch.record["cells"]["block"] == 2 * 300 + 600
    assert batch.record["stages"]["unshared"]["gaps"] == own.isna().sum(axis=None).sum() + other.isna().sum().sum()


@pytest.mark.slow
def test_scores_are_the_same_alone_in_any_order_and_after_any_filling(betas):
    options = {"clocks": "hannum", **ALONE}
    alone = methylfill.clocks(betas[["sim08"]].dropna(), **options)
    assert alone["n_imputed"].item() > 0
    filled_together = methylfill.impute(betas[["sim08", "sim01"]], method="constant", offline=True)
    for batch in (
        methylfill.run(betas[["sim03", "sim08"]], **options).scores,
        methylfill.clocks(filled_together, **options),
    ):
        pd.testing.assert_frame_equal(
            batch.query("sample_id == 'sim08'").reset_index(drop=True), alone, check_exact=True
        )


@pytest.mark.parametrize("denoise", [False, True])
def test_sequencing_files_are_filled_alike_whatever_sites_the_others_cover(tmp_path, denoise):
    random = np.random.default_rng(0)
    for name in "ab":
        sites = np.sort(random.choice(300, 200, replace=False)) * 50 + 100
        reads = random.integers(1, 12, len(sites))
        rows = zip(sites, random.binomial(reads, 0.5 + 0.4 * np.sin(sites / 900)), reads, strict=True)
        lines = (f"chr1\t{site}\t{site}\t{100 * m / n:.2f}\t{m}\t{n - m}\n" for site, m, n in rows)
        (tmp_path / f"{name}.cov").write_text("".join(lines))
    alone = methylfill.impute(tmp_path / "b.cov", each_alone=True, denoise=denoise, offline=True)
    batch = methylfill.impute([tmp_path / "a.cov", tmp_path / "b.cov"], each_alone=True, denoise=denoise, offline=True)
    assert (alone.source["b"] == "unshared").sum() > 30
    if denoise:
        replaced = (batch.source == "denoised").to_numpy().sum()
        assert f"Replaced {replaced} sequenced values" in repr(batch)
        assert f"{replaced} sequenced values are replaced" in methylfill.report(batch, offline=True).html
    pd.testing.assert_series_equal(batch.betas.loc[alone.betas.index, "b"], alone.betas["b"], check_exact=True)


def test_what_depends_on_the_batch_is_refused(small):
    with pytest.raises(methylfill.MethylfillError, match="--max-cpg-missing drops CpGs"):
        methylfill.impute(small, max_cpg_missing=0.1, **ALONE)
    with pytest.raises(methylfill.MethylfillError, match="was filled already"):
        methylfill.impute(methylfill.impute(small, method="mean", offline=True), each_alone=True, offline=True)
    with pytest.raises(methylfill.MethylfillError, match="learns from other samples"):
        methylfill.impute(small, method="knn", each_alone=True, offline=True)

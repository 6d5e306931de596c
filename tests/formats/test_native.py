"""Real files, as their programs wrote them."""

import numpy as np
import pytest
from support import shared

from methylfill.core.errors import MethylfillError


@pytest.mark.parametrize(
    ("name", "shape", "sample", "probe", "beta"),
    [
        ("GSE41169_series_matrix_truncated.txt", (5, 37), "GSM1009660", "cg00000029", 0.4549308),
        ("GSE111165_test.csv", (101, 200), "200607090061_R03C01", "cg00000029", 0.6923418),
        ("GSE72120_test.txt", (72, 200), "2963", "cg13869341", 5432 / (5432 + 928 + 100)),
        ("horvath_single_sample_27k.csv", (1, 27578), "GSM946048", "cg00000292", 0.7058614),
        ("mm285_sesame_betas.csv", (1, 10000), "beta_value", "cg33549965_BC21", 0.0424176),
        ("ultraimpute_sample_10percent_missing.tsv.gz", (30, 10000), "2621", "cg10447977", 0.68786),
        ("cpgtools_rrbs_counts.tsv.gz", (37, 6390), "LTS_MCR-1008", "chr10:100011340", (12 + 0) / (14 + 21)),
    ],
)
def test_matrices(read, name, shape, sample, probe, beta):
    dataset = read(shared(f"data/native/{name}"))
    assert (dataset.shape, dataset.samples["sample_id"][0]) == (shape, sample)
    assert dataset.betas[0, dataset.cpgs["probe_id"].index_of(probe)] == pytest.approx(beta, abs=1e-7)


def test_series_matrices(read):
    samples = read(shared("data/native/GSE41169_series_matrix_truncated.txt")).samples
    assert (samples["age"].to_list(), "".join(samples["sex"])) == ([32, 24, 65, 25, 32], "MMMMF")
    with pytest.raises(MethylfillError, match="supplementary files"):
        read(shared("data/native/GSE87571_series_matrix_no_table.txt"))


@pytest.mark.parametrize(
    ("name", "sites", "site"),
    [
        ("SRR3136662.bismark.cov.gz", 452_484, "chr3:3010261"),
        ("test_data.fastq_bismark.bismark.cov.gz", 2013, "chr1:910856"),
        ("test_data.cytosineReport.gz", 3, "chr1:910856"),
    ],
)
def test_shallow_calls_are_read_only_at_depth_one(read, name, sites, site):
    with pytest.raises(MethylfillError, match="--min-depth 1"):
        read(shared(f"data/native/{name}"))
    dataset = read(shared(f"data/native/{name}"), min_depth=1)
    assert dataset.shape == (1, sites)
    assert site in dataset.cpgs["probe_id"]
    assert not np.isnan(dataset.betas).any()

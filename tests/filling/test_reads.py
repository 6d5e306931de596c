"""Sequenced cells: every read counts, and --denoise."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import special, stats
from support import dataset_of, methylfill

import methylfill as package
from methylfill.core import grid
from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.panel import Panel
from methylfill.core.parallel import limit_threads
from methylfill.core.reads import as_sequenced, read_noise
from methylfill.filling.fill import build_problem, fill
from methylfill.filling.options import FillOptions
from methylfill.filling.reads.counts import Counts
from methylfill.filling.reads.features import DonorWeights, Surroundings
from methylfill.filling.reads.mixture import BetaMixture, digamma, log_gamma

DENOISE = FillOptions(denoise=True)


def methylome(samples, cpgs, seed=0):
    """Regions of 12 CpGs share a level, each CpG has its own offset, and the samples differ a little."""
    random = np.random.default_rng(seed)
    levels = np.repeat(random.normal(0.5, 2, cpgs // 12 + 1), 12)[:cpgs] + random.normal(0, 0.7, cpgs)
    return special.expit(levels + random.normal(0, 0.25, (samples, cpgs)))


def sequenced(truth, mean_depth, seed=1):
    random = np.random.default_rng(seed)
    depth = random.poisson(mean_depth, truth.shape)
    methylated = random.binomial(depth, truth)
    cpgs = np.arange(truth.shape[1])
    betas = np.where(depth >= 5, methylated / np.maximum(depth, 1), np.nan)
    dataset = dataset_of(
        betas, {"platform": ["s"] * len(truth)}, chrom=["chr1"] * len(cpgs), pos=20 * cpgs + 3000 * (cpgs // 12) + 1
    )
    layers = {"depth": depth.astype(np.uint16), "methylated": methylated.astype(np.float32)}
    return replace(dataset, **layers).with_record(min_depth=5)


def rmse(values, truth, cells):
    return np.sqrt(np.mean(np.square(values - truth)[cells]))


@pytest.fixture(scope="module")
def cohort():
    truth = methylome(8, 3000)
    dataset = sequenced(truth, 3)
    return truth, dataset, fill(dataset, DENOISE)


def test_the_special_functions_are_scipys():
    x = np.geomspace(1e-4, 2000, 200)
    np.testing.assert_allclose(log_gamma(x) + np.log(2 * np.pi) / 2, special.gammaln(x), atol=1e-4)
    np.testing.assert_allclose(digamma(x), special.digamma(x), atol=1e-4)


def test_the_posterior_and_the_gradient_follow_from_the_likelihood():
    parameters = np.random.default_rng(0).normal(0, 0.5, (5, 4))
    base, methylated, depth = np.array([-1.0, 0, 1, 0.5]), np.array([0.0, 2, 30, 0]), np.array([1.0, 5, 31, 0])

    def loss(parameters):
        prior = BetaMixture.of(parameters, base)
        return -np.log((prior.weights * stats.betabinom.pmf(methylated, depth, prior.a, prior.b)).sum(axis=0))

    prior = BetaMixture.of(parameters, base)
    steps = 1e-5 * np.eye(5)[:, :, None]
    slopes = [(loss(parameters + step) - loss(parameters - step)) / 2e-5 for step in steps]
    np.testing.assert_allclose(prior.loss_gradient(methylated, depth), slopes, atol=1e-3)

    random = np.random.default_rng(1)
    first = random.random((400_000, 4)) < prior.weights[0]
    betas = random.beta(np.where(first, *prior.a), np.where(first, *prior.b))
    likelihood = betas**methylated * (1 - betas) ** (depth - methylated)
    mean = np.average(betas, axis=0, weights=likelihood)
    sd = np.sqrt(np.average(np.square(betas - mean), axis=0, weights=likelihood))
    np.testing.assert_allclose(prior.after(methylated, depth).mean_and_sd(), [mean, sd], atol=0.003)


def test_no_feature_sees_the_cells_own_reads(cohort):
    def described(dataset, donors=None):
        stretch = Counts(build_problem(dataset, GAP_KINDS)).stretch(slice(0, 3000))
        donors = donors or DonorWeights.of([stretch])
        return Surroundings(stretch, donors, np.full(8, 0.5, np.float32)).describe(
            np.array([2]), np.array([500])
        ), donors

    (features, base), donors = described(cohort[1])
    changed = cohort[1].take()
    changed.betas[2, 500], changed.depth[2, 500], changed.methylated[2, 500] = 0, 50, 0
    (other_features, other_base), _ = described(changed, donors)
    np.testing.assert_allclose(other_features, features, atol=1e-4)
    np.testing.assert_allclose(other_base, base, atol=1e-4)


def test_a_lone_sample_gains_from_its_shallow_reads():
    truth = methylome(1, 12_000)
    dataset = sequenced(truth, 2.5)
    result, shallow = fill(dataset, FillOptions()), (dataset.depth > 0) & (dataset.depth < 5)
    without = fill(replace(dataset, methylated=None), FillOptions())
    assert rmse(result.betas, truth, shallow) < 0.75 * rmse(without.betas, truth, shallow)
    assert rmse(result.betas, truth, shallow) < 0.55 * rmse(
        dataset.methylated / np.maximum(dataset.depth, 1), truth, shallow
    )
    reach = result.record["stages"]["unshared"]["interval_multiplier"] * result.error
    assert 0.87 < (np.abs(result.betas - truth) <= reach)[shallow].mean() < 0.93
    measured = dataset.depth >= 5
    np.testing.assert_array_equal(result.betas[measured], dataset.betas[measured])
    assert (result.source == np.where(measured, Source.MEASURED, Source.UNSHARED)).all()


def test_a_shallow_cohort_beats_the_pooled_reads(cohort):
    truth, dataset, result = cohort
    pooled = dataset.methylated.sum(axis=0) / dataset.depth.sum(axis=0)
    for cells in (dataset.depth == 0, (dataset.depth > 0) & (dataset.depth < 5), dataset.depth >= 5):
        assert rmse(result.betas, truth, cells) < 0.95 * rmse(pooled, truth, cells)
    assert 0.87 < (np.abs(result.betas - truth) <= 1.645 * result.error).mean() < 0.93


def test_denoised_cells_are_marked_and_can_be_undone(cohort):
    _, dataset, result = cohort
    assert ((result.source == Source.DENOISED) == (dataset.depth >= 5)).all()
    assert result.record["cells"]["denoised"] == result.record["denoised"]["cells"] == (dataset.depth >= 5).sum()
    undone, plain = as_sequenced(result), fill(dataset, FillOptions())
    for layer in ("betas", "source", "error"):
        np.testing.assert_allclose(getattr(undone, layer), getattr(plain, layer), atol=1e-7)
    assert undone.record["cells"] == plain.record["cells"]


def test_a_measured_value_has_its_read_noise_under_any_method(cohort):
    dataset = cohort[1]
    result, measured = fill(dataset, FillOptions(method="mean", self_check=False)), dataset.depth >= 5
    share = (dataset.methylated + 0.5) / (dataset.depth + 1)
    np.testing.assert_allclose(
        result.error[measured], np.sqrt(share * (1 - share))[measured] / np.sqrt(dataset.depth[measured]), atol=1e-6
    )
    assert read_noise(np.array([0.5, 0.5]), np.array([0, 100])).tolist() == pytest.approx([0, 0.05])


def test_deep_reads_overrule_the_other_samples():
    truth = methylome(8, 1500)
    truth[:, 700], truth[3, 700] = 0.95, 0.05
    assert fill(sequenced(truth, 40), DENOISE).betas[3, 700] < 0.25


def test_stages_threads_and_disk_change_nothing(cohort, monkeypatch):
    _, dataset, result = cohort
    monkeypatch.setattr(grid, "MEMORY_CELLS", 1000)
    with limit_threads(1):
        for kind in GAP_KINDS:
            dataset = fill(dataset, DENOISE, [kind])
    for layer in ("betas", "source", "error"):
        np.testing.assert_array_equal(getattr(dataset, layer)[:, :], getattr(result, layer))


def test_the_order_of_the_sites_changes_nothing(cohort):
    order = np.random.default_rng(0).permutation(3000)
    np.testing.assert_array_equal(fill(cohort[1].take(cpgs=order), DENOISE).betas, cohort[2].betas[:, order])


def test_arrays_beside_sequencing_are_filled_as_usual_and_never_denoised():
    truth = methylome(6, 1500)
    dataset = sequenced(truth, 3)
    dataset.betas[:3], dataset.depth[:3], dataset.methylated[:3] = truth[:3], 0, np.nan
    dataset.betas[0, ::10] = np.nan
    result = fill(replace(dataset, samples=dataset.samples.with_columns(platform=pl.Series(list("aaasss")))), DENOISE)
    assert np.isin(result.source[:3], [Source.MEASURED, Source.SPORADIC]).all()
    assert rmse(result.betas, truth, np.isnan(dataset.betas)) < 0.07


def test_cpgs_that_only_arrays_have_are_left_to_the_regression():
    truth = methylome(12, 1500)
    dataset, unread = sequenced(truth, 10), np.arange(1500) % 3 == 0
    dataset.betas[1:], dataset.depth[1:], dataset.methylated[1:] = truth[1:], 0, np.nan
    dataset.betas[0, unread], dataset.depth[0, unread], dataset.methylated[0, unread] = np.nan, 0, np.nan
    platforms = pl.Series(["reads", *["array"] * 11])
    result = fill(replace(dataset, samples=dataset.samples.with_columns(platform=platforms)), FillOptions())
    stage = result.record["stages"]["block"]
    assert stage["from_reads"] == np.count_nonzero((dataset.depth[0] > 0) & (dataset.depth[0] < 5))
    assert (np.abs(result.betas - truth) <= stage["interval_multiplier"] * result.error)[0, unread].mean() > 0.87


def test_a_reference_counts_as_far_as_it_fits_the_sample():
    truth = methylome(1, 4000)
    dataset = sequenced(truth, 2.5)
    shallow = (dataset.depth > 0) & (dataset.depth < 5)

    def error(profile):
        panel = None if profile is None else Panel(profile.astype(np.float32), np.zeros(1, np.int8), "panel", "")
        return rmse(fill(dataset, FillOptions(), reference=panel).betas, truth, shallow)

    alone, alike = error(None), truth + np.random.default_rng(5).normal(0, 0.03, truth.shape)
    assert error(alike.clip(0, 1)) < 0.4 * alone
    assert error(methylome(1, 4000, seed=9)) < 1.05 * alone


@pytest.mark.parametrize("cpgs", [1, 2, 40])
def test_a_few_sites_without_positions(cpgs):
    dataset = sequenced(methylome(2, cpgs), 12)
    result = fill(replace(dataset, cpgs=dataset.cpgs.select("probe_id")), DENOISE)
    assert np.abs(result.betas - dataset.betas)[dataset.depth >= 5].max() < 0.3


def test_denoising_needs_reads():
    with pytest.raises(MethylfillError, match="--denoise needs read counts"):
        fill(dataset_of([[0.1, np.nan, 0.3]]), DENOISE)


def test_run_writes_denoised_values_and_describes_the_raw_ones(tmp_path):
    dataset = sequenced(methylome(1, 1200), 6)
    reads = zip(dataset.cpgs["pos"], dataset.methylated[0].astype(int), dataset.depth[0], strict=True)
    lines = (f"chr1\t{pos}\t{pos}\t{100 * m / n}\t{m}\t{n - m}\n" for pos, m, n in reads if n)
    (tmp_path / "a.cov").write_text("".join(lines))
    methylfill("run", "a.cov", "--denoise", "--offline", "--outdir", "out", cwd=tmp_path)

    def exported(layer):
        package.export(tmp_path / "out/betas.h5ad", layer=layer, output=tmp_path / f"{layer}.tsv")
        return pl.read_csv(tmp_path / f"{layer}.tsv", separator="\t", null_values="NA")["a"].to_numpy()

    raw = dataset.betas[dataset.depth > 0]
    assert (exported("source") == np.where(np.isnan(raw), "unshared", "denoised")).all()
    np.testing.assert_allclose(exported("measured"), raw, atol=1e-6)
    assert np.nanmean(np.abs(exported("betas") - raw)) > 0.02
    assert (exported("lower") < exported("betas")).all()
    quality = pl.read_csv(tmp_path / "out/qc/sample_qc.tsv", separator="\t")
    assert quality["measured"].item() == np.isfinite(raw).sum()
    assert "Scores and tests use the raw shares" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    again = package.impute(tmp_path / "out/betas.h5ad", offline=True).betas["a"].to_numpy()
    np.testing.assert_allclose(again[np.isfinite(raw)], raw[np.isfinite(raw)], atol=1e-6)

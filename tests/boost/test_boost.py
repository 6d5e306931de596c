import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from cohorts import annotation_of, betas_of, mae, on_platforms, with_blocks, with_gaps, write_matrix
from support import dataset_of

from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.sites import Sites
from methylfill.filling.boost import covariance, ridge
from methylfill.filling.boost.bands import CpgSummary
from methylfill.filling.boost.gaussian import fit_gaussians
from methylfill.filling.boost.loss import Loss
from methylfill.filling.boost.replicates import Replicates
from methylfill.filling.boost.solve import solve
from methylfill.filling.fill import fill
from methylfill.filling.network import Network
from methylfill.filling.options import FillOptions
from methylfill.simulation.cohort import Cohort
from methylfill.simulation.options import SimulateOptions
from methylfill.stages.filling import fill_gaps, load_reference

NO_REFERENCE = FillOptions(reference="none")


def coverage(result, truth, kind):
    cells = result.source == kind
    reach = result.record["stages"][kind.name.lower()]["interval_multiplier"] * result.error[cells]
    return (np.abs(result.betas - truth)[cells] <= reach).mean()


def along_one_chromosome(betas, step=100, chrom="chr1", samples=None):
    count = np.shape(betas)[1]
    return dataset_of(betas, samples, chrom=[chrom] * count, pos=np.arange(1, count + 1) * step)


@pytest.fixture(scope="module")
def all_kinds():
    cohort = Cohort(SimulateOptions(n_samples=10, n_cpgs=5000, sporadic_rate=0.05, unshared_rate=0.1, seed=3))
    dataset = replace(cohort.observed(), cpgs=cohort.annotation())
    return dataset, cohort.truth().betas[:, :], fill_gaps(dataset, FillOptions())


@pytest.mark.parametrize("kind", GAP_KINDS)
def test_intervals_and_expected_errors_are_honest(all_kinds, kind):
    _, truth, result = all_kinds
    check = result.record["stages"][kind.name.lower()]["check"]
    assert coverage(result, truth, kind) == pytest.approx(0.9, abs=0.04)
    assert check["mae"] == pytest.approx(np.abs(result.betas - truth)[result.source == kind].mean(), rel=0.15)
    assert check["mae"] < check["baseline"]["mae"]


def test_stages_one_at_a_time_give_the_same_bits(all_kinds):
    dataset, _, result = all_kinds
    for kind in GAP_KINDS:
        dataset = fill_gaps(dataset, FillOptions(), [kind])
    np.testing.assert_array_equal(dataset.betas, result.betas)
    np.testing.assert_array_equal(dataset.error, result.error)


def test_max_error_leaves_exactly_the_doubtful_cells_empty(all_kinds):
    dataset, _, result = all_kinds
    limit = float(np.median(result.error[result.error > 0]))
    strict, doubtful = fill_gaps(dataset, FillOptions(max_error=limit)), result.error > limit
    np.testing.assert_array_equal(strict.source == Source.TOO_UNCERTAIN, doubtful)
    np.testing.assert_array_equal(strict.betas, np.where(doubtful, np.nan, result.betas))


@pytest.mark.parametrize("samples", [1, 8])
def test_pure_noise_is_not_predicted(samples):
    """Any leak of a cell's own value into its features would show as a promise that cannot be kept."""
    truth = np.random.default_rng(0).uniform(0.2, 0.8, (samples, 4000)).astype(np.float32)
    betas = np.where(np.random.default_rng(1).random(truth.shape) < 0.1, np.nan, truth)
    result = fill_gaps(dataset_of(betas, **annotation_of(4000)), NO_REFERENCE)
    (stage,) = result.record["stages"].values()
    assert stage["check"]["rmse"] == pytest.approx(truth.std(), rel=0.06)
    assert np.sqrt(np.square(result.betas - truth)[np.isnan(betas)].mean()) == pytest.approx(truth.std(), rel=0.06)


@pytest.mark.parametrize("shape", [(300, 30), (100, 12), (40, 60)])
def test_a_panel_of_few_cpgs_promises_no_less_error_than_its_noise(shape):
    """Here one cell weighs much in every fit and mean, and training lays copies of a CpG side by side."""
    truth = np.random.default_rng(0).uniform(0.2, 0.8, shape).astype(np.float32)
    betas = np.where(np.random.default_rng(1).random(shape) < 0.1, np.nan, truth)
    result = fill_gaps(dataset_of(betas, **annotation_of(shape[1])), NO_REFERENCE)
    assert result.record["stages"]["sporadic"]["check"]["rmse"] > 0.93 * truth.std()
    assert coverage(result, truth, Source.SPORADIC) > 0.78


def test_cpgs_with_no_position_do_not_crowd_out_the_other_examples():
    """They sort first, and this cohort has more cells than training takes."""
    random, count = np.random.default_rng(0), 30_000
    placed = np.arange(count) >= count // 2
    truth = 0.5 + 0.4 * np.sin(np.arange(count) / 8 + random.uniform(0, 6, (16, 1)))
    truth = (truth + random.normal(0, 0.02, truth.shape)).astype(np.float32)
    hidden = random.random(count) < 0.05
    chrom, pos = (
        ["chr1" if known else None for known in placed],
        [100 * at if placed[at] else None for at in range(count)],
    )
    result = fill_gaps(dataset_of(np.where(hidden, np.nan, truth), chrom=chrom, pos=pos), NO_REFERENCE)
    misses = np.abs(result.betas - truth)[:, hidden & placed]
    # The noise alone gives 0.016.
    assert misses.mean() < 0.03
    assert result.error[:, hidden & placed].mean() == pytest.approx(np.sqrt(np.square(misses).mean()), rel=0.3)


def test_only_the_needed_cpgs_are_filled_and_as_without_that_limit(all_kinds):
    dataset, _, whole = all_kinds
    needed = np.arange(dataset.shape[1]) % 9 == 0
    part = fill(dataset, FillOptions(), reference=load_reference("atlas"), solve=partial(solve, needed=needed))
    np.testing.assert_allclose(part.betas[:, needed], whole.betas[:, needed], atol=1e-4)
    np.testing.assert_array_equal(part.betas[:, ~needed], dataset.betas[:, :][:, ~needed])


def test_gaps_that_relatives_share_by_chance_do_not_make_them_replicates():
    gaps = np.zeros((50, 1000), bool)
    gaps[0, :8] = gaps[1, 7:15] = True
    gaps[2, 20:28] = gaps[3, 20:28] = True
    precision = np.eye(50, dtype=np.float32) - np.kron(np.eye(25), [[0, 0.5], [0.5, 0]]).astype(np.float32)
    assert [np.flatnonzero(members).tolist() for members in Replicates.find(precision, gaps).sets] == [[2, 3]]


def test_long_missing_stretches_get_wider_errors_than_lone_gaps():
    random = np.random.default_rng(0)
    truth = np.repeat(random.uniform(0.05, 0.95, 600), 20)[None] + random.normal(0, 0.01, 12000)
    in_stretch = np.arange(12000) % 1000 < 150
    betas = np.where(in_stretch | (random.random(12000) < 0.02), np.nan, truth)
    result = fill_gaps(along_one_chromosome(betas), NO_REFERENCE)
    assert result.error[0, in_stretch].mean() > 2.5 * result.error[0, np.isnan(betas[0]) & ~in_stretch].mean()
    assert coverage(result, truth, Source.UNSHARED) > 0.8


def test_chrx_is_filled_from_the_same_sex():
    random, female = np.random.default_rng(0), np.arange(12) % 4 > 0
    truth = betas_of(12, 3000)
    truth[:, 2700:] = np.where(female, 0.5, 0.08)[:, None] + random.normal(0, 0.01, (12, 300))
    betas = with_gaps(truth)
    sheet = {"sex": np.where(female, "F", "M").tolist()}
    result = fill_gaps(
        dataset_of(betas, sheet, chrom=["chr1"] * 2700 + ["chrX"] * 300, pos=np.arange(3000) * 5000 + 1), NO_REFERENCE
    )
    assert np.abs(result.betas - truth)[~female, 2700:][np.isnan(betas[~female, 2700:])].mean() < 0.04


def test_a_pooled_reference_does_not_set_a_male_chrx(tmp_path):
    random = np.random.default_rng(0)
    reference = random.uniform(0.3, 0.7, 4000)
    truth = (np.where(np.arange(4000) < 3500, reference, reference - 0.25) + random.normal(0, 0.01, 4000))[None]
    betas = np.where(random.random(4000) < 0.1, np.nan, truth)
    dataset = dataset_of(betas, chrom=["chr1"] * 3500 + ["chrX"] * 500, pos=np.arange(4000) * 10**5 + 1)
    panel = write_matrix(reference[None], dataset.cpgs["probe_id"], tmp_path / "pooled.tsv")
    result = fill_gaps(dataset, FillOptions(reference=panel))
    assert np.abs(result.betas - truth)[0, 3500:][np.isnan(betas[0, 3500:])].mean() < 0.04


def test_a_panel_serves_as_donors(tmp_path):
    truth = betas_of(24, 3000, noise=0.005)
    betas = np.where(np.arange(3000) % 10 == 0, np.nan, truth[:4])
    dataset = dataset_of(betas)
    panel = write_matrix(truth[4:], dataset.cpgs["probe_id"], tmp_path / "panel.tsv")
    assert mae(fill_gaps(dataset, FillOptions(reference=panel)), truth[:4], betas) < 0.008


def test_a_twin_gives_its_twin_away():
    truth = betas_of(10, 3000)
    truth[1] = truth[0]
    betas = with_gaps(truth)
    result, twin_has_it = fill_gaps(dataset_of(betas), NO_REFERENCE), np.isnan(betas[0]) & ~np.isnan(betas[1])
    assert np.abs(result.betas - truth)[0, twin_has_it].mean() < 0.004


def test_values_from_few_reads_count_for_less():
    random = np.random.default_rng(0)
    truth = np.tile(random.uniform(0.2, 0.8, 4000), (6, 1))
    depth = random.choice([2, 200], truth.shape).astype(np.uint16)
    betas = with_gaps(random.binomial(depth, truth) / depth)
    blind, weighted = (fill_gaps(replace(dataset_of(betas), depth=reads), NO_REFERENCE) for reads in (None, depth))
    assert mae(weighted, truth, betas) < 0.85 * mae(blind, truth, betas)


def test_more_patterns_of_platforms_than_regressions():
    truth = betas_of(18, 3000)
    lacking = np.random.default_rng(0).random((6, 3000)) < 0.25
    lacking[0, lacking.all(axis=0)] = False
    betas = np.where(lacking[np.arange(18) % 6], np.nan, truth)
    result = fill_gaps(on_platforms(betas, 6), NO_REFERENCE)
    assert mae(result, truth, betas) < 0.022
    assert coverage(result, truth, Source.BLOCK) == pytest.approx(0.9, abs=0.04)


def test_many_samples_take_the_reduced_models(monkeypatch):
    monkeypatch.setattr(covariance, "MOST_FULL_RANK", 30)
    monkeypatch.setattr(covariance, "MOST_FACTORS", 8)
    monkeypatch.setattr(ridge, "MOST_DONORS", 10)
    monkeypatch.setattr(ridge, "MOST_DONORS_WITH_ABSOLUTES", 5)
    truth = betas_of(60, 1500)
    betas = with_gaps(with_blocks(truth), 0.03)
    assert mae(fill_gaps(on_platforms(betas, 2), NO_REFERENCE), truth, betas) < 0.018


def test_the_linear_estimate_is_the_conditional_mean():
    spread = CpgSummary.of(with_gaps(betas_of(6, 80), 0.2))
    model = fit_gaussians(spread, np.ones(80, bool), np.arange(80) % 5, ~spread.seen)[0][0]
    (precision,), (offset,) = model.precision.matrices.astype(float), model.precision.offsets
    _, completed = model.estimate(spread)
    for cpg in range(80):
        seen, values = spread.seen[:, cpg], spread.deviations[:, cpg] + spread.mean[cpg]
        known = offset[~seen] - precision[np.ix_(~seen, seen)] @ values[seen]
        np.testing.assert_allclose(
            completed[~seen, cpg], np.linalg.solve(precision[np.ix_(~seen, ~seen)], known), atol=1e-4
        )


def test_the_network_learns_a_curve_and_its_noise():
    random = np.random.default_rng(0)
    features = random.normal(size=(2, 20000)).astype(np.float32)
    noise = np.where(features[1] > 0, 0.5, 0.1)
    target = (np.abs(features[0]) + noise * random.normal(size=20000)).astype(np.float32)
    loss = Loss.of(target, np.ones(20000, np.float32), huber=5)
    ((value, log_error),) = Network.train(features, loss.start, loss.gradient, [np.arange(20000)], 10, random).outputs(
        features
    )
    assert np.corrcoef(value, np.abs(features[0]))[0, 1] > 0.95
    assert np.exp(log_error[features[1] > 1]).mean() > 1.5 * np.exp(log_error[features[1] < -1]).mean()


def test_island_shapes_come_from_their_names():
    names = ["chr1:1000-1800", "chr1:1000-1800", "chr1:900000-900500", "CpG: 27", None]
    sites = Sites.of(dataset_of([[0.5] * 5], chrom=["chr1"] * 5, pos=[1100, 2300, 50, 60, 70], island=names).cpgs)
    assert sites.island_offset.tolist() == [100, 500, -1, -1, -1]
    assert sites.island_length.tolist() == [800, 800, 500, -1, -1]


@pytest.mark.slow
def test_the_last_bit_of_the_input_hardly_moves_a_value_or_its_interval(all_kinds):
    dataset, _, result = all_kinds
    betas = dataset.betas[:, :]
    nudged = np.nextafter(betas, np.random.default_rng(0).integers(2, size=betas.shape).astype(np.float32))
    again = fill_gaps(replace(dataset, betas=nudged), FillOptions())
    for kind in GAP_KINDS:
        cells, name = result.source == kind, kind.name.lower()
        assert np.abs(again.betas - result.betas)[cells].mean() < 1e-4
        assert np.abs(again.error - result.error)[cells].mean() < 1e-4
        multipliers = [each.record["stages"][name]["interval_multiplier"] for each in (result, again)]
        assert multipliers[1] == pytest.approx(multipliers[0], rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(("copies", "noise"), [(2, 0), (3, 0), (2, 0.01)])
def test_replicates_that_share_their_gaps_have_honest_intervals(copies, noise):
    random, people = np.random.default_rng(0), [0] * (copies - 1) + list(range(8))
    truth = (betas_of(8, 3000, noise=0.03)[people] + random.normal(0, noise, (len(people), 3000))).clip(0, 1)
    gaps = (random.random((8, 3000)) < 0.1)[people]
    result = fill_gaps(on_platforms(np.where(gaps, np.nan, truth)), NO_REFERENCE)
    reach = result.record["stages"]["sporadic"]["interval_multiplier"] * result.error
    assert (np.abs(result.betas - truth) <= reach)[0, gaps[0]].mean() == pytest.approx(0.9, abs=0.06)


@pytest.mark.parametrize(("males", "own_platform"), [(1, False), (4, True)])
def test_males_with_only_female_donors_get_a_male_chrx(males, own_platform):
    random, male, on_x = np.random.default_rng(0), np.arange(12) < males, np.arange(2000) >= 1400
    truth = betas_of(12, 2000)
    active = random.uniform(0.02, 0.98, 600)
    # A female's inactive X is mostly methylated.
    truth[:, on_x] = np.where(male[:, None], active, 0.5 * active + 0.4) + random.normal(0, 0.005, (12, 600))
    gaps = np.outer(male, random.random(2000) < 0.2)
    sheet = {"sex": np.where(male, "M", "F").tolist(), "platform": (male & own_platform).astype(str).tolist()}
    places = {"chrom": np.where(on_x, "chrX", "chr1").tolist(), "pos": np.arange(2000) * 5000 + 1}
    result = fill_gaps(dataset_of(np.where(gaps, np.nan, truth), sheet, **places), NO_REFERENCE)
    assert np.abs(result.betas - truth)[gaps & on_x].mean() < 0.03


def test_the_memory_of_a_wide_cohorts_fit_is_linear():
    def peak(samples):
        summary = CpgSummary.of(with_gaps(betas_of(samples, 100)))
        tracemalloc.start()
        fit_gaussians(summary, np.ones(100, bool), np.arange(100) % 5, ~summary.seen)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(8000) < 4.4 * peak(2000)

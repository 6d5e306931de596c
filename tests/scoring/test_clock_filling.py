"""Scores on data with gaps."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from arrays import ageing_cohort, clock_named, scores_of
from polars.testing import assert_frame_equal
from support import dataset_of, methylfill

from methylfill.annotation.annotate import annotate
from methylfill.annotation.options import GenomeOptions
from methylfill.core import grid
from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.core.parallel import limit_threads
from methylfill.data.bundled import bundled
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.formats.writing.write import write
from methylfill.scoring import complete, context
from methylfill.scoring.cells import ErrorScale
from methylfill.scoring.context import context_columns
from methylfill.scoring.dense import Baseline
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.prediction import filling_variance
from methylfill.stages.filling import OFFLINE, fill_gaps

HANNUM = clock_named("hannum")
COHORT = ageing_cohort()
TRUTH = COHORT.betas[:, :71] @ HANNUM.weights
CUT = COHORT.take(cpgs=np.arange(7, COHORT.shape[1]))


def hannum(dataset, min_measured=0.7, genome=OFFLINE, **filling):
    return scores_of(dataset, genome, filling, clocks="hannum", min_measured=min_measured, score_failed=True)


def with_gaps(rows, columns):
    betas = COHORT.betas.copy()
    betas[rows, columns] = np.nan
    return replace(COHORT, betas=betas)


@pytest.fixture(scope="module")
def cut_scores():
    return hannum(CUT)


def test_absent_cpgs_are_filled_and_follow_the_samples_age(cut_scores):
    missed = cut_scores["score"].to_numpy() - TRUTH
    at_reference = (COHORT.betas[:, :7].mean(axis=0) - COHORT.betas[:, :7]) @ HANNUM.weights[:7]
    assert np.abs(missed).mean() < 0.8 * np.abs(at_reference).mean()
    assert ((cut_scores["lower"] < TRUTH) & (cut_scores["upper"] > TRUTH)).mean() >= 0.75
    assert cut_scores.select("n_cpgs", "n_measured", "n_imputed").unique().rows() == [(71, 64, 7)]
    assert cut_scores["note"][0] == "7 not in the matrix"


def test_the_matrix_holds_the_values_that_follow_the_samples_age(cut_scores):
    filled = fill_gaps(with_gaps(slice(None), slice(0, 7)), FillOptions())
    from_matrix = filled.betas[:, :71] @ HANNUM.weights
    assert hannum(filled)["score"].to_numpy() == pytest.approx(from_matrix, abs=1e-4)
    assert np.abs(from_matrix - TRUTH).mean() < 1.2 * np.abs(cut_scores["score"].to_numpy() - TRUTH).mean()


def test_threads_blocks_and_other_clocks_change_no_score(cut_scores, monkeypatch):
    monkeypatch.setattr(grid, "BLOCK_CELLS", 500)
    with limit_threads(1):
        everything = scores_of(CUT, clocks="all")
    assert_frame_equal(everything.filter(clock="hannum"), cut_scores, check_exact=True)


@pytest.mark.parametrize("method", ["boost", "mean"])
def test_a_filled_matrix_is_scored_as_it_stands(method):
    filled = fill_gaps(with_gaps(slice(0, 2), slice(0, 10)), FillOptions(method=method))
    scores = hannum(filled)
    assert scores["score"].to_numpy() == pytest.approx(filled.betas[:, :71] @ HANNUM.weights, abs=1e-4)
    assert scores["n_imputed"].to_list() == [10, 10] + [0] * 10
    assert (scores["upper"] > scores["lower"]).to_list() == [True, True] + [False] * 10
    assert scores["score"].is_between(scores["lower"], scores["upper"]).all()
    assert ((scores["lower"][:2] < TRUTH[:2]) & (scores["upper"][:2] > TRUTH[:2])).any()


def test_the_chosen_method_fills_the_matrixs_own_gaps():
    expected = TRUTH[0] + (COHORT.betas[1:, 3].mean() - COHORT.betas[0, 3]) * HANNUM.weights[3]
    assert hannum(with_gaps(0, 3), method="mean")["score"][0] == pytest.approx(expected, abs=1e-4)


def test_cells_left_empty_as_too_uncertain_do_not_count_as_zero():
    filled = fill_gaps(with_gaps(0, slice(0, 7)), FillOptions(max_error=0))
    assert (filled.source[0, :7] == Source.TOO_UNCERTAIN).all()
    row = hannum(filled, max_error=0).row(0, named=True)
    assert abs(row["score"] - TRUTH[0]) < 3 < abs(COHORT.betas[0, :7] @ HANNUM.weights[:7])
    assert row["note"] == "7 over --max-error"
    assert hannum(filled.with_record(min_r2=0.5))["note"][0] == "7 left empty by --min-r2 or --max-error"


def test_too_few_measured_cpgs_give_a_reason_and_no_filling(monkeypatch):
    monkeypatch.setattr(complete, "fill", lambda *_: pytest.fail("nothing needs filling"))
    scores = hannum(with_gaps(0, slice(0, 22)))
    assert scores.row(-1)[2:9] == (None, "years", None, None, 71, 49, 0)
    assert re.fullmatch("no score: 69.*% of its CpGs measured; --min-measured asks for 70.*%", scores["note"][-1])
    assert scores["score"][:-1].to_numpy() == pytest.approx(TRUTH[1:], abs=1e-4)


def test_the_limit_moves_but_no_score_rests_on_nothing():
    betas = with_gaps(0, slice(0, 71)).betas
    betas[1, :40] = np.nan
    scores = hannum(replace(COHORT, betas=betas), min_measured=0)
    assert scores.filter(pl.col("score").is_null())["sample_id"].to_list() == ["s0"]


@pytest.mark.parametrize("reference", ["blood", "none"])
def test_one_sample_gets_an_interval_that_holds_its_score(reference):
    row = hannum(CUT.take(np.array([5])), reference=reference).row(0, named=True)
    assert row["lower"] < TRUTH[5] < row["upper"]


def test_the_atlas_stands_in_where_a_panel_lacks_the_cpg_too(tmp_path, cut_scores):
    write(ageing_cohort(seed=1).take(cpgs=np.arange(7, COHORT.shape[1])), tmp_path / "panel.tsv")
    scores = hannum(CUT, reference=str(tmp_path / "panel.tsv"))
    np.testing.assert_allclose(scores["score"], cut_scores["score"], atol=0.5)


def test_correlated_errors_widen_the_interval():
    errors, kinds = np.ones((1, 25)), np.full((1, 25), Source.BLOCK, np.uint8)
    assert filling_variance(errors, kinds, {Source.BLOCK: ErrorScale(1, 0)}) == pytest.approx(25)
    assert filling_variance(errors, kinds, {Source.BLOCK: ErrorScale(1, 1)}) == pytest.approx(25**2)


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_an_error_that_a_cohort_shares_seldom_makes_its_intervals_miss_together(share):
    random, scales = np.random.default_rng(0), {Source.UNSHARED: ErrorScale(1, 0, share)}
    errors = random.normal(0, share**0.5, (10_000, 1)) + random.normal(0, (1 - share) ** 0.5, (10_000, 300))
    reach = 1.645 * filling_variance(np.ones((1, 1)), np.full((1, 1), Source.UNSHARED, np.uint8), scales) ** 0.5
    assert np.quantile((np.abs(errors) < reach).mean(axis=1), 0.1) == pytest.approx(0.9, abs=0.03)


def test_a_dense_clocks_interval_holds_when_the_absent_probes_are_of_their_own_kind():
    random, held = np.random.default_rng(0), []
    levels, weights = random.random((2, 20_000), np.float32)
    levels = 0.2 + 0.6 * levels
    baseline = Baseline.of(levels, weights, levels[None][:0], np.ones_like(levels)).for_absent_cpgs()
    lost = random.random(len(levels)) < 0.1
    kinds = np.where(lost, 16, ((levels - 0.2) / 0.6 * 16).astype(int))
    for _ in range(100):
        betas = levels + weights * random.normal(0, 0.02, 17)[kinds] + random.normal(0, 0.02, len(levels))
        values, errors = baseline.estimate(np.where(lost, np.nan, betas).astype(np.float32), lost)
        held.append(abs((betas[lost] - values) @ weights[lost]) < 1.645 * np.linalg.norm(errors * weights[lost]))
    assert 0.7 < np.mean(held) < 0.98


def test_stemtoc_keeps_its_absent_cpgs_low_and_its_interval_holds():
    blood = bundled("blood").filter(pl.col("probe_id").is_in(clock_named("stemtoc").cpgs.implode()))
    random = np.random.default_rng(0)
    betas = blood["beta"].to_numpy() * random.lognormal(0, 0.3, (12, blood.height))
    cohort = replace(dataset_of(betas), cpgs=blood.select("probe_id"))
    scores = scores_of(cohort.take(cpgs=np.flatnonzero(np.arange(blood.height) % 8)), clocks="stemtoc")
    whole = np.quantile(betas, 0.95, axis=1)
    np.testing.assert_allclose(scores["score"], whole, atol=0.015)
    assert ((scores["lower"].to_numpy() <= whole) & (whole <= scores["upper"].to_numpy())).sum() >= 10


def test_only_a_part_of_a_large_matrix_is_filled(monkeypatch):
    shapes = []
    monkeypatch.setattr(context, "MOST_CPGS", 200)
    monkeypatch.setattr(
        complete, "fill", lambda dataset, *more, **named: shapes.append(dataset.shape) or fill(dataset, *more, **named)
    )
    assert np.abs(hannum(CUT)["score"].to_numpy() - TRUTH).mean() < 2
    assert shapes == [(12, 207)] * 2  # The filling, and its rehearsal.


def test_batches_of_samples_fill_even_a_cpg_that_one_sample_has(monkeypatch):
    monkeypatch.setattr(complete, "BATCH_SAMPLES", 6)
    monkeypatch.setattr(complete, "BATCH_CELLS", 1)
    scores = hannum(with_gaps(slice(1, None), 3))
    assert scores["score"].to_numpy() == pytest.approx(TRUTH, abs=0.2 * abs(HANNUM.weights[3]))
    assert (scores["upper"] > scores["lower"]).to_list() == [False] + [True] * 11


def test_the_context_holds_the_neighbours_of_clock_cpgs(monkeypatch):
    monkeypatch.setattr(context, "MOST_CPGS", 40)
    positions = np.random.default_rng(0).permutation(1000) * 10
    cpgs = pl.DataFrame({"probe_id": "", "chrom": "chr2", "pos": positions})
    absent = pl.DataFrame({"chrom": ["chr2", "chr9", None], "pos": [7005, 5, None]})
    chosen = context_columns(cpgs, 5, np.flatnonzero(positions == 500), absent)
    assert len(chosen) == 40
    assert {*range(470, 540, 10), *range(6980, 7040, 10)} <= set(positions[chosen])


@pytest.fixture
def annotation(tmp_path):
    positions = 1000 + 50 * np.random.default_rng(0).permutation(COHORT.shape[1])
    table = COHORT.cpgs.with_columns(chrom=pl.lit("chr1"), pos=positions)
    table.write_csv(tmp_path / "probes.tsv", separator="\t")
    return tmp_path / "probes.tsv", [f"chr1:{position}" for position in positions]


def test_sequenced_sites_are_scored_by_position(annotation):
    path, sites = annotation
    genome = GenomeOptions(annotation=path, genome="hg38", offline=True)
    sequenced = replace(dataset_of(COHORT.betas, probe_id=sites), depth=np.full(COHORT.shape, 30, np.uint16))
    scores = hannum(annotate(sequenced, genome), genome=genome)
    assert scores["score"].to_numpy() == pytest.approx(TRUTH, abs=1e-4)
    assert "from sequencing" in scores["note"][0]
    scores = hannum(annotate(sequenced.take(cpgs=np.arange(7, len(sites))), genome), genome=genome)
    assert np.abs(scores["score"].to_numpy() - TRUTH).mean() < 2


@pytest.mark.parametrize(
    ("genome", "why"), [(None, "give --genome"), ("hg38", "annotation fetch"), ("mm10", "only for humans")]
)
def test_sites_that_cannot_be_scored_say_why(annotation, genome, why):
    options = GenomeOptions(genome=genome, offline=True)
    scores = hannum(annotate(dataset_of(COHORT.betas, probe_id=annotation[1]), options))
    assert scores["score"].count() == 0
    assert why in scores["note"][0]


@pytest.mark.slow
def test_clocks_on_the_matrix_of_a_run_repeats_its_table(tmp_path, annotation):
    write(with_gaps(slice(0, 3), slice(10, 14)).take(cpgs=np.arange(7, COHORT.shape[1])), tmp_path / "in.tsv")
    methylfill("run", tmp_path / "in.tsv", "--outdir", tmp_path / "run", "--annotation", annotation[0], "--offline")
    methylfill("clocks", tmp_path / "run/betas.h5ad", "--output", tmp_path / "again.tsv", "--offline")
    assert (tmp_path / "again.tsv").read_text() == (tmp_path / "run/clocks.tsv").read_text()
    assert "7 not in the matrix" in (tmp_path / "again.tsv").read_text()


def test_unknown_names_are_refused():
    with pytest.raises(MethylfillError, match=r"'grimmage', which is not a clock.*horvath2013"):
        ClockOptions(clocks="hannum,grimmage")
    with pytest.raises(MethylfillError, match="no such file"):
        hannum(COHORT, reference="bloood")
    assert scores_of(COHORT, clocks="none").is_empty()

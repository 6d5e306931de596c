import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import ROOT, dataset_of, methylfill

from methylfill.core import grid
from methylfill.core.errors import MethylfillError
from methylfill.core.parallel import limit_threads
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.results import TABLES
from methylfill.filling import fill as stage
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Cells, Solution
from methylfill.simulation.cohort import Cohort
from methylfill.simulation.options import SimulateOptions
from methylfill.stages.evaluating import evaluate_methods


def run(dataset, filling=None, **options):
    return evaluate_methods(dataset, EvaluateOptions(**{"methods": "mean"} | options), filling or FillOptions())


def errors(result):
    return result.ranking.drop("seconds", "memory_mb")


def test_by_default_each_real_kind_of_gap_is_ranked_beside_its_baseline(gappy):
    before = gappy.betas.copy()
    ranking = run(gappy, methods="boost,osmi").ranking
    for kind, baseline in (("sporadic", "CpG mean"), ("block", "CpG mean"), ("unshared", "sample mean")):
        rows = ranking.filter(kind=kind)
        assert set(rows["method"]) == {"boost", "osmi", baseline}
        assert rows["rank"].to_list() == [1, 2, 3]
        assert rows["mae"].is_sorted()
        assert rows["method"][0] == "boost"
        assert 0.85 < rows["coverage"][0] < 0.95
        assert rows["coverage"].count() == 1
        assert rows["seconds"].count() == rows["memory_mb"].count() == 2
    np.testing.assert_array_equal(gappy.betas, before)


def test_data_without_gaps_get_random_cells_and_a_block(complete):
    result = run(complete)
    assert result.ranking.select("protocol", "kind").unique(maintain_order=True).rows() == [
        ("random", "sporadic"),
        ("blocks", "block"),
    ]
    assert "no gaps to imitate" in str(result)
    alone = run(complete.take(np.array([0])), methods=None).ranking
    assert set(alone["method"]) == {"boost", "osmi", "osmi-island", "sample mean"}


def test_the_baseline_is_the_method_mean(gappy):
    for rows in run(gappy, protocols="random,blocks").ranking.partition_by("setting"):
        assert rows["mae"][0] == pytest.approx(rows["mae"][1], abs=1e-6)


def test_the_papers_protocols_hide_what_they_say(complete):
    options = {"grid_samples": "1,2,50", "grid_cpgs": "1000", "densities": "0.5", "single_samples": 4, "repeats": 2}
    rows = run(complete, protocols="all", methods="osmi", **options).ranking.filter(method="osmi")
    shares = rows.select(
        "setting", "kind", "trials", pl.col("cells") / pl.col("samples") / pl.col("cpgs") / pl.col("trials")
    )
    assert shares.rows() == [
        (setting, kind, trials, pytest.approx(share, rel=0.2))
        for setting, kind, trials, share in [
            ("10% of cells", "sporadic", 2, 0.1),
            ("10% of CpGs", "block", 2, 0.05),
            ("30% of CpGs", "block", 2, 0.15),
            ("50% of CpGs", "block", 2, 0.25),
            ("10% of one sample", "unshared", 8, 0.1),
            ("1 sample × 1,000 CpGs", "unshared", 2, 0.09),
            ("2 samples × 1,000 CpGs", "sporadic", 2, 0.08),
            ("12 samples × 1,000 CpGs", "sporadic", 2, 0.09),
            ("50% of CpGs kept", "unshared", 8, 0.1),
        ]
    ]
    assert rows["rmse"][-1] > rows["rmse"][4]
    assert (rows["rmse_sem"] > 0).all()


@pytest.mark.parametrize(("header", "row"), [("", "{}_TC21\n"), ("chr,pos,IlmnID\n", "chr1,1,{}\n")])
def test_a_platform_is_imitated_from_a_bare_list_or_a_table(complete, tmp_path, header, row):
    (tmp_path / "kept.txt").write_text(header + "".join(map(row.format, complete.cpgs["probe_id"].head(2000))))
    rows = run(complete, protocols="platform", keep_cpgs=tmp_path / "kept.txt", methods="osmi").ranking
    assert rows.filter(method="osmi").select("kind", "cells").rows() == [("block", 500 * 6), ("unshared", 500 * 12)]


def test_a_block_hidden_in_one_group_is_harder_at_its_differential_cpgs(complete):
    def at_differential_cpgs(**options):
        rows = run(complete, protocols="blocks", block_shares="0.5", **options).breakdown
        return rows.filter(method="mean", by="differential", level="yes")["mae"].item()

    assert at_differential_cpgs(split_column="group") > 1.5 * at_differential_cpgs()


def test_a_method_that_cannot_run_is_a_row_with_its_reason(complete, monkeypatch):
    def broken(problem, options):
        raise ZeroDivisionError("oops")

    def idle(problem, options):
        return Solution([Cells.where(problem.wanted(), np.full(problem.shape, np.nan, np.float32))])

    real = stage.imputer
    monkeypatch.setattr(stage, "imputer", lambda method: {"min": broken, "max": idle}.get(method.name) or real(method))
    unplaced = replace(complete, cpgs=complete.cpgs.select("probe_id"))
    result = run(unplaced, protocols="random", methods="osmi,morel-rf,min,max,median")
    rows = {row["method"]: row for row in result.ranking.to_dicts()}
    assert "needs CpG positions" in rows["osmi"]["note"]
    assert rows["morel-rf"]["note"] == "It does not fill sporadic gaps."
    assert "ZeroDivisionError: oops" in rows["min"]["note"]
    assert [rows[name]["rank"] for name in ("osmi", "morel-rf", "min")] == [None] * 3
    assert "empty" in rows["max"]["note"]
    assert rows["max"]["mae"] == rows["CpG mean"]["mae"]
    assert rows["median"]["rank"]
    assert "min: It failed" in str(result)


def test_results_follow_the_seed_and_not_the_threads_or_the_company(gappy):
    with limit_threads(1):
        alone = errors(run(gappy, protocols="blocks", methods="buck"))
    assert_frame_equal(errors(run(gappy, protocols="random,blocks", methods="buck")).filter(protocol="blocks"), alone)
    assert not errors(run(gappy, FillOptions(seed=1), protocols="blocks", methods="buck")).equals(alone)


def test_filled_values_are_never_taken_for_truth(gappy):
    filled = stage.fill(gappy, FillOptions(method="constant"), check=False)
    assert_frame_equal(errors(run(filled, methods="osmi")), errors(run(gappy, methods="osmi")))


def test_complete_cases_as_the_truth(gappy):
    result = run(gappy, complete_truth=True, protocols="random")
    assert result.ranking["cpgs"][0] == np.isfinite(gappy.betas).all(axis=0).sum()


def test_a_cut_keeps_the_error_and_the_clocks(monkeypatch):
    cohort = Cohort(SimulateOptions(n_samples=8, n_cpgs=50_000))
    monkeypatch.setattr(grid, "MEMORY_CELLS", 300_000)
    dataset = replace(cohort.observed().take(), cpgs=cohort.annotation())
    whole, cut = (run(dataset, protocols="random", methods="osmi", max_cells=cells) for cells in (10**6, 80_000))
    assert cut.ranking["cpgs"][0] < 17_000
    assert cut.ranking["mae"].to_list() == pytest.approx(whole.ranking["mae"].to_list(), rel=0.08)
    assert set(cut.clocks["clock"]) >= {"horvath2013", "horvath2018", "hannum", "phenoage"}
    assert "--max-cells" in str(cut)
    assert "--max-cells" not in str(whole)


def test_gaps_that_the_reference_lacks_are_not_flattered_by_it(complete):
    sample = complete.take(np.array([0]))
    lost = np.arange(2500) % 10 == 0
    sample = replace(sample, betas=np.where(lost, np.float32(np.nan), sample.betas))
    renamed = pl.col("probe_id") + pl.Series(np.where(lost, "x", ""))
    known, unknown = (
        run(dataset, methods="ref-knn").ranking.filter(method="ref-knn")["mae"].item()
        for dataset in (sample, replace(sample, cpgs=sample.cpgs.with_columns(renamed)))
    )
    assert unknown > 5 * known


# In a process of its own, since what other tests free in the meantime would count against the rise.
THREE_ATTEMPTS = """
import sys, threading, numpy as np
from methylfill.evaluation.attempt import _watch_memory
from methylfill.core.parallel import keep_freed_memory
keep_freed_memory()
sys.platform = sys.argv[1]
np.ones(20_000_000)
for _ in range(3):
    with _watch_memory() as peak:
        worker = threading.Thread(target=lambda: len([np.ones(1_000_000) for _ in range(5)]))
        worker.start()
        worker.join()
        print(peak())
"""


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_peak_memory_is_the_methods_own_whatever_ran_before(platform):
    peaks = subprocess.check_output([sys.executable, "-c", THREE_ATTEMPTS, platform]).split()
    assert list(map(int, peaks)) == pytest.approx([40e6] * 3, rel=0.15)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": "boost,magic"}, "--methods .* any of: boost"),
        ({"protocols": ","}, "--protocols"),
        ({"protocols": "platform"}, "--keep-cpgs"),
        ({"block_shares": "10,30"}, "at most 1"),
        ({"densities": "nan"}, "--densities"),
        ({"grid_cpgs": "1e3"}, "whole numbers"),
        ({"compare_column": "disease"}, "have only sample_id, platform"),
        ({"split_column": "sample_id"}, "does not sort the samples into groups"),
    ],
)
def test_bad_options_are_refused(gappy, options, message):
    with pytest.raises(MethylfillError, match=message):
        run(gappy, **options)


def test_data_with_nothing_to_hide_are_refused():
    with pytest.raises(MethylfillError, match="nothing to evaluate"):
        run(dataset_of(np.full((3, 5), np.nan)), protocols="all")


def test_the_command_prints_the_ranking_and_writes_the_tables(tmp_path):
    example = ROOT / "assets/example"
    arguments = ["--samples", example / "samples.tsv", "--annotation", example / "annotation.tsv", "--offline"]
    done = methylfill("evaluate", example / "betas.tsv", *arguments, "--methods", "buck", "--outdir", tmp_path)
    assert "1  buck" in done.stdout
    for name, schema in TABLES.items():
        table = pl.read_csv(tmp_path / f"{name}.tsv", separator="\t")
        assert table.columns == list(schema)
        assert "buck" in table["method"] or name.startswith("reliability")  # That needs two methods.
    refused = methylfill("evaluate", tmp_path / "ranking.tsv", "--offline", "--outdir", tmp_path, check=False)
    assert "would overwrite the input" in refused.stderr

"""The command, and its part in a run and in the report."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import ROOT, shared

from methylfill.cli.main import build_app
from methylfill.core.errors import MethylfillError

EXAMPLE = ROOT / "assets" / "example"
INPUTS = [EXAMPLE / "betas.tsv", "--samples", EXAMPLE / "samples.tsv", "--annotation", EXAMPLE / "annotation.tsv"]
MODEL = ["--trait", "group", "--covariates", "age", "--scale", "m"]


def cli(*arguments):
    build_app()([*map(str, arguments), "--offline"], standalone_mode=False)


def read(path):
    return pl.read_csv(path, separator="\t", null_values="NA", infer_schema_length=None)


def section(page):
    return page.read_text().partition('<section id="cpg_tests">')[2].partition("</section>")[0]


def test_raw_inputs_a_filled_result_and_a_run_give_one_table_and_one_report(tmp_path):
    cli("run", *INPUTS, *MODEL, "--method", "mean", "--clocks", "hannum", "--outdir", tmp_path)
    cli("associate", *INPUTS, *MODEL, "--output", tmp_path / "raw.tsv")
    cli("associate", tmp_path / "betas.h5ad", *MODEL, "--output", tmp_path / "filled.tsv")
    table = read(tmp_path / "cpg_tests.tsv")
    assert table.columns[:5] == ["probe_id", "effect", "se", "p", "q"]
    assert table["probe_id"].equals(read(EXAMPLE / "betas.tsv")["probe_id"])
    for other in ("raw.tsv", "filled.tsv"):
        assert_frame_equal(read(tmp_path / other), table)

    cli("report", tmp_path / "betas.h5ad", "--cpg-tests", tmp_path / "raw.tsv", "--output", tmp_path / "again.html")
    shown = section(tmp_path / "report.html")
    assert shown == section(tmp_path / "again.html")
    for text in ("Manhattan plot", "Q-Q plot", f"<b>{(table['q'] <= 0.05).sum()}</b>", "adjusted for age and platform"):
        assert text in shown


def test_a_run_refuses_a_bad_trait_before_it_fills(tmp_path, monkeypatch):
    monkeypatch.delattr("methylfill.filling.fill.fill")
    with pytest.raises(MethylfillError, match="no column of the sample sheet"):
        cli("run", *INPUTS, "--trait", "colour", "--outdir", tmp_path)
    with pytest.raises(MethylfillError, match="no trait"):
        cli("associate", *INPUTS, "--output", tmp_path / "tests.tsv")


def test_duplicates_that_the_sheet_does_not_state_count_once(tmp_path):
    """Each of the 36 people was measured twice."""
    sheet = pl.read_csv(shared("data/cohorts/blood.samples.csv"))
    sheet.drop("person", "rep").write_csv(tmp_path / "sheet.csv")
    study = [shared("data/cohorts/blood.parquet"), "--samples", tmp_path / "sheet.csv", "--trait", "age"]
    cli("associate", *study, "--output", tmp_path / "people.tsv")
    cli("associate", *study, "--person", "none", "--output", tmp_path / "arrays.tsv")
    assert read(tmp_path / "people.tsv")["n_used"].max() in (36, 37, 38)  # A pair or two may go unnoticed.
    assert read(tmp_path / "arrays.tsv")["n_used"].max() == 72


def test_cell_fractions_remove_the_hits_that_they_cause(tmp_path):
    random = np.random.default_rng(0)
    profiles, case = random.uniform(0.1, 0.9, (300, 3)), np.arange(40) % 2
    fractions = np.array([random.dirichlet([20, 10 + 10 * each, 10]) for each in case])
    ids = pl.DataFrame({"probe_id": [f"cg{number:08}" for number in range(300)]})
    betas = pl.DataFrame(profiles @ fractions.T + random.normal(0, 0.01, (300, 40)))
    ids.hstack(betas).write_csv(tmp_path / "betas.csv")
    ids.hstack(pl.DataFrame(profiles, ["A", "B", "C"])).head(100).write_csv(tmp_path / "types.csv")
    pl.DataFrame({"sample_id": betas.columns, "case": case}).write_csv(tmp_path / "sheet.csv")
    study = [tmp_path / "betas.csv", "--samples", tmp_path / "sheet.csv", "--trait", "case"]
    cells = ["--covariates", "cells", "--cell-reference", tmp_path / "types.csv"]
    cli("associate", *study, "--output", tmp_path / "plain.tsv")
    cli("associate", *study, *cells, "--output", tmp_path / "adjusted.tsv")
    assert (read(tmp_path / "plain.tsv")["q"] <= 0.05).sum() > 150
    assert (read(tmp_path / "adjusted.tsv")["q"] <= 0.05).sum() <= 2
    with pytest.raises(MethylfillError, match="No sample has cell fractions"):
        cli("associate", *study, *cells[:2], "--output", tmp_path / "none.tsv")

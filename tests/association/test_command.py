"""The command, and its part in a run and in the report."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import ROOT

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

import anndata
import numpy as np
import pandas as pd
import pytest
from support import ROOT
from support import methylfill as command

import methylfill

EXAMPLE = ROOT / "assets" / "example"
OPTIONS = {"annotation": EXAMPLE / "annotation.tsv", "offline": True}


@pytest.fixture(scope="module")
def frame():
    return pd.read_csv(EXAMPLE / "betas.tsv", sep="\t", index_col=0)


@pytest.fixture(scope="module")
def result():
    return methylfill.impute(EXAMPLE / "betas.tsv", **OPTIONS)


def test_the_public_names_are_functions():
    assert all(callable(getattr(methylfill, name)) for name in ("read", "impute", "clocks", "evaluate"))


def test_python_and_the_command_agree(result, tmp_path):
    command(
        "impute", EXAMPLE / "betas.tsv", "--annotation", OPTIONS["annotation"], "--offline", "-o", tmp_path / "a.h5ad"
    )
    np.testing.assert_array_equal(anndata.read_h5ad(tmp_path / "a.h5ad").X, result.to_anndata().X)


def test_a_frame_and_an_anndata_give_the_file_s_result_and_are_not_changed(frame, result):
    cells = anndata.AnnData(frame.T.astype(np.float32))
    before = frame.copy()
    for data in (frame, cells):
        pd.testing.assert_frame_equal(methylfill.impute(data, **OPTIONS).betas, result.betas)
    pd.testing.assert_frame_equal(frame, before)
    np.testing.assert_array_equal(cells.X, before.T.astype(np.float32))


def test_layers_line_up_with_the_input(frame, result):
    assert result.betas.index.equals(frame.index)
    assert result.betas.columns.equals(frame.columns)
    assert ((result.source == "measured") == frame.notna()).all(axis=None)
    assert ((result.error > 0) == frame.isna()).all(axis=None)
    assert ((result.lower <= result.betas) & (result.betas <= result.upper)).all(axis=None)
    assert "with boost" in repr(result)


def test_a_sheet_can_be_a_frame(frame):
    sheet = pd.DataFrame({"sample_id": frame.columns[::-1], "age": np.arange(12.0)})
    assert methylfill.read(frame, samples=sheet, offline=True).samples["age"].tolist() == list(range(11, -1, -1))


def test_clocks_take_a_result_and_a_list(result):
    scores = methylfill.clocks(result, clocks=["hannum", "phenoage"], offline=True)
    assert scores["clock"].tolist() == ["hannum", "phenoage"] * 12
    assert scores["score"].notna().all()


def test_evaluate_gives_pandas_tables(frame):
    ranking = methylfill.evaluate(frame, methods=["buck"], **OPTIONS).ranking
    assert "buck" in set(ranking["method"])


def test_a_misspelt_option_is_named(frame):
    with pytest.raises(TypeError, match="Did you mean 'max_error'"):
        methylfill.impute(frame, maxerror=0.1)


def test_a_result_is_not_written_over_its_input(frame, tmp_path):
    frame.to_csv(tmp_path / "in.tsv", sep="\t")
    with pytest.raises(methylfill.MethylfillError, match="overwrite the input"):
        methylfill.read(tmp_path / "in.tsv", offline=True).write(tmp_path / "in.tsv")

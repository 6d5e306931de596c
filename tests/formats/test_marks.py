"""Filled values never come back as measured ones."""

import gzip
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import dataset_of

from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.core.watermark import has_watermark, watermarked
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import from_memory
from methylfill.formats.writing.write import companion_of, write
from methylfill.result import Result
from methylfill.stages.load import load

REFUSED = r"filled values would pass for measured.*h5ad.*--filled-as-measured"
PROBES = ["cg00000029", "cg00000108", "cg00000109"]
TABLES = [".tsv", ".csv.gz", ".parquet"]


def small(names=("a", "b"), multiplier=1.5):
    """Too few values for the watermark, which they do not have either."""
    return replace(
        dataset_of([[0.1, 0.2, 0.3], [0.4, 0.5, np.nan]], {"sample_id": list(names)}, probe_id=PROBES),
        source=np.uint8([[0, 0, Source.BLOCK], [0, 0, Source.TOO_UNCERTAIN]]),
        error=np.float32([[0, 0, 0.1], [0, 0, 0]]),
        depth=np.uint16([[0, 0, 0], [30, 8, 0]]),
        record={"stages": {"block": {"method": "boost", "interval_multiplier": multiplier}}},
    )


@pytest.fixture(scope="module")
def boosted():
    random = np.random.default_rng(0)
    betas = (random.uniform(0.1, 0.9, 300) + random.normal(0, 0.03, (8, 300))).clip(0.01, 0.99)
    betas[random.random(betas.shape) < 0.1] = np.nan
    return Result(fill(dataset_of(betas, probe_id=[f"cg{number:08}" for number in range(300)]), FillOptions()))


@pytest.mark.parametrize("extension", TABLES)
def test_a_table_gets_its_marks_from_its_companion(read, tmp_path, extension):
    write(small(), table := tmp_path / f"filled{extension}")
    (link := tmp_path / "staged.dat").symlink_to(table)
    for back in (read(table), read(link)):
        for layer in ("betas", "source", "error", "depth"):
            assert_array_equal(getattr(back, layer), getattr(small(), layer))
        assert back.record["stages"] == small().record["stages"]


def test_a_stored_companion_of_format_1_opens_whole(read):
    back = read(Path(__file__).with_name("filled-v1.tsv"))
    for layer in ("betas", "source", "error", "depth"):
        assert_array_equal(getattr(back, layer), getattr(small(), layer))


def test_a_large_table_gets_its_marks_back(read, on_disk, boosted, tmp_path):
    boosted.write(tmp_path / "filled.tsv")
    assert_array_equal(read(tmp_path / "filled.tsv").error[:, :], boosted.dataset.error)


@pytest.mark.parametrize("extension", TABLES)
@pytest.mark.parametrize("layer", ["betas", "upper"])
def test_a_table_without_its_companion_is_refused(read, tmp_path, extension, layer):
    write(small(), table := tmp_path / f"filled{extension}", layer)
    content = table.read_bytes()
    for copy in (content, gzip.decompress(content) if extension.endswith(".gz") else content):
        with pytest.raises(MethylfillError, match=REFUSED):
            read(copy)
    taken = read(content, filled_as_measured=True)
    assert (taken.source, taken.record["notices"][0]["level"]) == (None, "warning")


def test_a_table_that_changed_beside_its_companion_is_refused(read, tmp_path):
    write(small(), table := tmp_path / "filled.csv")
    frame = pd.read_csv(table, index_col="probe_id")
    for changed in (frame[::-1], frame[["b", "a"]], frame.replace(0.5, 0.6), frame[["a"]]):
        changed.to_csv(table)
        with pytest.raises(MethylfillError, match=r"changed since filled\.csv\.marks\.npz"):
            read(table)
    write(small(), table, "measured")
    assert not companion_of(table).exists()
    assert_array_equal(read(table).betas, np.float32([[0.1, 0.2, np.nan], [0.4, 0.5, np.nan]]))


def test_pandas_polars_and_r_read_a_filled_table_as_any_other(tmp_path):
    write(small(), table := tmp_path / "filled.tsv")
    assert_allclose(pd.read_csv(table, sep="\t", index_col="probe_id").T, small().betas)
    assert_allclose(pl.read_csv(table, separator="\t", null_values="NA")["a"], small().betas[0])
    if not shutil.which("Rscript"):
        pytest.skip("R is absent")
    script = "cat(read.delim(commandArgs(TRUE))$a + 1)"
    assert subprocess.check_output(["Rscript", "-e", script, table], text=True) == "1.1 1.2 1.3"


def test_a_results_frame_is_refused_and_its_measured_values_are_not(read):
    result = Result(small())
    with pytest.raises(MethylfillError, match=REFUSED):
        from_memory(result.betas[["a"]].T, ReadOptions())
    with pytest.raises(MethylfillError, match=REFUSED):
        read(result.betas.to_parquet())
    assert np.isnan(from_memory(result.measured, ReadOptions()).betas).sum() == 2


def test_boosts_values_are_known_after_any_program_has_copied_them(read, boosted):
    betas = boosted.betas
    new = anndata.AnnData(boosted.measured.T.add_prefix("new", axis=0))
    for content in (
        betas.to_csv(),
        betas[::-1].astype(float).T.to_csv(),
        betas.iloc[:, :5].to_csv(float_format="%.9g"),
    ):
        with pytest.raises(MethylfillError, match=REFUSED):
            read(content)
    for data in (pl.from_pandas(betas.reset_index()), anndata.concat([boosted.to_anndata(), new], join="inner")):
        with pytest.raises(MethylfillError, match=REFUSED):
            from_memory(data, ReadOptions())


@pytest.mark.parametrize("decimals", [2, 3, 4, 5, 9])
def test_measured_values_have_no_watermark(decimals):
    betas = np.random.default_rng(decimals).beta(0.5, 0.5, (50, 5000)).round(decimals).astype(np.float32)
    assert not has_watermark(betas)
    assert np.abs(watermarked(betas) - betas).max() < 1e-6
    assert_array_equal(watermarked(np.float32([0, 1, np.nan])), [0, 1, np.nan])


def test_an_outer_join_keeps_the_new_values_and_the_marks():
    new = anndata.AnnData(pd.DataFrame([[0.7, np.nan, 0.9]], ["new"], [*PROBES[1:], "cg00000165"]))
    joined = from_memory(anndata.concat([Result(small()).to_anndata(), new], join="outer"), ReadOptions())
    assert_array_equal(joined.measured()[2], np.float32([np.nan, 0.7, np.nan, 0.9]))
    assert_array_equal(joined.source[:, 2:], [[Source.BLOCK, 4], [Source.TOO_UNCERTAIN, 4], [4, 0]])


@pytest.mark.parametrize("join", ["inner", "outer", "methylfill"])
def test_joined_results_keep_their_own_intervals(read, tmp_path, join):
    results = [small(), small(("c", "d"), 2.5)]
    if join == "methylfill":
        write(load(results, ReadOptions(), GenomeOptions(offline=True)), tmp_path / "joined.h5ad")
    else:
        anndata.concat([Result(each).to_anndata() for each in results], join=join).write_h5ad(tmp_path / "joined.h5ad")
    assert_allclose(Result(read(tmp_path / "joined.h5ad")).upper.iloc[2], [0.45, np.nan, 0.55, np.nan], atol=1e-6)

from dataclasses import replace

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from support import ROOT, dataset_of

from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import from_memory
from methylfill.formats.writing.write import write

BETAS = np.float32([[0.1, 0, 0.3], [0.4, 0.5, np.nan]])
SOURCES = np.uint8([[0, 0, Source.BLOCK], [Source.SPORADIC, 0, Source.FEMALE_CHRY]])
PROBES = ["cg00000029", "cg00000108", "cg00000109"]


@pytest.fixture
def both_ways(read, tmp_path):
    """An AnnData as read from a file, then from memory."""

    def datasets(data):
        data.write_h5ad(tmp_path / "saved.h5ad", compression="gzip")
        return read(tmp_path / "saved.h5ad"), from_memory(data, ReadOptions())

    return datasets


@pytest.fixture
def result(tmp_path):
    dataset = dataset_of(BETAS, probe_id=PROBES, chrom=["chr1", "chr2", None], pos=[5, 7, None])
    record = {"stages": {"block": {"method": "boost"}}, "cells": {"measured": 3}}
    write(replace(dataset, source=SOURCES, error=np.float32(SOURCES == 2) / 8, record=record), tmp_path / "result.h5ad")
    return tmp_path / "result.h5ad"


@pytest.mark.parametrize("store", [np.float64, sparse.csr_matrix, sparse.csc_matrix])
@pytest.mark.parametrize("flipped", [False, True])
def test_another_programs_anndata(both_ways, store, flipped):
    obs = pd.DataFrame({"Sex": ["female", "M"], "age": [30, 40], "ok": [True, False]}, index=["007", "b"])
    data = anndata.AnnData(store(BETAS), obs, pd.DataFrame({"pos": [0, 1, 2]}, index=PROBES))
    for dataset in both_ways(data.T.copy() if flipped else data):
        assert_array_equal(dataset.betas, BETAS)
        assert dataset.samples.select("sample_id", "sex", "age").rows() == [("007", "F", 30), ("b", "M", 40)]
        assert dataset.cpgs.to_dict(as_series=False) == {"probe_id": PROBES}


def test_our_own_result_is_opened_as_it_is(read, result):
    dataset = read(result, values="percent")
    assert_array_equal(dataset.betas, BETAS)
    assert_array_equal(dataset.source, SOURCES)
    assert dataset.record["cells"] == {"measured": 3}


@pytest.mark.parametrize("turn", [lambda data: data, lambda data: data.T], ids=["as it is", "transposed"])
def test_a_subset_of_a_result_keeps_its_filled_cells_apart(both_ways, result, turn):
    for dataset in both_ways(turn(anndata.read_h5ad(result)[::-1, [2, 0]].copy()).copy()):
        assert_array_equal(dataset.measured(), np.float32([[np.nan, np.nan], [np.nan, 0.1]]))
        assert_array_equal(dataset.error, [[0, 0], [0.125, 0]])
        assert dataset.cpgs.rows() == [(PROBES[2], None, None), (PROBES[0], "chr1", 5)]
        assert (dataset.record["cells"]["measured"], dataset.record["stages"]["block"]) == (1, {"method": "boost"})


def test_edits_of_a_result_never_make_a_cell_measured(both_ways, result):
    data = anndata.read_h5ad(result)
    data.X[0, 0], data.X[1, 2] = np.nan, 0.7
    for dataset in both_ways(anndata.concat([data[:1], data[1:]])):  # Concatenating drops uns.
        assert_array_equal(dataset.measured(), np.float32([[np.nan, 0, np.nan], [np.nan, 0.5, np.nan]]))
        assert (dataset.source[0, 0], np.isnan(dataset.betas[1, 2])) == (Source.MISSING, True)
    del data.layers["source"]
    with pytest.raises(MethylfillError, match="filled values would pass for measured"):
        both_ways(data)


def test_what_cannot_be_taken_as_betas(both_ways, read, result, tmp_path):
    var = pd.DataFrame(index=PROBES)
    with pytest.raises(MethylfillError, match="--values percent"):
        both_ways(anndata.AnnData(100 * BETAS, var=var))
    with pytest.raises(MethylfillError, match="zero or missing"):
        both_ways(anndata.AnnData(sparse.csr_matrix(np.float32([[0, 0, 0.5]])), var=var))
    with pytest.raises(MethylfillError, match=r"input\.dat: this h5ad is cut off"):
        read(result.read_bytes()[:-999])
    with h5py.File(result, "r+") as file:
        del file["var/probe_id"]
    with pytest.raises(MethylfillError, match="damaged"):
        read(result)
    h5py.File(tmp_path / "other.h5", "w").close()
    with pytest.raises(MethylfillError, match="not AnnData"):
        read(tmp_path / "other.h5")


@pytest.mark.parametrize("store", [np.float32, sparse.csr_matrix, sparse.csc_matrix])
def test_a_slice_is_read_as_its_copy_is(result, store):
    data = anndata.read_h5ad(result)
    data.X = store(data.X)
    for whole in (data, anndata.read_h5ad(result, backed="r")):
        dataset = from_memory(whole[1:, [0, 2]], ReadOptions())
        assert_array_equal(dataset.betas, BETAS[1:, [0, 2]])
        assert_array_equal(dataset.source, SOURCES[1:, [0, 2]])


def test_a_masked_cell_is_missing():
    data = anndata.AnnData(np.ma.masked_equal(BETAS, BETAS[0, 0]), var=pd.DataFrame(index=PROBES))
    for given in (data, data[:1]):
        assert_array_equal(from_memory(given, ReadOptions()).betas[0], [np.nan, *BETAS[0, 1:]])


def test_any_zeroed_block_of_our_file_is_found(read, result):
    content = result.read_bytes()
    for start in (*range(0, len(content) - 512, 512), len(content) - 512):
        damaged = content[:start] + bytes(512) + content[start + 512 :]
        if damaged != content:
            with pytest.raises(MethylfillError, match="damaged: its checksum"):
                read(damaged)


def test_zeroed_names_in_a_file_with_no_checksum_do_not_hang(read):
    content = (ROOT / "tests/core/result-v1.h5ad").read_bytes()
    assert read(content).samples["sample_id"].to_list() == ["007", "Zoë"]
    start = content.index(b"GCOL") + 64
    with pytest.raises(MethylfillError, match="damaged: some of its names are zeroed"):
        read(content[:start] + bytes(256) + content[start + 256 :])


def test_a_result_that_was_edited_in_place_is_read_as_an_edit(read, result):
    with h5py.File(result, "r+") as file:
        file["X"][0, 0] = np.nan
    assert read(result).source[0, 0] == Source.MISSING

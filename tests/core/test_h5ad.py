from dataclasses import replace
from pathlib import Path

import anndata
import h5py
import numpy as np
import pytest
from polars.testing import assert_frame_equal
from support import dataset_of

from methylfill.core import grid
from methylfill.core.errors import MethylfillError
from methylfill.formats.h5ad.checksum import verify
from methylfill.formats.h5ad.storage import read_h5ad
from methylfill.formats.writing.write import write


def example():
    dataset = dataset_of(
        [[0.25, 0.5, np.nan], [0.75, 1.0, 0.0]],
        {"sample_id": ["007", "Zoë"], "age": [41.5, None], "case/control": ["case", None]},
        chrom=["chr1", "chrY", None],
        pos=[10469, 5, None],
    )
    return replace(
        dataset,
        source=np.array([[0, 1, 7], [0, 0, 3]], np.uint8),
        error=np.array([[0, 0.125, 0], [0, 0, 0.25]], np.float32),
        depth=np.array([[12, 0, 0], [30, 7, 0]], np.uint16),
        record={"stages": {"sporadic": {"method": "boost", "interval_multiplier": 1.5}}},
    )


def assert_is_the_example(found):
    expected = example()
    for layer in ("betas", "source", "error", "depth"):
        np.testing.assert_array_equal(getattr(found, layer)[:, :], getattr(expected, layer))
    assert_frame_equal(found.samples, expected.samples)
    assert found.cpgs.rows() == expected.cpgs.rows()
    assert found.record == expected.record


@pytest.mark.parametrize("memory_cells", [grid.MEMORY_CELLS, 1])
def test_everything_comes_back(memory_cells, monkeypatch, tmp_path):
    monkeypatch.setattr(grid, "MEMORY_CELLS", memory_cells)
    write(example(), tmp_path / "a.h5ad")
    assert_is_the_example(read_h5ad(tmp_path / "a.h5ad"))


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_result_opens_whole(version):
    path = Path(__file__).with_name(f"result-v{version}.h5ad")
    assert verify(path) == (version > 1)
    assert_is_the_example(read_h5ad(path))


def test_anndata_opens_it(tmp_path):
    write(example(), tmp_path / "a.h5ad")
    opened = anndata.read_h5ad(tmp_path / "a.h5ad")
    np.testing.assert_array_equal(opened.X, example().betas)
    np.testing.assert_array_equal(opened.layers["error"], example().error)
    assert opened.obs_names.tolist() == ["007", "Zoë"]
    assert opened.uns["methylfill"]["source_codes"][opened.layers["source"][0, 2]] == "too_uncertain"


def test_a_newer_format_is_refused(tmp_path):
    write(example(), tmp_path / "a.h5ad")
    with h5py.File(tmp_path / "a.h5ad", "r+") as file:
        file["uns/methylfill/format_version"][()] = 99
    with pytest.raises(MethylfillError, match="newer format"):
        read_h5ad(tmp_path / "a.h5ad")

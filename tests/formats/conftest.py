import pytest

from methylfill.core import grid
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import read_inputs
from methylfill.text import input_file as source


@pytest.fixture
def save(tmp_path):
    def write(content, name="input.dat"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """The one dataset in a path, or in a file with this content."""

    def read_one(content, name="input.dat", **options):
        path = save(content, name) if isinstance(content, str | bytes) else content
        (dataset,) = read_inputs([path], ReadOptions(**options))
        return dataset

    return read_one


@pytest.fixture
def on_disk(monkeypatch):
    """Small inputs take the paths of large ones: many blocks, a spool file and grids in HDF5."""
    monkeypatch.setattr(grid, "MEMORY_CELLS", 64)
    monkeypatch.setattr(grid, "BLOCK_CELLS", 64)
    monkeypatch.setattr(source, "BLOCK_BYTES", 500)

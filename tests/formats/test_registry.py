"""A format is one file, here this one, and one line in the registry."""

import json

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.formats import registry
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import read_inputs
from methylfill.formats.reader import Manifest, Reader
from methylfill.formats.writing.write import write


def read_toys(files, reading):
    betas = np.array([json.loads(file.head[3:]) for file in files], np.float32)
    samples = pl.DataFrame({"sample_id": [file.path.stem for file in files]})
    return [Dataset(betas, samples, next(iter(reading.manifests(2, None))).probes)]


def write_toy(dataset, path, layer):
    path.write_text("TOY" + json.dumps(dataset.betas[0].tolist()))


TOY = Reader(lambda file, _: file.head.startswith(b"TOY"), read_toys)


def test_a_new_format_gets_its_files_together_with_a_manifest_and_is_written(monkeypatch, save, tmp_path):
    toy = registry.Format("toy", f"{__name__}:TOY", f"{__name__}:write_toy", (".toy",))
    monkeypatch.setattr(registry, "FORMATS", [toy, *registry.FORMATS])
    paths = [save("TOY[0.5, 0.25]", "a.dat"), save("TOY[1, 0]", "b.dat")]
    manifest = Manifest("toy", pl.DataFrame({"probe_id": ["cg1", "cg2"]}))
    (dataset,) = read_inputs(paths, ReadOptions(), lambda addresses, platform: [manifest])
    assert dataset.betas.tolist() == [[0.5, 0.25], [1, 0]]
    assert dataset.cpgs["probe_id"].to_list() == ["cg1", "cg2"]
    write(dataset, tmp_path / "out.toy")
    assert (tmp_path / "out.toy").read_text() == "TOY[0.5, 0.25]"

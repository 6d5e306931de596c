import re
import shlex

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import ROOT, methylfill

from methylfill.annotation.options import GenomeOptions
from methylfill.core import grid
from methylfill.core.errors import MethylfillError
from methylfill.formats.options import ReadOptions
from methylfill.simulation.cohort import Cohort
from methylfill.simulation.options import SimulateOptions
from methylfill.stages.load import load
from methylfill.stages.simulating import write_cohort

SMALL = {"n_samples": 9, "n_cpgs": 400, "n_platforms": 3}


def read(*paths):
    return load(paths, ReadOptions(), GenomeOptions(offline=True))


@pytest.mark.parametrize("extension", ["tsv", "csv.gz", "parquet", "h5ad"])
def test_every_format_streams_the_same_cohort(tmp_path, monkeypatch, extension):
    monkeypatch.setattr(grid, "BLOCK_CELLS", 500)
    options = SimulateOptions(**SMALL, format=extension)
    names = write_cohort(options, tmp_path)
    assert names == ["annotation.tsv", f"betas.{extension}", "samples.tsv", f"truth.{extension}"]
    for name, expected in (("betas", Cohort(options).observed()), ("truth", Cohort(options).truth())):
        np.testing.assert_array_equal(read(tmp_path / f"{name}.{extension}").betas[:, :], expected.betas[:, :])


def test_files_per_platform_merge_into_the_same_cohort(tmp_path):
    options = SimulateOptions(**SMALL, per_platform=True, truth=False, annotation_table=False)
    assert write_cohort(options, tmp_path) == ["platform1.tsv", "platform2.tsv", "platform3.tsv", "samples.tsv"]
    assert read(tmp_path / "platform1.tsv").shape[1] < 400
    merged = read(*sorted(tmp_path.glob("platform*")))
    in_order = merged.betas[:, :][:, merged.cpgs["probe_id"].arg_sort()]
    np.testing.assert_array_equal(in_order, Cohort(options).observed().betas[:, :])


def test_an_unknown_format_writes_nothing(tmp_path):
    with pytest.raises(MethylfillError, match="names no format"):
        write_cohort(SimulateOptions(format="docx"), tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_example_is_what_its_command_makes(tmp_path):
    example = ROOT / "assets/example"
    command = re.search(r"^methylfill (.*)", (example / "README.md").read_text(), re.MULTILINE)[1]
    methylfill(*shlex.split(command), cwd=tmp_path)
    for name in ("betas.tsv", "samples.tsv", "annotation.tsv"):
        made, kept = (
            pl.read_csv(folder / name, separator="\t", null_values="NA")
            for folder in (tmp_path / "assets/example", example)
        )
        assert_frame_equal(made, kept, abs_tol=1.5e-4)  # Processors may round an exponential differently.

import json
import shutil
import subprocess
import sys

import anndata
import pytest
from support import ROOT, methylfill

EXAMPLE = ROOT / "assets" / "example"
INPUT = (EXAMPLE / "betas.tsv", "--annotation", EXAMPLE / "annotation.tsv", "--offline")


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "methylfill", *map(str, arguments)],
        capture_output=True,
        text=True,
        check=True,
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_imports_no_numerical_library():
    assert not imported_by("--help") & {"numpy", "polars", "pandas", "h5py", "rich"}


def test_the_default_path_imports_no_heavy_library(tmp_path):
    modules = imported_by("impute", *INPUT, "-o", tmp_path / "filled.tsv")
    assert "numpy" in modules
    assert not modules & {"pandas", "pyarrow", "scipy", "sklearn", "matplotlib", "h5py", "keras", "pooch"}


@pytest.mark.parametrize(
    ("stage", "methods"),
    [
        ("sporadic", {"sporadic": "boost"}),
        ("morel", {"sporadic": "buck", "block": "morel-rf"}),
        ("osmi", {"sporadic": "osmi", "block": "osmi", "unshared": "osmi"}),
    ],
)
def test_a_stage_command_names_the_methods_that_ran(stage, methods, tmp_path):
    methylfill(stage, *INPUT, "-o", tmp_path / "filled.h5ad")
    record = json.loads(anndata.read_h5ad(tmp_path / "filled.h5ad").uns["methylfill"]["record"])
    assert {kind: entry["method"] for kind, entry in record["stages"].items()} == methods


@pytest.mark.parametrize("given", ["file", "link", "folder"])
def test_an_input_is_never_overwritten(given, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    shutil.copy(EXAMPLE / "betas.tsv", data)
    (tmp_path / "link.tsv").symlink_to(data / "betas.tsv")
    source = {"file": data / "betas.tsv", "link": tmp_path / "link.tsv", "folder": data}[given]
    done = methylfill("impute", source, "--offline", "-o", data / "betas.tsv", check=False)
    assert done.returncode == 1
    assert "overwrite the input" in done.stderr
    assert (data / "betas.tsv").read_bytes() == (EXAMPLE / "betas.tsv").read_bytes()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (("--method", "bost"), "Choose from: boost"),
        (("--max-error", "nan"), "at least 0"),
        (("--reference", "blod"), "blod"),
        (("--method", "buck", "--max-error", "0.1"), "needs error bars"),
    ],
)
def test_a_bad_option_gets_one_message_and_no_output(option, message, tmp_path):
    done = methylfill("impute", *INPUT, *option, "-o", tmp_path / "filled.tsv", check=False)
    assert done.returncode == 1
    assert message in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())

"""Installed as users install it, with no extra, and run outside the checkout."""

import os
import shutil
import subprocess
import sys

import anndata
import numpy as np
import polars as pl
import pytest
from support import ROOT, shared

pytestmark = pytest.mark.system


def uv(*arguments):
    subprocess.run([shutil.which("uv") or pytest.skip("uv is absent"), "--quiet", *arguments], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_run_works_offline_once_installed(source, tmp_path):
    blood, programs = shared("data/cohorts/blood.parquet"), tmp_path / "venv/bin"
    if source == "wheel":
        uv("build", "--python", sys.executable, "--out-dir", tmp_path, ROOT)  # By the sdist.
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    uv("venv", "--python", sys.executable, programs.parent)
    uv("pip", "install", "--python", programs.parent, "--constraints", ROOT / "requirements/dev.txt", package)

    environment = {"PATH": f"{programs}{os.pathsep}{os.defpath}", "HOME": str(tmp_path)}
    subprocess.run(
        ["methylfill", "run", blood, "--offline", "--outdir", "out"], cwd=tmp_path, env=environment, check=True
    )

    filled = anndata.read_h5ad(tmp_path / "out/betas.h5ad")
    assert filled.shape == pl.read_parquet(blood).drop("probe_id").shape[::-1]
    assert not np.isnan(filled.X).any()
    scores = pl.read_csv(tmp_path / "out/clocks.tsv", separator="\t", null_values="NA", infer_schema_length=None)
    assert scores.filter(clock="horvath2013")["score"].count() == filled.n_obs
    assert "<img" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    helper = subprocess.check_output(["methylfill", "--r-helper"], cwd=tmp_path, env=environment, text=True)
    assert "read_methylfill <- function" in helper
    for script in ROOT.glob("bin/*.py"):
        assert os.access(programs / script.name, os.X_OK)

import shutil

import numpy as np
import polars as pl
import pytest
from support import ROOT

from methylfill.cli.main import build_app

EXAMPLE = ROOT / "assets" / "example"
ODD_NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "$\\frac{a$", "[red]{{ 7*7 }}", "様本 'é' & \"ü\"", "007"]


@pytest.fixture(scope="session")
def cli():
    app = build_app()
    return lambda *arguments: app([*map(str, arguments), "--offline"], standalone_mode=False)


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The example with awkward text wherever a user can write some, a failed sample and a confounded column."""
    folder = tmp_path_factory.mktemp("study")
    betas = pl.read_csv(EXAMPLE / "betas.tsv", separator="\t", null_values="NA")
    sheet = pl.read_csv(EXAMPLE / "samples.tsv", separator="\t")
    names = dict(zip(sheet["sample_id"], ODD_NAMES, strict=False))
    kept = pl.Series(np.random.default_rng(0).random(betas.height) > 0.25)
    betas = betas.with_columns(pl.when(kept).then(pl.nth(1))).rename(names)
    sheet = sheet.with_columns(
        pl.col("sample_id").replace(names),
        pl.format("<i>{}</i>", "platform").alias("platform"),
        pl.col("platform").alias("<script>site"),
    )
    betas.write_csv(folder / "betas.csv")
    sheet.write_csv(folder / "samples.csv")
    shutil.copy(EXAMPLE / "annotation.tsv", folder)
    return folder


@pytest.fixture(scope="session")
def result(cli, study):
    """The folder of a whole run, which also holds the inputs."""
    inputs = [study / "betas.csv", "--samples", study / "samples.csv", "--annotation", study / "annotation.tsv"]
    cli("run", *inputs, "--outdir", study)
    return study


@pytest.fixture(scope="session")
def odd_names():
    return ODD_NAMES

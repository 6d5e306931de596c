"""The pipeline's two tasks, with the options that its schema gives each, make what one `run` makes."""

import json

import numpy as np
import polars as pl
import pytest
from pipeline import assert_same_results
from support import ROOT

from methylfill.cli.main import build_app
from methylfill.core.options import flag

SCHEMA = json.loads((ROOT / "nextflow_schema.json").read_text())
DATA = ROOT / "galaxy/test-data"


def command(stage, inputs, output, settings):
    words = [stage, *inputs, "-o", output, "--offline"]
    for name in SCHEMA["x-stage-defaults"][stage].keys() & settings.keys():
        words += [flag(name)] if settings[name] is True else [flag(name), settings[name]]
    words = list(map(str, words))
    build_app(words)(words, standalone_mode=False)


def with_trait(folder):
    settings = {"samples": DATA / "samples.tsv", "trait": "age", "max_cpg_missing": 0.55, "max_error": 0.02}
    return [DATA / "platform1.tsv", DATA / "platform2.tsv"], settings | {"cell_reference": DATA / "cell_types.tsv"}


def each_alone(folder):
    pl.read_csv(DATA / "platform1.tsv", separator="\t", null_values="NA")[:, :3].write_csv(folder / "two.csv")
    return [folder / "two.csv"], {"each_alone": True}


def denoised(folder):
    return [DATA / "left.cov", DATA / "right.cov"], {"denoise": True}


def bridged(folder):
    first = pl.read_csv(DATA / "platform1.tsv", separator="\t", null_values="NA")
    bias = np.random.default_rng(0).normal(0, 0.03, first.height)
    first.with_columns((pl.col(pl.Float64) + bias).clip(0, 1)).head(220).write_csv(folder / "again.csv")
    return [DATA / "platform1.tsv", folder / "again.csv"], {}


@pytest.mark.slow
@pytest.mark.parametrize("case", [with_trait, each_alone, denoised, bridged])
def test_impute_and_then_run_equal_run(case, tmp_path):
    inputs, settings = case(tmp_path)
    settings |= {"annotation": DATA / "annotation.tsv", "clocks": "hannum"}
    command("run", inputs, tmp_path / "whole", settings)
    command("impute", inputs, tmp_path / "filled.h5ad", settings)
    later = {name: value for name, value in settings.items() if name not in SCHEMA["x-applied-by-loading"]}
    command("run", [tmp_path / "filled.h5ad"], tmp_path / "second", later)
    assert_same_results(tmp_path / "second", tmp_path / "whole")

"""A new stage and a new clock are one file each, added to a copy of the package."""

import json
import os
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest
from support import ROOT, methylfill

TOY_STAGE = """
from dataclasses import dataclass

from methylfill.core.options import OptionGroup, option
from methylfill.stages.stage import LOADING, Output, RunStep, Stage, table_file

HIGH = Output("high", "high.tsv", "How many of each sample's betas are high.")


@dataclass(frozen=True, kw_only=True)
class ToyOptions(OptionGroup):
    title = "Toy"

    toy_limit: float = option(0.5, "Count the betas above this.", minimum=0, maximum=1)


def step(job):
    counts = (job.dataset.measured() > job[ToyOptions].toy_limit).sum(axis=1)
    job.keep(HIGH, job.dataset.samples.select("sample_id").with_columns(high=counts))


def work(job):
    job.load()
    step(job)


STAGE = Stage(
    name="toy",
    summary="Count high betas.",
    order=50,
    work=work,
    options=(ToyOptions, *LOADING),
    destinations=(table_file(HIGH),),
    in_run=RunStep(step, (ToyOptions,)),
    returns=HIGH,
)
"""
TOY_CLOCK = """
from methylfill.scoring.entry import ClockEntry


def build(supplies):
    import numpy as np
    import polars as pl

    from methylfill.scoring.kinds.linear import Linear

    return Linear(pl.Series(["cg02", "cg03"]), np.array([10.0, 100.0]), intercept=1)


ENTRIES = [ClockEntry("toy-clock", build, "years", "No paper")]
"""
IN_PYTHON = """
import sys, methylfill
assert "toy_limit" in methylfill.toy.__doc__
assert methylfill.toy(sys.argv[1], toy_limit=0.45, offline=True)["high"].tolist() == [1, 2, 2]
assert methylfill.clocks(sys.argv[1], clocks="toy-clock", offline=True)["score"].round(3).tolist() == [49, 60, 68]
"""
GENERATE = """
import json, scripts.wrappers
print(json.dumps({str(path): text for path, text in scripts.wrappers.generated().items()}))
"""


@pytest.fixture(scope="module")
def with_toys(tmp_path_factory):
    """The environment in which methylfill is the copy."""
    folder = tmp_path_factory.mktemp("toys")
    package = shutil.copytree(ROOT / "src" / "methylfill", folder / "methylfill")
    (package / "stages" / "commands" / "toy.py").write_text(TOY_STAGE)
    (package / "scoring" / "catalogue" / "toy.py").write_text(TOY_CLOCK)
    return os.environ | {"PYTHONPATH": str(folder)}


def test_the_command_line_has_both_alone_and_in_a_run(with_toys, small, tmp_path):
    assert "--toy-limit" in methylfill("toy", "--help", env=with_toys).stdout
    assert "toy-clock" in methylfill("clocks", "--list", env=with_toys).stdout
    options = ("--toy-limit", 0.45, "--clocks", "toy-clock", "--method", "mean", "--offline")
    methylfill("run", small, *options, "-o", tmp_path / "out", env=with_toys)
    assert (tmp_path / "out" / "high.tsv").read_text() == "sample_id\thigh\na\t1\nb\t2\nc\t2\n"
    assert "\nb\ttoy-clock\t60" in (tmp_path / "out" / "clocks.tsv").read_text()


def test_python_has_both(with_toys, small):
    done = subprocess.run([sys.executable, "-c", IN_PYTHON, small], env=with_toys, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()


def test_freshly_generated_modules_schema_and_forms_have_both(with_toys):
    done = subprocess.run([sys.executable, "-c", GENERATE], cwd=ROOT, env=with_toys, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    files = json.loads(done.stdout)

    assert 'path("${prefix}.tsv"), emit: high' in files["modules/local/toy/main.nf"]
    assert 'main(["toy"])' in files["bin/methylfill_toy.py"]
    assert 'path("high.tsv"), emit: high' in files["modules/local/run/main.nf"]
    assert "METHYLFILL_RUN.out.high" in files["workflows/methylfill.nf"]
    schema = json.loads(files["nextflow_schema.json"])
    assert schema["$defs"]["toy_options"]["properties"]["toy_limit"]["maximum"] == 1
    assert schema["x-stage-defaults"]["run"]["toy_limit"] == 0.5
    assert "toy_limit = 0.5" in files["conf/params.config"]

    for tool in ("toy", "run"):
        output = ET.fromstring(files[f"galaxy/methylfill_{tool}.xml"]).find("outputs/data[@name='high']")
        assert output.get("from_work_dir") == "results/high.tsv"
    assert "--output results/high.tsv" in files["galaxy/methylfill_toy.xml"]
    forms = ET.fromstring(files["galaxy/options.xml"])
    assert forms.find(".//param[@argument='--toy-limit']").get("value") == "0.5"
    assert forms.find("xml[@name='toy_form']/expand[@macro='toy_limit']") is not None
    assert forms.find(".//param[@name='clocks_some']/option[@value='toy-clock']") is not None

"""Each tutorial's commands, run as they stand in the manual, give what its text promises."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def follow(tmp_path):
    def run(name):
        text = (ROOT / "docs/tutorials" / f"{name}.md").read_text(encoding="utf-8")
        script = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return lambda file, index=0: pd.read_csv(tmp_path / file, sep="\t", index_col=index)

    return run


def test_one_sample_to_an_age(follow):
    read = follow("one-sample")
    hannum = read("ages/clocks.tsv", "clock").loc["hannum"]
    assert read("one/samples.tsv")["age"].item() == 81.3
    assert hannum["score"] == pytest.approx(81.3, abs=5)
    assert hannum["lower"] < hannum["score"] < hannum["upper"]
    assert (hannum["tissue"], hannum["n_imputed"] > 0) == ("blood", True)


def test_two_platforms_to_a_list_of_cpgs(follow):
    read = follow("two-platforms")
    tests, truth, sheet = read("tests/cpg_tests.tsv"), read("study/truth.tsv"), read("study/samples.tsv")
    second = (sheet["group"] == "group2").to_numpy()
    true_effect = (truth.loc[:, second].mean(axis=1) - truth.loc[:, ~second].mean(axis=1))[tests.index]
    hits = tests["q"] <= 0.05
    assert 0.08 < hits.mean() < 0.15
    assert np.corrcoef(tests["effect"][hits], true_effect[hits])[0, 1] > 0.98
    assert read("measured_m_values.tsv").isna().to_numpy().mean() > 0.1


def test_two_visits_with_bridge_samples(follow):
    read = follow("two-visits")
    change = read("change/mean_change.tsv")
    assert change["mean_change"].tolist() == pytest.approx([2, 2, 2], abs=0.5)
    assert ((change["lower"] < 2) & (change["upper"] > 2)).all()
    assert read("uncorrected/mean_change.tsv").loc["phenoage", "mean_change"] > 4
    assert "That moves phenoage by +" in read("change/qc/warnings.tsv", "code").loc["platform-shift", "message"]


def test_shallow_sequencing(follow, tmp_path):
    read = follow("shallow-sequencing")
    betas, lower, upper = (read(f"{name}.tsv") for name in ("betas", "lower", "upper"))
    truth = read("reads/truth.tsv").loc[betas.index]
    calls = pd.read_csv(tmp_path / "reads/sim01.bismark.cov", sep="\t", header=None)
    raw = (calls[3] / 100).set_axis(calls[0] + ":" + calls[1].astype(str))
    assert (betas - truth)["sim01"][raw.index].abs().mean() < 0.6 * (raw - truth["sim01"]).abs().mean()
    assert 0.85 < ((lower <= truth) & (truth <= upper)).to_numpy().mean() < 0.96

"""The registry, the options, the listing and the manual agree, and gaps go to the right methods."""

import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest
from cohorts import betas_of, filled, on_platforms, with_gaps
from support import ROOT
from typer.testing import CliRunner

from methylfill.cli.main import build_app
from methylfill.core.errors import MethylfillError
from methylfill.core.options import flag
from methylfill.filling.options import FillOptions, option_names
from methylfill.filling.registry import ALL_KINDS, METHODS

GENERAL = {"method", "sporadic_method", "reference", "max_error", "denoise", "seed", "self_check"}


def test_every_option_belongs_to_a_method():
    tuning = {name for method in METHODS.values() for name in method.options}
    assert tuning | GENERAL == {declared.name for declared in fields(FillOptions)}


def test_a_command_lists_only_the_options_that_it_can_use():
    assert all(issubclass(FillOptions, method.tuning) for method in METHODS.values())
    assert option_names()[0] == "method"
    assert set(option_names(["unshared"], ["osmi", "knn"])) == GENERAL - {"sporadic_method"} | {"ignore_strand"}
    assert {"trees", "rank"} <= set(option_names(["sporadic"]))
    assert not {"epochs", "svr_cost"} & set(option_names(["sporadic"]))


def test_the_manual_has_every_method_and_option():
    manual = (ROOT / "docs" / "methods.md").read_text(encoding="utf-8")
    names = [*METHODS, *(flag(declared.name) for declared in fields(FillOptions))]
    assert [name for name in names if f"`{name}`" not in manual and f"`{name} " not in manual] == []


def test_the_listing():
    table, tsv = (CliRunner().invoke(build_app(), ["methods", *extra]).output.splitlines() for extra in ([], ["--tsv"]))
    assert [line.split()[0] for line in table[1 : len(METHODS) + 1]] == list(METHODS)
    rows = {line.split("\t")[0]: line.split("\t") for line in tsv[1:]}
    assert rows["morel-dnn"][1:3] == ["block", "cohort,keras"]
    assert rows["osmi"][4] == "--ignore-strand"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "boost boost boost"),
        ({"method": "osmi"}, "osmi osmi osmi"),
        ({"method": "knn"}, "knn knn boost"),
        ({"method": "morel-rf"}, "buck morel-rf boost"),
        ({"method": "morel-rf", "sporadic_method": "em"}, "em morel-rf boost"),
        ({"method": "mean", "axis": "sample"}, "mean mean mean"),
        ({"method": "window", "axis": "cpg"}, "window window boost"),
    ],
)
def test_routing(options, expected):
    assert " ".join(map(FillOptions(**options).method_for, ALL_KINDS)) == expected


def test_a_method_with_nothing_to_fill_is_reported():
    result = filled(on_platforms(with_gaps(betas_of(4, 50))), "morel-rf")
    assert list(result.record["stages"]) == ["sporadic"]
    assert "morel-rf filled nothing" in result.record["notices"][-1]["message"]
    assert "come from buck" in result.record["notices"][-1]["message"]
    assert not np.isnan(result.betas).any()


@pytest.mark.parametrize("name", ["model", "save_model"])
def test_model_files_are_only_for_the_network(name):
    with pytest.raises(MethylfillError, match="is for morel-dnn, not boost"):
        FillOptions(**{name: "networks.npz"})


def test_only_the_forests_import_more_than_numpy():
    script = """
import sys
from methylfill.filling.registry import METHODS
from methylfill.filling.fill import imputer
for name in METHODS.keys() - {"morel-rf", "missforest"}:
    imputer(METHODS[name])
print(*sorted({"sklearn", "scipy", "pandas", "keras", "jax"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"

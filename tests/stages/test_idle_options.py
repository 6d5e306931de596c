import re
from dataclasses import fields

import pytest

import methylfill
from methylfill.stages.idle import NEEDS
from methylfill.stages.registry import STAGES


def idle(printed):
    return re.findall(r"Warning: (\S+) had no effect", printed)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("clocks --clocks none --trees 5 --max-error 0.001", "--max-error --trees"),
        ("impute --method constant --fill-value 0.3 --no-self-check", ""),
        ("impute --method mean --sporadic-method constant --fill-value 0.3 --rank 2", "--rank"),
        ("impute --method constant --min-depth 10 --ignore-extra-samples", "--ignore-extra-samples --min-depth"),
        ("import --values beta --min-depth 5 --samples-in columns", ""),
        ("clocks --clocks none --no-bmiq --cell-reference blood12", "--cell-reference --no-bmiq"),
        ("import --probes-only", "--probes-only"),
    ],
)
def test_each_option_without_effect_is_named(cli, small, tmp_path, words, expected):
    assert sorted(idle(cli(*words.split(), small, "-o", tmp_path / "out.tsv"))) == expected.split()


@pytest.mark.parametrize(
    ("value", "words", "expected"),
    [
        ("0.4", "--seed 1 --reference blood --method knn --neighbours 1", "--neighbours --reference --seed"),
        (
            "0.4",
            "--no-bridge --filled-as-measured --sporadic-method mean",
            "--filled-as-measured --no-bridge --sporadic-method",
        ),
        ("NA", "--seed 1 --reference blood --method knn --neighbours 1", "--reference"),
        ("NA", "--method morel-rf --trees 5 --sporadic-method mean", "--trees"),
    ],
)
def test_options_for_gaps_that_are_not_there(cli, tmp_path, value, words, expected):
    rows = [f"cg{number:08},0.{number}1,0.{number}2,0.{number}3" for number in range(1, 10)]
    (tmp_path / "b.csv").write_text("\n".join(["probe_id,A,B,C", *rows, f"cg00000010,0.5,0.6,{value}"]))
    printed = cli("impute", tmp_path / "b.csv", *words.split(), "--offline", "-o", tmp_path / "out.tsv")
    assert sorted(idle(printed)) == expected.split()


def test_a_result_is_not_read_as_m_values(cli, small, tmp_path):
    assert not idle(cli("import", small, "--values", "m", "-o", tmp_path / "a.h5ad"))
    assert idle(cli("export", tmp_path / "a.h5ad", "--values", "m", "-o", tmp_path / "a.tsv")) == ["--values"]


def test_calls_use_the_options_for_calls(cli, tmp_path):
    (tmp_path / "a.cov").write_text("chr1\t100\t100\t50\t5\t5\nchr1\t200\t200\t100\t3\t0\n")
    printed = cli("import", tmp_path / "a.cov", "--min-depth", 2, "--samples-in", "rows", "-o", tmp_path / "a.h5ad")
    assert idle(printed) == ["--samples-in"]


def test_python_warns_too(small):
    with pytest.warns(methylfill.MethylfillWarning, match="--trees had no effect"):
        methylfill.impute(small, method="constant", trees=5, offline=True)


def test_the_rules_name_real_options():
    known = {name: {each.name for group in stage.options for each in fields(group)} for name, stage in STAGES.items()}
    assert {name for names, _, _ in NEEDS for name in names} <= set().union(*known.values())
    for name, stage in STAGES.items():
        assert {*stage.unused, *stage.rare, *stage.defaults} <= known[name]

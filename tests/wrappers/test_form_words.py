"""What a Galaxy job says and leaves, without a server."""

import ast
import json
import re
import subprocess
import sys

import polars as pl
import pytest
from support import ROOT

from methylfill.wrappers.form_words import FormWords, remedy_first

FORMS_FILE = ROOT / "galaxy/forms.json"
FORMS = json.loads(FORMS_FILE.read_bytes())
WORDS = FormWords(FORMS["fields"], FORMS["tools"]["run"]["sections"], FORMS["phrases"], {"input1.csv": "--seed <b>"})
DATA = ROOT / "galaxy/test-data"


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("Give --values m.", "Set “The matrix holds” to “M-values” (under “How to read the files”)."),
        ("Or give --min-depth 1.", "Or set “Fewest reads” to 1 (under “How to read the files”)."),
        ("Give --no-self-check.", "Switch off “Check the filling on hidden values” (under “More on filling”)."),
        ("Give --annotation or --islands.", "Fill in “Your own CpG positions” or “CpG islands”."),
        ("Give --trait age.", "Set “Trait to test each CpG against” to age."),
        ("It is in `qc/cpg_qc.tsv.gz`.", "It is in “cpg_qc” of the Quality tables."),
        ("input1.csv, line 3: not input11.csv", "“--seed <b>”, line 3: not input11.csv"),
        ("Run Bismark without --CX or --zero_based.", "Run Bismark without --CX or --zero_based."),
    ],
)
def test_options_and_files_take_the_names_on_the_form(message, reworded):
    assert WORDS.reword(message) == reworded


def test_the_whole_remedy_comes_first():
    message = "a.tsv: 1.5 is no beta. It is large. If it is an M-value, say so. Otherwise correct it."
    assert (
        remedy_first(message)
        == "If it is an M-value, say so. Otherwise correct it. a.tsv: 1.5 is no beta. It is large."
    )


def test_no_message_keeps_the_flag_of_a_field():
    texts = [
        node.value
        for path in (ROOT / "src/methylfill").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "--" in node.value
    ]
    assert len(texts) > 100
    left = {flag for text in texts for flag in re.findall(r"--[a-z][\w-]*", WORDS.reword(text))}
    assert not left & set(FORMS["fields"])


def job(folder, tool, data, *arguments):
    (folder / "input1.csv").symlink_to(DATA / data)
    (folder / "names.json").write_text(json.dumps({"input1.csv": "Zoë's <b>data", "annotation.tsv": "My CpGs (hg19)"}))
    command = [sys.executable, ROOT / "bin/methylfill_galaxy.py", FORMS_FILE, tool, "input1.csv", "--offline"]
    return subprocess.run([*command, "--names", "names.json", *arguments], cwd=folder, capture_output=True, text=True)


def test_a_failure_starts_with_its_remedy_and_names_the_dataset(tmp_path):
    failed = job(tmp_path, "import", "percent.tsv", "--output", "results/imported.h5ad")
    assert failed.returncode == 1
    assert "set “The matrix holds” to “Percentages, 0 to 100”" in failed.stderr[:120]
    assert "Zoë's <b>data" in failed.stderr
    assert "input1" not in failed.stderr


def test_the_name_of_a_dataset_of_positions_states_its_build(tmp_path):
    (tmp_path / "annotation.tsv").symlink_to(DATA / "annotation.tsv")
    done = job(
        tmp_path, "qc", "one_sample.csv", "--annotation", "annotation.tsv", "--genome", "hg38", "-o", "results/qc"
    )
    assert done.returncode == 1
    assert "“My CpGs (hg19)”" in done.stderr


def test_a_run_leaves_a_plain_summary_and_nothing_empty(tmp_path):
    assert job(tmp_path, "run", "one_sample.csv", "--clocks", "hannum", "--outdir", "results").returncode == 0
    summary = pl.read_csv(tmp_path / "summary.tsv", separator="\t")
    assert summary["kind"][0] == "Warning"
    assert "“Your own CpG positions”" in summary["message"][0]
    assert summary["message"].str.contains(r"hannum: \d+\.\d years").any()
    assert "an age" in (tmp_path / "results/age_note.tsv").read_text()
    assert "neutrophil" in (tmp_path / "further/Cell fractions.tsv").read_text()
    page = (tmp_path / "results/report.html").read_text().partition("</style>")[2]
    assert "<b>data" not in page
    assert "“Your own CpG positions”" in page
    assert not re.search(r"--annotation|methylfill annotation|\.tsv", page)


def test_the_source_of_a_report_starts_with_the_main_points_as_text(tmp_path):
    sample = (DATA / "one_sample.csv").read_text().partition("\n")[2]
    (tmp_path / "sample.csv").write_text(f"probe_id,a --> <b>\n{sample}")
    assert job(tmp_path, "run", tmp_path / "sample.csv", "--clocks", "hannum", "--outdir", "results").returncode == 0
    before, preface, _ = re.split("<!--|-->", (tmp_path / "results/report.html").read_text())
    assert "charset" in before
    assert len(before) < 100
    assert "Download" in preface[:200]
    assert re.search(r"hannum: \d+\.\d years", preface)
    assert "a --&gt; &lt;b&gt;" in preface


def test_the_report_says_that_the_check_was_switched_off(tmp_path):
    done = job(tmp_path, "run", "platform1.tsv", "--method", "mean", "--no-self-check", "--outdir", "results")
    assert done.returncode == 0
    page = (tmp_path / "results/report.html").read_text()
    assert "the check was switched off" in page
    assert "too few measured values" not in page

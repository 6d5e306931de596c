"""What the pipeline accepts and refuses before any cohort starts. tests/wrappers has the checks made in Python."""

import json
from pathlib import Path

import pytest
from pipeline import EXAMPLE, NO_TYPE_DETECTION, config, nextflow, pipeline
from support import ROOT

pytestmark = pytest.mark.system

FILES = {
    "a.tsv": "probe_id\tone\n",
    "b.tsv": "probe_id\ttwo\n",
    "plain.txt": 'sample_id\tscore\n"a\tb"\t1\n',
    "bridged.txt": "sample_id\tscore\tscore_uncorrected\nc\t2\t3\n",
    "price$1.tsv": "",
    "a[1].tsv": "",
    "old/betas.h5ad": "",
    "old/qc/samples.tsv": "",
    "mine/betas.tsv.gz": "my own",
}
REFUSED = {
    "--input is missing": {"input": None},
    "--outdir is missing": {"outdir": None},
    "--offline is 'maybe'. It must be true or false": {"offline": "maybe"},
    "--samples needs a value": {"samples": True},
    "--annotation needs a value": {"annotation": "true"},
    "liver does not exist. Give a file or one of": {"reference": "liver"},
    "old is a folder": {"samples": "old"},
    "a.tsv is a file": {"annotation_dir": "a.tsv"},
    "no file matches": {"input": "*.parquet"},
    "the path holds '$'": {"input": "price$1.tsv"},
    "the path holds '['": {"samples": "a[1].tsv"},
    "old/betas.h5ad. Choose another folder": {"input": "old/betas.h5ad", "outdir": "old"},
    "qc/samples.tsv. Choose another folder": {"samples": "old/qc/samples.tsv", "outdir": "old"},
    "mine/betas.tsv.gz, which methylfill did not write": {"outdir": "mine"},
    "old. Choose another folder": {"input": "old", "outdir": "old"},
}
ACCEPTED = {
    "typed": {"tsv": False, "offline": False, "seed": 5, "max_error": 0.1, "genome": "GRCm39", "target": "EPICv2"},
    "text": {
        "tsv": "false",
        "offline": "false",
        "seed": "5",
        "max_error": "0.1",
        "genome": "GRCm39",
        "target": "EPICv2",
    },
    "beside": {"outdir": "mine", "tsv": False},
    "glob": {"input": "{b,a}.tsv"},
    "folder": {"input": "old"},
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checks")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    cases = {name: {"input": "a.tsv", "outdir": "out"} | given for name, given in (REFUSED | ACCEPTED).items()}
    (folder / "cases.json").write_text(json.dumps(cases))
    nextflow(folder, "run", Path(__file__).with_name("checks.nf"))
    return json.loads((folder / "outcomes.json").read_text()) | {"gathered": (folder / "gathered.tsv").read_text()}


@pytest.mark.parametrize("message", REFUSED)
def test_a_fault_is_refused_with_its_cause(outcomes, message):
    assert message in outcomes[message]["refusal"]


def test_text_means_the_same_as_typed_values(outcomes):
    words = ["--no-tsv", "--max-error", "0.1", "--seed", "5", "--genome", "GRCm39", "--target", "EPICv2"]
    assert outcomes["typed"]["words"]["run"] == outcomes["text"]["words"]["run"] == words


def test_a_stage_with_a_default_of_its_own_is_told_the_pipelines(outcomes):
    assert outcomes["folder"]["words"] == {"run": [], "morel": ["--method", "boost"]}


def test_a_users_file_may_stay_where_no_result_takes_its_name(outcomes):
    assert "refusal" not in outcomes["beside"]


def test_the_scores_of_cohorts_are_stacked_by_column(outcomes):
    assert outcomes["gathered"].splitlines() == [
        "cohort\tsample_id\tscore\tscore_uncorrected",
        "bridged\tc\t2\t3",
        'plain\t"a\tb"\t1\tNA',
    ]


def test_a_glob_is_sorted_and_the_order_of_files_counts_for_resume(outcomes):
    assert outcomes["glob"]["files"] == ["a.tsv", "b.tsv"]
    assert len(set(outcomes["glob"]["digests"])) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--input", EXAMPLE / "betas.tsv", "second.tsv"], "Unexpected argument 'second.tsv'"),
        (["--seed", 1, "--seed", 2], "--seed is given more than once"),
        (["--max-error", 0.1], "Did you mean --max_error?"),
        (["--min_measured", 2], "--min_measured is 2.0. It must be at most 1"),
        (["--input", "sheet.csv"], "sheet.csv, row 2: "),
    ],
    ids=["stray", "repeated", "kebab", "value", "absent"],
)
def test_a_bad_command_line_starts_no_cohort(tmp_path, arguments, message):
    (tmp_path / "sheet.csv").write_text(f"file\n{EXAMPLE}/betas.tsv\nabsent.tsv\n")
    launch = pipeline(tmp_path, "-profile", "test", *arguments, succeeds=False)
    assert message in launch.output
    assert set(launch.stages()) <= {"check_launch"}


def test_help_lists_every_parameter_and_writes_nothing(tmp_path):
    output = nextflow(tmp_path, "run", ROOT, "--help", "--outdir", "results", env=NO_TYPE_DETECTION)
    for group in json.loads((ROOT / "nextflow_schema.json").read_text())["$defs"].values():
        for name, rule in group["properties"].items():
            assert f"--{name} {rule['description']}" in " ".join(output.split())
    assert not (tmp_path / "results").exists()


def test_stub_with_an_institutional_profile(tmp_path):
    (tmp_path / "nfcore_custom.config").write_text("profiles { ours { params.project = 'p1' } }")
    (tmp_path / "sheet.csv").write_text(f"cohort,file\na,{EXAMPLE}/betas.tsv\nb,{EXAMPLE}/betas.tsv\n")
    (tmp_path / "results/a/qc").mkdir(parents=True)
    (tmp_path / "results/a/qc/notes.txt").write_text("mine")
    arguments = ["--input", "sheet.csv", "--custom_config_base", tmp_path, "-profile", "ours", "-stub"]
    launch = pipeline(tmp_path, *arguments, *config(tmp_path, "process.resourceLimits = [cpus: 1, memory: 1.GB]"))
    assert "Unknown parameter --project is ignored" in launch.output
    assert launch.stages().count("annotation_fetch") == 1
    assert launch.stages().count("impute") == 2
    assert sorted(path.name for path in launch.outdir.glob("b/*.h5ad")) == ["betas.h5ad"]
    assert (launch.outdir / "a/qc/notes.txt").read_text() == "mine"

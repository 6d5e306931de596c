"""What the pipeline accepts and refuses before any task."""

import json
from pathlib import Path

import pytest
from pipeline import EXAMPLE, NO_TYPE_DETECTION, config, nextflow, pipeline
from support import ROOT

pytestmark = pytest.mark.system

FILES = {
    "a.tsv": "probe_id\tone\n",
    "b.tsv": "probe_id\ttwo\n",
    "price$1.tsv": "",
    "a[1].tsv": "",
    "old/betas.h5ad": "",
    "old/qc/samples.tsv": "",
    "sheets/plain.tsv": "file\n../b.tsv\n\n../a.tsv\n",
    "sheets/three.csv": 'cohort,file,samples,note\n"a,b",../a.tsv,../b.tsv,\na b,../a.tsv,,x\n007,../old\n',
    "no_file.csv": "cohort,path\nx,a.tsv\n",
    "no_rows.csv": "file\n",
    "absent.csv": "file\na.tsv\nc.tsv\n",
    "twice.csv": "file\na.tsv\n./a.tsv\n",
    "ragged.csv": "cohort,file\nx,y,a.tsv\n",
    "blank.csv": "cohort,file\n,a.tsv\n",
    "escape.csv": "cohort,file\n../x,a.tsv\n",
    "formula.csv": "cohort,file\n=1+1,a.tsv\n",
    "taken.csv": "cohort,file\nMultiQC,a.tsv\n",
    "case.csv": "cohort,file\nx,a.tsv\nX,b.tsv\n",
    "two_sheets.csv": "file,samples\na.tsv,a.tsv\nb.tsv,b.tsv\n",
    "latin_data.csv": "probe_id,Zoë\n",
    "latin.csv": "cohort,file\ncôlon,a.tsv\n",
}
REFUSED = {
    "--input is missing": {"input": None},
    "--outdir is missing": {"outdir": None},
    "--method is 'bost'. Choose from: boost": {"method": "bost"},
    "--genome is 'hg18'": {"genome": "hg18"},
    "--seed is '1.5'. It must be a whole number": {"seed": 1.5},
    "--max_error is 'NaN'. It must be a number": {"max_error": "NaN"},
    "--max_error is '2'. It must be at most 1": {"max_error": "2"},
    "--shards is '0'. It must be at least 1": {"shards": 0},
    "--offline is 'maybe'. It must be true or false": {"offline": "maybe"},
    "--samples needs a value": {"samples": True},
    "--annotation needs a value": {"annotation": "true"},
    "--clocks is 'hannum,horvat'": {"clocks": "hannum,horvat"},
    "liver does not exist. Give a file, 'blood' or 'none'": {"reference": "liver"},
    "old is a folder": {"samples": "old"},
    "a.tsv is a file": {"annotation_dir": "a.tsv"},
    "Did you mean --max_error?": {"maxError": 0.1},
    "Did you mean --method?": {"mehtod": "knn"},
    "Did you mean --clocks?": {"clock": "hannum"},
    "Did you mean --tsv false?": {"noTsv": True},
    "no --threads": {"threads": 4},
    "no --save_model": {"saveModel": "x"},
    "only with the method boost": {"shards": 2, "method": "osmi"},
    "Choose one of them": {"shards": 2, "one_task": True},
    "no file matches": {"input": "*.parquet"},
    "the path holds '$'": {"input": "price$1.tsv"},
    "the path holds '['": {"samples": "a[1].tsv"},
    "needs one column named 'file'": {"input": "no_file.csv"},
    "lists no file": {"input": "no_rows.csv"},
    "absent.csv, line 3": {"input": "absent.csv"},
    "already in this cohort": {"input": "twice.csv"},
    "there are 3 fields": {"input": "ragged.csv"},
    "'cohort' is empty": {"input": "blank.csv"},
    "'../x' cannot name a cohort": {"input": "escape.csv"},
    "'=1+1' cannot name a cohort": {"input": "formula.csv"},
    "'MultiQC' cannot name a cohort": {"input": "taken.csv"},
    "differ only in case": {"input": "case.csv"},
    "already has the sample sheet": {"input": "two_sheets.csv"},
    "not UTF-8": {"input": "latin.csv"},
    "old/betas.h5ad. Choose another folder": {"input": "old/betas.h5ad", "outdir": "old"},
    "qc/samples.tsv. Choose another folder": {"samples": "old/qc/samples.tsv", "outdir": "old"},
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
    "site": {"genomes": {}, "max_memory": "8.GB", "max_cpus": 4, "max_time": "1.h", "project": "x", "email": "x"},
    "glob": {"input": "{b,a}.tsv"},
    "folder": {"input": "old"},
    "latin": {"input": "latin_data.csv"},
    "plain": {"input": "sheets/plain.tsv"},
    "three": {"input": "sheets/three.csv"},
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checks")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="latin-1")
    cases = {name: {"input": "a.tsv", "outdir": "out"} | given for name, given in (REFUSED | ACCEPTED).items()}
    (folder / "cases.json").write_text(json.dumps(cases))
    nextflow(folder, "run", Path(__file__).with_name("checks.nf"))
    return json.loads((folder / "outcomes.json").read_text())


@pytest.mark.parametrize("message", REFUSED)
def test_a_fault_is_refused_with_its_cause(outcomes, message):
    assert message in outcomes[message]["refusal"]


def test_text_means_the_same_as_typed_values(outcomes):
    words = ["--no-tsv", "--genome", "GRCm39", "--target", "EPICv2", "--max-error", "0.1", "--seed", "5"]
    assert outcomes["typed"]["words"] == outcomes["text"]["words"] == words


def test_the_parameters_of_a_site_are_let_through(outcomes):
    assert outcomes["site"]["words"] == []


@pytest.mark.parametrize(
    ("case", "names"), [("glob", ["a.tsv", "b.tsv"]), ("plain", ["b.tsv", "a.tsv"]), ("folder", ["old"])]
)
def test_a_glob_is_sorted_and_a_sheet_keeps_its_order(outcomes, case, names):
    [cohort] = outcomes[case]["cohorts"]
    assert [Path(name).name for name in cohort["files"]] == names
    assert cohort["folder"] == ""


def test_a_data_file_need_not_be_utf8(outcomes):
    assert len(outcomes["latin"]["cohorts"]) == 1


def test_the_order_of_files_counts_for_resume(outcomes):
    assert outcomes["glob"]["cohorts"][0]["contents"] != outcomes["plain"]["cohorts"][0]["contents"]


def test_cohorts_get_their_own_folders_ids_and_sheets(outcomes):
    found = [(cohort["folder"], cohort["id"], cohort["samples"]) for cohort in outcomes["three"]["cohorts"]]
    assert found == [("a,b", "a_b.1", "b.tsv"), ("a b", "a_b.2", None), ("007", "007", None)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--input", EXAMPLE / "betas.tsv", "second.tsv"], "Unexpected argument 'second.tsv'"),
        (["--seed", 1, "--seed", 2], "--seed is given more than once"),
        (["--max-error", 0.1], "Did you mean --max_error?"),
        (["--input", "absent.tsv"], "absent.tsv does not exist"),
    ],
    ids=["stray", "repeated", "kebab", "absent"],
)
def test_a_bad_command_line_starts_no_task(tmp_path, arguments, message):
    launch = pipeline(tmp_path, "-profile", "test", *arguments, succeeds=False)
    assert message in launch.output
    assert launch.tasks.is_empty()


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
    assert launch.stages().count("osmi") == 2
    assert sorted(path.name for path in launch.outdir.glob("b/*.h5ad")) == ["betas.h5ad"]
    assert (launch.outdir / "a/qc/notes.txt").read_text() == "mine"

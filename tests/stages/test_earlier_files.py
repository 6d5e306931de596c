import gzip
import json
import shutil

import pytest

import methylfill
from methylfill.core.errors import MethylfillError
from methylfill.formats.writing.file_list import LIST_FILE

QUICK = ("--method", "constant", "--clocks", "none")
REFUSAL = "which methylfill did not write here"


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out" / "qc").mkdir(parents=True)
    return tmp_path / "out"


@pytest.mark.parametrize("name", ["betas.tsv.gz", "age_accuracy.tsv"])
def test_a_user_s_file_is_not_removed(cli, small, out, name):
    (out / name).write_text("mine")
    for _ in range(2):
        cli("run", small, *QUICK, "--no-tsv", "-o", out)
    assert (out / name).read_text() == "mine"


@pytest.mark.parametrize("name", ["betas.tsv.gz", "betas.h5ad", "clocks.tsv", "qc/samples.tsv", "report.html"])
def test_a_user_s_file_is_not_overwritten(cli, small, out, name, monkeypatch):
    (out / name).write_text("mine")
    monkeypatch.setattr("methylfill.stages.load.load", lambda *_: pytest.fail("The input was read"))
    with pytest.raises(MethylfillError, match=f"{name}: .*{REFUSAL}"):
        cli("run", small, *QUICK, "-o", out)
    assert [path.read_text() for path in out.rglob("*") if path.is_file()] == ["mine"]


def test_an_edited_output_has_become_the_user_s(cli, small, out):
    cli("run", small, *QUICK, "-o", out)
    with (out / "summary.tsv").open("a") as file:
        file.write("my\town\tnote\n")
    with pytest.raises(MethylfillError, match=REFUSAL):
        cli("run", small, *QUICK, "-o", out)


@pytest.mark.parametrize("has_list", [True, False], ids=["listed", "first release"])
def test_a_second_run_replaces_and_removes_the_first_s_files_even_in_a_copy(cli, small, out, tmp_path, has_list):
    cli("run", small, *QUICK, "-o", out)
    copy = shutil.copytree(out, tmp_path / "copy", copy_function=shutil.copyfile)
    if not has_list:
        (copy / LIST_FILE).unlink()
        (copy / "age_accuracy.tsv").write_text("clock\tn_samples\tmae_before\tmae_after\n")
    cli("run", small, *QUICK, "--fill-value", 0.25, "--no-tsv", "-o", copy)
    assert not {"betas.tsv.gz", "age_accuracy.tsv"} & {path.name for path in copy.iterdir()}
    assert (copy / "betas.h5ad").read_bytes() != (out / "betas.h5ad").read_bytes()


def test_raw_data_beside_a_run_of_the_first_release_are_kept(cli, small, out):
    cli("run", small, *QUICK, "--no-tsv", "-o", out)
    (out / LIST_FILE).unlink()
    (out / "betas.tsv.gz").write_bytes(gzip.compress(small.read_bytes()))
    with pytest.raises(MethylfillError, match=REFUSAL):
        cli("run", small, *QUICK, "-o", out)
    cli("run", small, *QUICK, "--no-tsv", "-o", out)
    assert gzip.decompress((out / "betas.tsv.gz").read_bytes()) == small.read_bytes()


def test_a_list_of_version_1_removes_its_files_but_none_outside_the_folder(cli, small, out, tmp_path):
    # From `printf 3:oldold | sha256sum`: the size, then both ends of the file.
    mark = "08c847aa228520dc1ec8acd45b7c634fcabb4a9a572046ea9a4e33b8e3afc337"
    for path in (out / "old.tsv", tmp_path / "old.tsv"):
        path.write_text("old")
    names = ["old.tsv", "../old.tsv", str(tmp_path / "old.tsv")]
    (out / LIST_FILE).write_text(json.dumps({"version": 1, "files": dict.fromkeys(names, mark)}))
    cli("run", small, *QUICK, "-o", out)
    assert not (out / "old.tsv").exists()
    assert (tmp_path / "old.tsv").exists()


def test_qc_replaces_its_own_tables_but_not_a_user_s_sheet(cli, small, out):
    for _ in range(2):
        cli("qc", small, "-o", out / "qc")
    shutil.copy(out / "qc" / "samples.tsv", out)
    with pytest.raises(MethylfillError, match=REFUSAL):
        cli("qc", small, "-o", out)


def test_simulate_replaces_a_simulated_cohort_but_not_real_data(small, tmp_path):
    for _ in range(2):
        methylfill.simulate(outdir=tmp_path / "cohort", n_cpgs=50)
    shutil.copy(small, tmp_path / "betas.tsv")
    with pytest.raises(MethylfillError, match=REFUSAL):
        methylfill.simulate(outdir=tmp_path, n_cpgs=50)
    assert (tmp_path / "betas.tsv").read_bytes() == small.read_bytes()

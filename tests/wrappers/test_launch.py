"""What the pipeline's first task accepts and refuses."""

import json
import re

import pytest
from support import ROOT

from methylfill.core.errors import MethylfillError
from methylfill.wrappers.launch import plan

SCHEMA = json.loads((ROOT / "nextflow_schema.json").read_text())
DEFAULTS = {
    name: rule.get("default") for group in SCHEMA["$defs"].values() for name, rule in group["properties"].items()
}
BAD_VALUES = {
    "--method is 'bost'. Choose from: boost": {"method": "bost"},
    "--genome is 'hg18'": {"genome": "hg18"},
    "--seed is '1.5'. It must be a whole number": {"seed": "1.5"},
    "--max_error is 'small'. It must be a number": {"max_error": "small"},
    "--max-error is nan": {"max_error": "NaN"},
    "It must be at most 1": {"max_error": "2"},
    "--shards is 0. It must be at least 1": {"shards": "0"},
    "'horvat'": {"clocks": "hannum,horvat"},
    "--platforms is '450k,epik'": {"platforms": "450k,epik"},
    "can be sharded": {"shards": "2", "method": "osmi"},
    "--shards and --one_task divide": {"shards": "2", "one_task": True},
    "--each_alone fills a cohort in one task": {"each_alone": True, "task_per_kind": True},
    "--publish-dir-mode is 'move'": {"publish_dir_mode": "move"},
}
SLIPS = {
    "maxError": "Did you mean --max_error?",
    "mehtod": "Did you mean --method?",
    "tvs": "Did you mean --tsv?",
    "clock": "Did you mean --clocks?",
    "noTsv": "Did you mean --tsv false?",
    "skip_multiqc": "Did you mean --multiqc false?",
    "threads": "no --threads",
    "saveModel": "no --save_model",
}
BAD_SHEETS = {
    "needs one column named 'file'": "cohort,path\nx,a.tsv\n",
    "lists no file": "file\n",
    "row 2: a.tsv is already in this cohort": "file\na.tsv\n./a.tsv\n",
    "has 3 cells": "cohort,file\nx,b.tsv\nx,y,a.tsv\n",
    "'cohort' is empty": "cohort,file\n,a.tsv\n",
    "'../x' cannot name a cohort": "cohort,file\n../x,a.tsv\n",
    "'=1+1' cannot name a cohort": "cohort,file\n=1+1,a.tsv\n",
    "at most 100 bytes": f"cohort,file\n{'é' * 51},a.tsv\n",
    "'MultiQC' cannot name a cohort": "cohort,file\nMultiQC,a.tsv\n",
    "differ only in case": "cohort,file\nx,a.tsv\nX,b.tsv\n",
    "already has the sample sheet": "file,samples\na.tsv,a.tsv\nb.tsv,b.tsv\n",
}


def plan_of_sheet(folder, text, encoding="utf-8"):
    (folder / "sheet.csv").write_text(text, encoding=encoding)
    return plan(DEFAULTS, [], folder / "sheet.csv")


def files_of(cohort):
    return [row["path"] for row in cohort["files"]]


@pytest.mark.parametrize("message", BAD_VALUES)
def test_a_bad_value_is_refused(message):
    with pytest.raises(MethylfillError, match=re.escape(message)):
        plan(DEFAULTS | BAD_VALUES[message], [], None)


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_in_a_name_is_refused(name):
    with pytest.raises(MethylfillError, match=re.escape(SLIPS[name])):
        plan(DEFAULTS, [name], None)


def test_the_parameters_of_a_site_only_warn():
    names = ["genomes", "igenomes_base", "max_memory", "max_cpus", "max_time", "project", "email", "save_reference"]
    assert plan(DEFAULTS, names, None)["warnings"] == [f"Unknown parameter --{name} is ignored." for name in names]


@pytest.mark.parametrize("message", BAD_SHEETS)
def test_a_bad_samplesheet_is_refused(tmp_path, message):
    with pytest.raises(MethylfillError, match=re.escape(message)):
        plan_of_sheet(tmp_path, BAD_SHEETS[message])


def test_a_sheet_of_files_alone_is_one_cohort_in_its_order(tmp_path):
    [cohort] = plan_of_sheet(tmp_path, "file\n../my b.tsv\n\ns3://bucket/a.tsv\n")["cohorts"]
    assert files_of(cohort) == ["../my b.tsv", "s3://bucket/a.tsv"]
    assert cohort["meta"]["folder"] == ""


def test_cohorts_get_their_own_folders_ids_and_sheets(tmp_path):
    found = plan_of_sheet(tmp_path, 'cohort,file,samples,note\n"a,b",a.tsv,b.tsv,\na b,a.tsv,,x\n007,old,,\n')
    described = [(cohort["meta"]["folder"], cohort["meta"]["id"], cohort["samples"]) for cohort in found["cohorts"]]
    assert described == [("a,b", "a_b.1", "b.tsv"), ("a b", "a_b.2", None), ("007", "007", None)]
    assert found["warnings"] == ["sheet.csv: the column 'note' is ignored."]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sheet_as_a_spreadsheet_saves_it(tmp_path, encoding):
    [cohort] = plan_of_sheet(tmp_path, 'Cohort;File\r\ncôlon;"a ""b"".tsv"\r\n', encoding)["cohorts"]
    assert (cohort["meta"]["cohort"], files_of(cohort)) == ("côlon", ['a "b".tsv'])

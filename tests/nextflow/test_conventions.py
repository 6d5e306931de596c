"""The schema agrees with the command line, and the pipeline keeps to Nextflow's and nf-core's rules."""

import json
import os
import re
import shutil
import subprocess

import pytest
import typer.main
import yaml
from pipeline import TIMEOUT, environment, nextflow
from support import ROOT

from methylfill.cli.main import build_app
from methylfill.stages.registry import STAGES
from methylfill.wrappers.launch import LEFT_OUT

SCHEMA = json.loads((ROOT / "nextflow_schema.json").read_text())
MODULES = [ROOT / "modules/local" / stage.identifier for stage in STAGES.values()]


def test_the_schema_has_each_option_of_run_with_its_default_and_choices():
    rules = {name: rule for group in SCHEMA["$defs"].values() for name, rule in group["properties"].items()}
    for option in typer.main.get_command(build_app()).commands["run"].params:
        if option.name not in ("inputs", "outdir", *LEFT_OUT):
            choices = re.search(r"One of: (.*)\.$", option.help)
            assert rules[option.name].get("default") == option.default
            assert rules[option.name].get("enum") == (choices and choices[1].split(", "))


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.name)
def test_a_module_is_complete_and_self_contained(module):
    script = (module / "main.nf").read_text()
    for part in ("label 'process_", "ext.args", "ext.when", "task.cpus", "stub:", "emit: versions", "container "):
        assert part in script
    assert "params." not in script
    assert "include " not in script
    assert set(yaml.safe_load((module / "meta.yml").read_text())["output"]) == set(re.findall(r"emit: (\w+)", script))
    assert yaml.safe_load((module / "environment.yml").read_text())["channels"] == ["conda-forge", "nodefaults"]


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.name)
def test_a_module_calls_its_own_script(module):
    script = ROOT / f"bin/methylfill_{module.name}.py"
    assert script.name in (module / "main.nf").read_text()
    assert os.access(script, os.X_OK)
    assert module.name.replace("_", " ") in STAGES
    assert json.dumps(module.name.split("_")) in script.read_text()


@pytest.mark.system
def test_nextflow_lint_passes(tmp_path):
    # The linter of 25.04.4 crashes where it has only a warning, and it has one for nf-core's `when` section.
    for pattern in ("main.nf", "*workflows/**/*.nf", "modules/**/*.nf", "examples/**/*.nf"):
        for script in ROOT.glob(pattern):
            copy = tmp_path / script.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(script.read_text().replace("when:\n    task.ext.when == null || task.ext.when\n", ""))
    assert "had no errors" in nextflow(tmp_path, "lint", ".")


@pytest.mark.system
def test_nf_core_lint_has_no_failure(tmp_path):
    program = ROOT / ".tools/nf-core/bin/nf-core"
    if not program.exists():
        pytest.skip("nf-core's tools are absent; `make tools` installs them")
    # On a copy, since the linter reads every file below it, those of .venv and .tools too. The copy is no
    # repository: to read one, the linter needs a newer Git than Debian 12 has.
    copy = tmp_path / "methylfill"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(*ignored_names()))
    settings = {"NFCORE_NO_VERSION_CHECK": "1", "XDG_CONFIG_HOME": str(tmp_path), "NXF_HOME": str(tmp_path / "home")}
    no_network = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--net", "--map-root-user"]
    command = [*no_network, program, "pipelines", "lint", "--json", tmp_path / "lint.json"]
    done = subprocess.run(
        command, cwd=copy, env=environment(tmp_path, settings), capture_output=True, text=True, timeout=TIMEOUT
    )
    assert (tmp_path / "lint.json").exists(), done.stdout + done.stderr
    results = json.loads((tmp_path / "lint.json").read_text())
    assert results["tests_failed"] == []
    assert results["num_tests_pass"] > 100


def ignored_names():
    return [".git", *(line.strip("/") for line in (ROOT / ".gitignore").read_text().split())]

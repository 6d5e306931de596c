"""The forms, as Galaxy expands them, against the command line as Typer builds it."""

import subprocess
import xml.etree.ElementTree as ET
from dataclasses import fields

import pytest
import typer
from galaxy_server import WRAPPERS, planemo, program

from methylfill.cli.main import build_app
from methylfill.core.platforms import PLATFORMS
from methylfill.evaluation.options import PROTOCOLS
from methylfill.filling.registry import METHODS
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.commands.cells import CELL_REFERENCES
from methylfill.stages.registry import STAGES

NO_TOOL = {"impute", "methods", "simulate", "annotation fetch", "shard split", "shard fill", "shard gather"}
TOOLS = sorted(set(STAGES) - NO_TOOL)
# What the wrapper or the server's administrator decides.
NOT_ON_FORMS = {"--output", "--outdir", "--ages", "--save-summary", "--save-multiqc", "--list"}
NOT_ON_FORMS |= {"--names", "--threads", "--offline", "--mirror"}
# Options that take free text on the command line, and their choices on a form.
OFFERED = {
    "--reference": ["atlas", "blood", "none", "file"],
    "--cell-reference": [*CELL_REFERENCES, "file"],
    "--target": [*PLATFORMS, "file"],
    "--clocks": ["auto", "all", "none", "some"],
    "--methods": list(METHODS),
    "--protocols": list(PROTOCOLS),
}
EXPAND = """
import sys
from galaxy.util import xml_macros, xml_to_string
print("<tools>", *(xml_to_string(xml_macros.load(path).getroot()) for path in sys.argv[1:]), "</tools>")
"""


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    command = [program("planemo", "python"), "-c", EXPAND, *WRAPPERS.glob("methylfill_*.xml")]
    expanded = subprocess.run(command, cwd=tmp_path_factory.mktemp("forms"), capture_output=True, check=True).stdout
    return {tool.get("name").removeprefix("methylfill "): tool for tool in ET.fromstring(expanded)}


def options_of(name):
    command = typer.main.get_command(build_app())
    for word in name.split():
        command = command.commands[word]
    return {option.opts[0]: option for option in command.params if option.opts[0].startswith("--")}


def default_of(param):
    match param.get("type"):
        case "boolean":
            return param.get("checked") == "true"
        case "select":
            return ",".join(option.get("value") for option in param.findall("option[@selected='true']")) or None
        case "integer" | "float":
            return param.get("value") and float(param.get("value"))
    return param.get("value")


def test_each_command_has_a_tool():
    files = {path.stem for path in WRAPPERS.glob("methylfill_*.xml")}
    assert files == {f"methylfill_{name.replace(' ', '_')}" for name in TOOLS}


@pytest.mark.system
@pytest.mark.parametrize("name", TOOLS)
def test_form_and_command_agree_on_every_option_choice_and_default(forms, name):
    options, params = options_of(name), forms[name].findall("inputs//param[@argument]")
    # evaluate has a list of methods instead.
    absent = NOT_ON_FORMS | ({"--method", "--model", "--save-model"} if name == "evaluate" else set())
    absent |= {f"--{unused.replace('_', '-')}" for unused in STAGES[name].unused}
    assert {param.get("argument") for param in params} == set(options) - absent

    rules = {rule.name: rule.metadata for group in STAGES[name].options for rule in fields(group)}
    for param in params:
        flag = param.get("argument")
        option, rule = options[flag], rules[options[flag].name]
        assert default_of(param) == (False if flag == "--save-model" else option.default), flag
        offered = [choice.get("value") for choice in param.findall("option") if choice.get("value")]
        assert offered == list(OFFERED.get(flag, rule["choices"] or [])), flag
        limits = [param.get(end) and float(param.get(end)) for end in ("min", "max")]
        assert limits == [rule["minimum"], rule["maximum"]], flag
        if param.get("type") == "boolean":
            assert param.get("truevalue").split()[0] == flag
            assert param.get("falsevalue") == "".join(option.secondary_opts)
            assert f"{option.name}\n" in forms[name].findtext("command")
        else:
            assert f"{flag} '" in forms[name].findtext("command") or f"{flag}=" in forms[name].findtext("command")


@pytest.mark.system
def test_each_method_shows_its_own_settings_and_every_clock_is_offered(forms):
    whens = forms["run"].findall("inputs/conditional[@name='method_choice']/when")
    shown = {when.get("value"): {param.get("argument")[2:].replace("-", "_") for param in when} for when in whens}
    assert shown == {name: set(method.options) for name, method in METHODS.items()}
    assert [option.get("value") for option in forms["run"].find(".//param[@name='clocks_some']")] == list(CLOCKS)


@pytest.mark.system
@pytest.mark.parametrize("name", TOOLS)
def test_no_field_lets_galaxy_preselect_a_dataset(forms, name):
    params = forms[name].findall("inputs//param[@type='data']")
    assert {param.get("optional") for param in params} == {"true"}
    assert (params[0].get("name"), params[0].get("min")) == ("inputs", "1")


@pytest.mark.system
def test_planemo_finds_nothing_to_warn_of(tmp_path):
    planemo(tmp_path, "lint", "--fail_level", "warn", WRAPPERS)

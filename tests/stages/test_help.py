import re

import pytest

from methylfill.core.errors import MethylfillError
from methylfill.stages.registry import STAGES


def test_help_is_grouped_and_leaves_out_other_methods_settings(cli):
    text = cli("osmi", "--help")
    assert {"Inputs", "Outputs", "Filling", "Annotation"} < set(re.findall(r"^(\w[\w ]*):$", text, re.MULTILINE))
    assert "--ignore-strand" in text
    assert "--trees" not in text
    assert "--max-error" not in cli("clocks", "--help")


def test_a_setting_that_help_leaves_out_still_works(cli, small, tmp_path):
    cli("osmi", small, "--method", "constant", "--fill-value", 0.25, "-o", tmp_path / "a.tsv")
    assert float((tmp_path / "a.tsv").read_text().splitlines()[1].split("\t")[2]) == 0.25


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_a_stage_s_options_and_outputs_have_names_of_their_own(stage):
    options = [each.name for group in stage.options for each in stage.shown(group)]
    options += [destination.option for destination in stage.destinations]
    for names in (options, [output.name for output in stage.outputs], [output.file for output in stage.outputs]):
        assert len(set(names)) == len(names)


def test_annotate_fails_without_any_position(cli, small, tmp_path):
    with pytest.raises(MethylfillError, match="none of the CpGs has a position"):
        cli("annotate", small, "-o", tmp_path / "annotation.tsv")

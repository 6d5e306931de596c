"""The pipeline's parameters, from the options of `methylfill run`, and the schema of its samplesheet."""

import json
import re
from dataclasses import MISSING, Field, fields
from pathlib import Path
from typing import Any

from methylfill.annotation.options import GenomeOptions
from methylfill.core.options import OptionGroup, flag
from methylfill.core.platforms import PLATFORMS
from methylfill.formats.writing.file_list import LIST_FILE
from methylfill.stages.registry import STAGES
from methylfill.wrappers import samplesheet
from methylfill.wrappers.launch import LEFT_OUT, PipelineOptions, value_type

from .rendering import NOTICE, WORD_OR_FILE, companion, options_of

type Rule = dict[str, Any]

DRAFT = "https://json-schema.org/draft/2020-12/schema"
TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", Path: "string"}


def _file_or(keywords: str, hint: str) -> Rule:
    """A file to stage, unless the value matches `keywords`."""
    return {"format": "path", "exists": True, "x-keywords": keywords, "errorMessage": hint}


def _refinements() -> dict[str, Rule]:
    """What the type of an option does not say."""
    platforms = {name.lower() for known in PLATFORMS.values() for name in (known.name, known.table, *known.aliases)}
    patterns = {name: f"^({'|'.join(words)})$" for name, words in WORD_OR_FILE.items()}
    patterns["target"] = f"(?i)^({'|'.join(sorted(platforms))})$"
    return {
        "annotation_dir": {"format": "directory-path"},
        "mirror": _file_or("^https?://", "Give a folder or a web address."),
    } | {
        name: _file_or(patterns[name], f"Give a file or one of: {', '.join(words)}.")
        for name, words in WORD_OR_FILE.items()
    }


def _text(description: str, **more: Any) -> Rule:
    return {"type": "string", "description": description, **more}


INPUT_OUTPUT = {
    "input": _text(
        "A data file, a folder, a quoted glob, or a samplesheet with a `file` column and, optionally, `cohort` and "
        "`samples`. assets/schema_input.json describes the samplesheet."
    ),
    "outdir": _text("The folder for the results.", format="directory-path"),
}
INSTITUTIONAL = {
    "custom_config_base": _text("Load nf-core's institutional profiles from this folder or address."),
    "config_profile_name": _text("Set by an institutional profile: its name."),
    "config_profile_description": _text("Set by an institutional profile: what it is for."),
    "config_profile_contact": _text("Set by an institutional profile: who keeps it."),
    "config_profile_url": _text("Set by an institutional profile: its web page."),
}


def _rule(declared: Field[Any], names: list[str]) -> Rule:
    description = declared.metadata["help"]
    for name in names:
        description = re.sub(rf"{flag(name)}(?![\w-])", f"--{name}", description)
    rule = {
        "type": TYPES[value_type(declared)],
        "description": description,
        "default": declared.default,
        "enum": declared.metadata["choices"] and list(declared.metadata["choices"]),
        "minimum": declared.metadata["minimum"],
        "maximum": declared.metadata["maximum"],
    }
    if value_type(declared) is Path:
        rule |= {"format": "file-path", "exists": True}
    return {key: value for key, value in rule.items() if value is not None} | _refinements().get(declared.name, {})


def _section(title: str, rules: dict[str, Rule], **more: Any) -> Rule:
    return {"title": title, "type": "object", **more, "properties": rules}


def _sections() -> dict[str, Rule]:
    run = STAGES["run"]
    names = [declared.name for declared in options_of(run)]
    options: list[type[OptionGroup]] = [*run.options, PipelineOptions]
    groups = {
        re.sub("(?<=.)(?=[A-Z])", "_", group.__name__).lower(): _section(
            group.title, {one.name: _rule(one, names) for one in run.shown(group) if one.name not in LEFT_OUT}
        )
        for group in options
    }
    return {
        "input_output_options": _section("Input and output", INPUT_OUTPUT, required=list(INPUT_OUTPUT)),
        **groups,
        "institutional_config_options": _section("Institutional profiles", INSTITUTIONAL),
    }


def _applied_by_loading() -> list[str]:
    """Options that a matrix must meet only once. Those that say where annotation lies serve every task."""
    locating = {declared.name for declared in fields(GenomeOptions)} - {"target", "probes_only"}
    return [declared.name for declared in options_of(STAGES["import"]) if declared.name not in locating]


def _parameters(sections: dict[str, Rule]) -> Rule:
    names = {name for section in sections.values() for name in section["properties"]}
    defaults = {
        stage.name: {
            declared.name: None if (default := stage.default(declared)) is MISSING else default
            for declared in options_of(stage)
            if declared.name in names
        }
        for stage in STAGES.values()
    }
    return {
        "$schema": DRAFT,
        "$id": "urn:methylfill:nextflow_schema.json",
        "$comment": NOTICE,
        "title": "methylfill pipeline parameters",
        "description": "Fill missing DNA-methylation values, with error bars, and score epigenetic clocks",
        "type": "object",
        "$defs": sections,
        "allOf": [{"$ref": f"#/$defs/{key}"} for key in sections],
        "x-results": [
            file for output in STAGES["run"].outputs for file in (output.file, companion(output, output.file)) if file
        ],
        "x-list-file": LIST_FILE,
        "x-applied-by-loading": _applied_by_loading(),
        "x-stage-defaults": defaults,
    }


def _samplesheet() -> Rule:
    rules: dict[str, Rule] = {
        "file": {"format": "path", "exists": True},
        "cohort": {
            "pattern": samplesheet.COHORT_PATTERN,
            "maxLength": samplesheet.COHORT_BYTES,
            "not": {"enum": list(samplesheet.PIPELINE_OUTPUTS)},
            "errorMessage": samplesheet.COHORT_RULE,
            "meta": ["cohort"],
        },
        "samples": {"format": "file-path", "exists": True},
    }
    columns = {name: _text(description, **rules[name]) for name, description in samplesheet.COLUMNS.items()}
    return {
        "$schema": DRAFT,
        "$id": "urn:methylfill:assets/schema_input.json",
        "$comment": NOTICE,
        "title": "methylfill samplesheet",
        "description": "The table that --input may name: a row for each data file",
        "type": "array",
        "minItems": 1,
        "items": {"type": "object", "properties": columns, "required": ["file"]},
    }


def _params_config(sections: dict[str, Rule]) -> str:
    blocks = [
        f"    // {group['title']}\n"
        + "".join(f"    {name} = {json.dumps(rule.get('default'))}\n" for name, rule in group["properties"].items())
        for group in sections.values()
    ]
    return f"// {NOTICE}\n\nparams {{\n" + "\n".join(blocks) + "}\n"


def generated() -> dict[Path, str]:
    sections = _sections()
    return {
        Path("nextflow_schema.json"): json.dumps(_parameters(sections), indent=4) + "\n",
        Path("assets/schema_input.json"): json.dumps(_samplesheet(), indent=4) + "\n",
        Path("conf/params.config"): _params_config(sections),
    }

"""Write nextflow_schema.json and conf/params.config from the options of `methylfill run`.

Run it after adding or changing an option. A test fails while either file is out of date.
"""

import json
import re
from dataclasses import Field, fields
from pathlib import Path
from typing import Any, get_args

from methylfill.core.options import flag
from methylfill.core.platforms import PLATFORMS
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.registry import STAGES

Rule = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", Path: "string"}

# Each group of `run`, in the order of --help. subworkflows/local/run_stages says which stages get which group.
TITLES = {
    "run_options": "Outputs",
    "read_options": "Reading the data",
    "genome_options": "Annotation",
    "filter_options": "Filters",
    "fill_options": "Filling",
    "clock_options": "Clocks",
}
# Options of `run` that the pipeline refuses, each with what to do instead.
LEFT_OUT = {
    "names": "It is keyed by the inputs' paths, which staging changes. Rename the files.",
    "save_model": "Train with `methylfill morel --save-model`, and give the file as --model.",
    "threads": "Each task uses its `cpus`. Set those, or `resourceLimits`, in a config file.",
}


def any_of(words: list[str]) -> str:
    return "(" + "|".join(words) + ")"


def list_of(word: str) -> str:
    return f"{word}( *, *{word})*"


def file_or(keywords: str, hint: str) -> Rule:
    """A file to stage, unless the value matches `keywords`."""
    return {"format": "path", "exists": True, "x-keywords": keywords, "errorMessage": hint}


def platform_pattern() -> str:
    names = {name.lower() for known in PLATFORMS.values() for name in (known.name, known.table, *known.aliases)}
    return any_of(sorted(names))


# What the type of a field does not say.
REFINEMENTS: dict[str, Rule] = {
    "annotation_dir": {"format": "directory-path"},
    "mirror": file_or("^https?://", "Give a folder or a web address."),
    "reference": file_or("^(blood|none)$", "Give a file, 'blood' or 'none'."),
    "target": file_or(f"(?i)^{platform_pattern()}$", f"Give a file or one of: {', '.join(PLATFORMS)}."),
    "clocks": {
        "pattern": f"^(all|none|{list_of(any_of(list(CLOCKS)))})$",
        "errorMessage": f"Give 'all', 'none' or any of: {', '.join(CLOCKS)}.",
    },
}


def parameter(kind: str, description: str, **more: Any) -> Rule:
    return {"type": kind, "description": description, **more}


INPUT_OUTPUT = {
    "input": parameter(
        "string",
        "A data file, a folder, a quoted glob, or a samplesheet with a `file` column and, optionally, `cohort` and "
        "`samples`.",
    ),
    "outdir": parameter("string", "The folder for the results.", format="directory-path"),
}
PIPELINE = {
    "shards": parameter(
        "integer", "Spread the filling of a cohort over this many tasks.", default=1, minimum=1, maximum=9999
    ),
    "one_task": parameter("boolean", "Do all of a cohort in one task, which suits many small cohorts.", default=False),
    "platforms": parameter(
        "string",
        "The platforms whose annotation is downloaded, comma-separated.",
        default="all",
        pattern=f"^(all|{list_of(any_of(list(PLATFORMS)))})$",
        errorMessage=f"Give 'all' or any of: {', '.join(PLATFORMS)}.",
    ),
    "multiqc": parameter("boolean", "Gather all the cohorts into a MultiQC report.", default=True),
    "image": parameter("string", "The container image to use: a name in your own registry, or the path of a SIF."),
    "publish_dir_mode": parameter(
        "string",
        "How results get from the work folder to --outdir.",
        default="copy",
        enum=["copy", "link", "symlink", "rellink"],
    ),
    "trace_report_suffix": parameter("string", "Ends the names in pipeline_info/. Default: the time of launch."),
    "help": parameter("boolean", "Show this help.", default=False),
}
INSTITUTIONAL = {
    "custom_config_base": parameter("string", "Load nf-core's institutional profiles from this folder or address."),
    "config_profile_name": parameter("string", "Set by an institutional profile: its name."),
    "config_profile_description": parameter("string", "Set by an institutional profile: what it is for."),
    "config_profile_contact": parameter("string", "Set by an institutional profile: who keeps it."),
    "config_profile_url": parameter("string", "Set by an institutional profile: its web page."),
}


def rule_of(declared: Field[Any], names: list[str]) -> Rule:
    kind: Any = next(iter(get_args(declared.type)), declared.type)
    description = declared.metadata["help"]
    for name in names:
        description = description.replace(flag(name), f"--{name}")
    rule = {
        "default": declared.default,
        "enum": declared.metadata["choices"] and list(declared.metadata["choices"]),
        "minimum": declared.metadata["minimum"],
        "maximum": declared.metadata["maximum"],
    }
    if kind is Path:
        rule |= {"format": "file-path", "exists": True}
    stated = {key: value for key, value in rule.items() if value is not None}
    return parameter(TYPES[kind], description, **stated) | REFINEMENTS.get(declared.name, {})


def section(title: str, rules: dict[str, Rule], **more: Any) -> Rule:
    return {"title": title, "type": "object", **more, "properties": rules}


def schema() -> Rule:
    groups = {re.sub("(?<=.)(?=[A-Z])", "_", group.__name__).lower(): fields(group) for group in STAGES["run"].options}
    if groups.keys() != TITLES.keys():
        raise SystemExit(f"Add {groups.keys() ^ TITLES.keys()} to TITLES, and to the stages of the pipeline.")
    names = [declared.name for group in groups.values() for declared in group]
    sections = {
        "input_output_options": section("Input and output", INPUT_OUTPUT, required=list(INPUT_OUTPUT)),
        **{
            key: section(title, {one.name: rule_of(one, names) for one in groups[key] if one.name not in LEFT_OUT})
            for key, title in TITLES.items()
        },
        "pipeline_options": section("The pipeline", PIPELINE),
        "institutional_config_options": section("Institutional profiles", INSTITUTIONAL),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": "urn:methylfill:nextflow_schema.json",
        "$comment": "Written by scripts/sync_schema.py. Do not edit.",
        "title": "methylfill pipeline parameters",
        "description": "Fill missing DNA-methylation values, with error bars, and score epigenetic clocks",
        "type": "object",
        "x-left-out": LEFT_OUT,
        "$defs": sections,
        "allOf": [{"$ref": f"#/$defs/{key}"} for key in sections],
    }


def params_config(sections: dict[str, Rule]) -> str:
    blocks = [
        f"    // {group['title']}\n"
        + "".join(f"    {name} = {json.dumps(rule.get('default'))}\n" for name, rule in group["properties"].items())
        for group in sections.values()
    ]
    return "// Written by scripts/sync_schema.py. Do not edit.\n\nparams {\n" + "\n".join(blocks) + "}\n"


def generated() -> dict[Path, str]:
    document = schema()
    return {
        ROOT / "nextflow_schema.json": json.dumps(document, indent=4) + "\n",
        ROOT / "conf" / "params.config": params_config(document["$defs"]),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)

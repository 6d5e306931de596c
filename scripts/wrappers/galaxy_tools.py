"""A Galaxy tool for each stage, and forms.json, from which jobs take the forms' words."""

import json
import re
import xml.etree.ElementTree as ET
from dataclasses import Field, dataclass, replace
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any

from methylfill.core.options import flag
from methylfill.filling.registry import METHODS
from methylfill.stages.registry import STAGES
from methylfill.stages.stage import Output, Stage
from methylfill.wrappers.galaxy import FURTHER_TABLES, SUMMARY
from methylfill.wrappers.launch import value_type

from .galaxy_forms import WORDING, WORDS, form, label, offered, prominent, section_of, wording
from .galaxy_macros import Macros
from .rendering import NOTICE, ROOT, companion, extension, render, usual_place

RESULTS = "results"
DATATYPES = {".h5ad": "h5ad", ".tsv": "tsv", ".tsv.gz": "tabular.gz", ".html": "html", ".npz": "npz"}


@dataclass(frozen=True)
class Dataset:
    """An output of a tool. If its file is a pattern, it is a collection."""

    name: str
    title: str
    file: str
    description: str = ""
    format: str = ""
    only_if: str = ""
    empty: str = ""
    optional: bool = False
    companion: str = ""

    @property
    def folder(self) -> str:
        return str(PurePosixPath(self.file).parent)

    @property
    def start(self) -> str:
        return PurePosixPath(self.file).name.partition("*")[0]


def _words(stage: Stage, output: Output) -> dict[str, Any]:
    outputs = WORDING["outputs"]
    return dict(outputs.get(f"{stage.name}.{output.name}", outputs.get(output.name, {})))


def _datasets(stage: Stage) -> list[Dataset]:
    """What to read first comes last, and so stands at the top of the history."""
    datasets = {}
    for output in stage.outputs:
        words = _words(stage, output)
        gathered = [name for name, each in WORDING["collections"].items() if fnmatch(output.file, each["pattern"])]
        for name in gathered:
            described = dict(WORDING["collections"][name])
            datasets[name] = Dataset(name, file=f"{RESULTS}/{described.pop('pattern')}", **described)
        if words.pop("shown", bool(words) or not gathered):
            plain = Dataset(
                name=output.name,
                title=output.name.replace("_", " ").capitalize(),
                file=output.file,
                description=output.description,
                format=DATATYPES.get(extension(output), "data"),
                empty=f"There is nothing to show for these data. This table is for: {output.description}",
                optional=output.optional and "only_if" not in words,
            )
            dataset = replace(plain, **words)
            file = f"{RESULTS}/{dataset.file}"
            datasets[dataset.name] = replace(dataset, file=file, companion=companion(output, file))
    if "save_model" in offered(stage):
        choice = "method_choice" if "method" in prominent(stage) else "filling['method_choice']"
        saved = f"{choice}.get('save_model')"
        datasets["networks"] = Dataset("networks", "Trained networks", "model.npz", format="npz", only_if=saved)
    if further := [one.title for one in datasets.values() if one.optional]:
        # As datasets of their own, most of them would be empty.
        empty = f"These data give none of: {'; '.join(further)}."
        datasets["further"] = Dataset("further", "Further tables", f"{FURTHER_TABLES}/*", empty=empty)
    if stage.name not in WORDING["no_summary"]:
        datasets["summary"] = Dataset("summary", "Summary and warnings", SUMMARY, format="tsv")
    return sorted(
        datasets.values(), key=lambda one: (one.name == "summary", one.format == "html", one.name == "scores")
    )


def _destinations(stage: Stage) -> list[str]:
    words = []
    for destination in stage.destinations:
        described = [_words(stage, output) for output in destination.outputs]
        if any(each.get("shown", True) for each in described):
            place = usual_place(destination) if destination.folder else described[0].get("file")
            words.append(f"{flag(destination.option)} {PurePosixPath(RESULTS, place or usual_place(destination))}")
    return words


def _fields(stage: Stage) -> dict[str, Any]:
    """For each option on the form, its section if it is folded away."""
    options, shown = offered(stage), prominent(stage)
    if "method" in shown:
        shown += [name for method in METHODS.values() for name in method.options]
    return {
        flag(declared.name): None if declared.name in shown else section_of(group)["title"]
        for group in stage.options
        for declared in stage.shown(group)
        if declared.name in options
    }


def _choices(declared: Field[Any]) -> dict[str, str]:
    """What the form calls each value that the command line knows."""
    titles = wording(declared.name).get("choices", {})
    values = declared.metadata["choices"] or WORDS.get(declared.name, titles)
    return {value: titles.get(value, value) for value in values if value}


def _forms(tools: list[Stage]) -> dict[str, Any]:
    options = {name: declared for stage in tools for name, declared in offered(stage).items()}
    return {
        "$comment": NOTICE,
        "phrases": WORDING["phrases"],
        "fields": {
            flag(name): {
                "label": label(name),
                "switch": value_type(declared) is bool,
                "number": value_type(declared) in (int, float),
                "choices": _choices(declared),
            }
            for name, declared in options.items()
        },
        "tools": {
            stage.name: {
                "sections": {name: title for name, title in _fields(stage).items() if title},
                "outputs": [
                    {"file": one.file, "title": one.title, "optional": one.optional, "empty": one.empty}
                    for one in _datasets(stage)
                    if one.file.startswith((RESULTS, FURTHER_TABLES))
                ],
            }
            for stage in tools
        },
    }


def _defined(file: str) -> set[str]:
    return {macro.attrib["name"] for macro in ET.parse(ROOT / "galaxy" / file).getroot()}


def _tool(stage: Stage, macros: Macros) -> str:
    name = stage.identifier
    part = macros.share(f"{name}_form", form(stage, macros))
    plain_description = re.sub("^.", lambda first: first[0].lower(), stage.summary.rstrip("."))
    return render(
        "tool.xml",
        stage=stage,
        description=WORDING["descriptions"].get(stage.name, plain_description),
        links="".join(part.links),
        arguments="".join(part.arguments),
        destinations=_destinations(stage),
        datasets=_datasets(stage),
        has_tests=f"{name}_tests" in _defined("tests.xml"),
        has_help=f"@{name.upper()}_HELP@" in _defined("help.xml"),
    )


def generated() -> dict[Path, str]:
    macros = Macros()
    tools = [stage for stage in STAGES.values() if stage.name not in WORDING["no_tool"]]
    files = {Path(f"galaxy/methylfill_{stage.identifier}.xml"): _tool(stage, macros) for stage in tools}
    forms = json.dumps(_forms(tools), indent=1, ensure_ascii=False) + "\n"
    return files | {Path("galaxy/options.xml"): macros.text(), Path("galaxy/forms.json"): forms}

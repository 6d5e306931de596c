"""Give each step of the Galaxy workflow its form's defaults. Galaxy refuses to run a step that leaves one out."""

import xml.etree.ElementTree as ET
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

from .rendering import ROOT

WORKFLOW = Path("galaxy/workflows/methylfill.gxwf.yml")
# `run` fills every kind of gap with boost. Only the server knows what else its data table offers.
CHOSEN = {"method": "boost", "annotation_dir": "none"}
CONNECTED = {"__class__": "ConnectedValue"}  # Without it, the editor reports the field as an issue.


def expanded(elements: Iterable[ET.Element], macros: dict[str, ET.Element]) -> Iterator[ET.Element]:
    for element in elements:
        yield from expanded(macros[element.attrib["macro"]], macros) if element.tag == "expand" else [element]


def name_of(element: ET.Element) -> str:
    return element.get("name") or element.attrib["argument"][2:].replace("-", "_")


def value_of(param: ET.Element) -> Any:
    if param.get("type") == "boolean":
        return param.get("checked") == "true"
    selected = param.find("option[@selected]")
    return CHOSEN.get(name_of(param), (param if selected is None else selected).get("value"))


def state_of(form: Iterable[ET.Element], macros: dict[str, ET.Element], linked: set[str], prefix: str = "") -> Any:
    state = {}
    for element in expanded(form, macros):
        path = prefix + name_of(element)
        if element.tag == "section":
            state[name_of(element)] = state_of(element, macros, linked, f"{path}|")
        elif element.tag == "conditional":
            choice, *whens = expanded(element, macros)
            when = next(when for when in whens if when.get("value") == value_of(choice))
            state[name_of(element)] = state_of([choice, *when], macros, linked, f"{path}|")
        else:
            state[name_of(element)] = dict(CONNECTED) if path in linked else value_of(element)
    return state


def generated(files: dict[Path, str]) -> dict[Path, str]:
    """`files` has the forms."""
    macros = {macro.attrib["name"]: macro for macro in ET.fromstring(files[Path("galaxy/options.xml")]).findall("xml")}
    workflow = yaml.safe_load((ROOT / WORKFLOW).read_text(encoding="utf-8"))
    # Without positions, Galaxy draws the boxes in a heap.
    for row, given in enumerate(workflow["inputs"].values()):
        given["position"] = {"left": 0, "top": 130 * row}
    for column, step in enumerate(workflow["steps"].values(), 1):
        step["position"] = {"left": 280 * column, "top": 0}
        form = macros[f"{step['tool_id'].removeprefix('methylfill_')}_form"]
        step["state"] = {"inputs": dict(CONNECTED)} | state_of(form, macros, set(step["in"]))
    text = yaml.safe_dump(workflow, sort_keys=False, width=120)
    return {WORKFLOW: f"# `make forms` writes each step's state, and the positions.\n{text}"}

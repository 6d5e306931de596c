"""Each Galaxy tool's form and the arguments that it gives, from the stage's options and galaxy/wording.toml."""

import re
import tomllib
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import MISSING, Field, fields
from pathlib import Path
from typing import Any

from methylfill.core.options import OptionGroup, flag
from methylfill.evaluation.options import PROTOCOLS
from methylfill.filling.registry import METHODS
from methylfill.scoring.options import KEYWORDS
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.stage import Stage
from methylfill.wrappers.launch import value_type

from .galaxy_macros import Macros, Part, element, joined
from .rendering import ROOT, WORD_OR_FILE, options_of

type Options = dict[str, Field[Any]]

WORDING = tomllib.loads((ROOT / "galaxy/wording.toml").read_text(encoding="utf-8"))

SET_BY_WRAPPER = {"names", "mirror", "offline"}
# A dataset that is required, but not preselected. macros.xml says why. Only a list can have a `min`.
ONE_CHOSEN_DATASET: dict[str, Any] = {"multiple": True, "optional": True, "min": 1, "max": 1}
METHOD_NAMES = {name: f"{name}: {method.summary}" for name, method in METHODS.items()}
# Options that take a comma-separated list, with its members.
LISTS = {
    "clocks": {name: f"{name}: {clock.tissue} ({clock.terms.lower()})" for name, clock in CLOCKS.items()},
    "methods": METHOD_NAMES,
    "protocols": {name: name for name in PROTOCOLS},
}
# Options that take one of these words, or else a file or a list.
WORDS = WORD_OR_FILE | {"target": ("", *WORD_OR_FILE["target"]), "clocks": KEYWORDS}


def wording(name: str) -> dict[str, Any]:
    return dict(WORDING["options"].get(name, {}))


def label(name: str) -> str:
    return str(wording(name).get("label", name.replace("_", " ").capitalize()))


def param(declared: Field[Any], kind: str, *children: ET.Element, **attributes: Any) -> ET.Element:
    text = re.sub(r"--([a-z-]+)", lambda other: f"“{label(other[1].replace('-', '_'))}”", declared.metadata["help"])
    described = {"label": label(declared.name), "help": wording(declared.name).get("help", text)}
    return element("param", *children, argument=flag(declared.name), type=kind, **attributes, **described)


def choices(name: str, titles: Mapping[str, str], chosen: Iterable[str]) -> list[ET.Element]:
    titles = {value: wording(name).get("choices", {}).get(value, title) for value, title in titles.items()}
    return [
        element("option", text=text, value=value, selected=value in chosen or None) for value, text in titles.items()
    ]


def linked(name: str, variable: str, form: ET.Element) -> Part:
    """A dataset goes by a name that makes sense in a message."""
    link = "'" + name + ".${" + variable + ".ext}'"
    return Part([form], [f"$link(${variable}, '{name}')"], [f"{flag(name)} {link}"])


def plain(declared: Field[Any], variable: str) -> Part:
    name, rule, kind = declared.name, declared.metadata, value_type(declared)
    optional = declared.default is None
    default = None if declared.default is MISSING else declared.default
    given = [f"{flag(name)} '${variable}'"]
    if name == "save_model":
        switch = param(declared, "boolean", truevalue=f"{flag(name)} model.npz", falsevalue="", checked=False)
        return Part([switch], [], [f"${variable}"])
    if name == "annotation_dir":
        # A workflow's form sorts the choices and takes the first. In lower case, this comes after the server's.
        none = element("filter", type="add_value", name="none", value="none")
        # Galaxy's add_value fails unless the columns are declared here too.
        columns = [element("column", name=column, index=at) for at, column in enumerate(("value", "name", "path"))]
        select = param(declared, "select", element("options", *columns, none, from_data_table="methylfill_annotation"))
        return Part([select], [], [f"{flag(name)} '${variable}.fields.path'"]).only_if(f"${variable} != 'none'")
    if kind is Path:
        data = param(declared, "data", format=wording(name).get("format", "@TABLE_FORMATS@"), optional=optional)
        return linked(name, variable, data).only_if(f"${variable}")
    if kind is bool:
        off = f"--no-{flag(name)[2:]}" if default else ""
        switch = param(declared, "boolean", truevalue=flag(name), falsevalue=off, checked=default)
        return Part([switch], [], [f"${variable}"])
    if name in LISTS:
        listed = choices(name, LISTS[name], str(default).split(","))
        select = param(declared, "select", *listed, multiple=True, optional=optional)
        return Part([select], [], given).only_if(f"${variable}")
    if kind in (int, float):
        limits = {"min": rule["minimum"], "max": rule["maximum"], "optional": optional or None}
        form = param(declared, "integer" if kind is int else "float", value=default, **limits)
    elif rule["choices"]:
        values = ([""] if optional else []) + list(rule["choices"])
        form = param(declared, "select", *choices(name, dict(zip(values, values, strict=True)), [str(default or "")]))
    elif default and re.fullmatch(r"[0-9.,]+", str(default)):
        numbers = element("validator", text=r"^[0-9., ]+$", type="regex", message="Give numbers, separated by commas")
        form = param(declared, "text", numbers, value=default, optional=False)
    else:  # Galaxy's sanitizer would alter the text; quoting keeps it whole, and out of the shell's hands.
        form = param(declared, "text", element("sanitizer", sanitize=False), value=default, optional=optional)
        given = [f"{flag(name)}=#echo shlex.quote(str(${variable}))#"]
    return Part([form], [], given).only_if(f"str(${variable})") if default is None else Part([form], [], given)


def words_or_other(declared: Field[Any], inside: str) -> Part:
    name, other = declared.name, wording(declared.name)["other"]
    extra, described = f"{name}_{other['choice']}", {"label": other["label"], "help": other.get("help")}
    if name in LISTS:
        listed = choices(name, LISTS[name], [])
        select = element("param", *listed, name=extra, type="select", multiple=True, optional=False, **described)
        revealed = Part([select], [], [f"{flag(name)} '${inside}.{extra}'"])
    else:
        formats = other.get("format", "@TABLE_FORMATS@")
        data = element("param", name=extra, type="data", format=formats, **ONE_CHOSEN_DATASET, **described)
        revealed = linked(name, f"{inside}.{extra}[0]", data)
    titles = {word: word for word in (*WORDS[name], other["choice"])}
    select = param(declared, "select", *choices(name, titles, [str(declared.default or "")]))
    words = Part(
        [select, *(element("when", value=word) for word in WORDS[name])], [], [f"{flag(name)} '${inside}.{name}'"]
    )
    return joined(
        [
            words.only_if(f"str(${inside}.{name}) in {[word for word in WORDS[name] if word]}"),
            revealed.inside("when", value=other["choice"]).only_if(f"${inside}.{name} == '{other['choice']}'"),
        ]
    )


def method_choice(declared: Field[Any], inside: str, settings: Options, macros: Macros) -> Part:
    """A choice of method that reveals that method's settings."""
    name = declared.name
    offered = ({"": ""} if declared.default is None else {}) | {
        m: METHOD_NAMES[m] for m in declared.metadata["choices"]
    }
    select = param(declared, "select", *choices(name, offered, [str(declared.default or "")]))
    whens = {method: element("when", value=method) for method in offered}
    parts = [Part([select], [], [f"{flag(name)} '${inside}.{name}'"]).only_if(f"str(${inside}.{name})")]
    for setting, declaration in settings.items():
        tuned = [method for method in offered if method and setting in METHODS[method].options]
        if tuned:
            part = plain(declaration, f"{inside}.{setting}").only_if(f"str(${inside}.{name}) in {tuned}")
            parts.append(Part([], part.links, part.arguments))
            # On the command line, a setting's help starts with the methods that it tunes.
            (shown,) = part.elements
            shown.set("help", re.sub(r"^[^:.]*: (.)", lambda start: start[1].upper(), shown.attrib["help"]))
            for method in tuned:
                whens[method].extend(macros.expand(setting, part.elements))
    return joined([*parts, Part(macros.expand(f"{name}_settings", list(whens.values())))])


def option_part(declared: Field[Any], prefix: str, settings: Options, macros: Macros) -> Part:
    conditional = f"{declared.name}_choice"
    if declared.name in WORDS:
        part = words_or_other(declared, prefix + conditional).inside("conditional", name=conditional)
    elif declared.name in ("method", "sporadic_method"):
        part = method_choice(declared, prefix + conditional, settings, macros).inside("conditional", name=conditional)
    else:
        part = plain(declared, prefix + declared.name)
    return Part(macros.expand(declared.name, part.elements), part.links, part.arguments)


def section_of(group: type[OptionGroup]) -> dict[str, str]:
    plain_name = group.__name__.removesuffix("Options").lower()
    return dict(WORDING["sections"].get(group.__name__, {"name": f"{plain_name}_options", "title": group.title}))


def offered(stage: Stage) -> Options:
    """The options that are on a stage's form, with the stage's own defaults."""
    absent = SET_BY_WRAPPER | set(WORDING["left_out"].get(stage.name, []))
    options = {declared.name: copy(declared) for declared in options_of(stage) if declared.name not in absent}
    for declared in options.values():
        declared.default = stage.default(declared)
    return options


def prominent(stage: Stage) -> list[str]:
    """Shown at once: all that is required, and what wording.toml lists or else the usual fields and its own."""
    options, listed = offered(stage), WORDING["prominent"]
    own = [one.name for group in stage.options if group.__name__ not in WORDING["sections"] for one in fields(group)]
    required = [name for name, declared in options.items() if declared.default is MISSING]
    names = [*listed.get(stage.name, listed["default"] + own), *required]
    return [name for name in dict.fromkeys(names) if name in options]


def form(stage: Stage, macros: Macros) -> Part:
    options = offered(stage)
    # A choice of method reveals its settings. A stage that runs many methods at once has no such choice.
    tuning = {name for method in METHODS for name in METHODS[method].options} if "method" in options else set()
    settings = {name: options.pop(name) for name in list(options) if name in tuning}
    shown = joined(
        macros.with_tokens(name, option_part(options.pop(name), "", settings, macros)) for name in prominent(stage)
    )
    sections = []
    for group in stage.options:
        if folded := [options[declared.name] for declared in stage.shown(group) if declared.name in options]:
            section = section_of(group)
            parts = [option_part(declared, f"{section['name']}.", settings, macros) for declared in folded]
            sections.append(macros.share(section["name"], joined(parts).inside("section", **section)))
    folded_away = joined(sections)
    # Of a repeated option the last counts, which must be the main method's.
    return Part(
        shown.elements + folded_away.elements, shown.links + folded_away.links, folded_away.arguments + shown.arguments
    )

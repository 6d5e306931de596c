"""Write galaxy/options.xml: each tool's parameters and arguments, from the command line's options and wording.toml."""

import re
import tomllib
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, get_args

from methylfill.core.options import flag
from methylfill.core.platforms import PLATFORMS
from methylfill.evaluation.options import PROTOCOLS
from methylfill.filling.options import FillOptions
from methylfill.filling.registry import METHODS
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.registry import STAGES

GALAXY = Path(__file__).resolve().parent.parent / "galaxy"
WORDING = tomllib.loads((GALAXY / "wording.toml").read_text(encoding="utf-8"))

SET_BY_WRAPPER = {"names", "mirror", "offline", "save_summary", "save_multiqc"}
METHOD_NAMES = {name: f"{name}: {method.summary}" for name, method in METHODS.items()}
# Options that take a comma-separated list, with its members.
LISTS = {
    "clocks": {name: f"{name}: {clock.tissue} ({clock.terms.lower()})" for name, clock in CLOCKS.items()},
    "methods": METHOD_NAMES,
    "protocols": {name: name for name in PROTOCOLS},
}
# Options that take one of these words, or else a file or a list.
WORDS = {"reference": ("blood", "none"), "target": ("", *PLATFORMS), "clocks": ("all", "none")}
SETTINGS = {
    declared.name: declared
    for declared in fields(FillOptions)
    if any(declared.name in method.options for method in METHODS.values())
}


@dataclass
class Part:
    """Part of a form, with the lines of Cheetah that link its files and that give its arguments."""

    elements: list[ET.Element] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)

    def only_if(self, condition: str) -> Part:
        def guard(lines: list[str]) -> list[str]:
            return [f"#if {condition}", *(f"    {line}" for line in lines), "#end if"] if lines else []

        return Part(self.elements, guard(self.links), guard(self.arguments))

    def inside(self, tag: str, **attributes: Any) -> Part:
        return Part([element(tag, *self.elements, **attributes)], self.links, self.arguments)


def joined(parts: Iterable[Part]) -> Part:
    whole = Part()
    for part in parts:
        whole = Part(whole.elements + part.elements, whole.links + part.links, whole.arguments + part.arguments)
    return whole


def element(tag: str, *children: ET.Element, text: str | None = None, **attributes: Any) -> ET.Element:
    shown = {name: value for name, value in attributes.items() if value is not None}
    made = ET.Element(tag, {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in shown.items()})
    made.text = text
    made.extend(children)
    return made


def wording(name: str) -> dict[str, Any]:
    return dict(WORDING["options"].get(name, {}))


def param(declared: Field[Any], kind: str, *children: ET.Element, **attributes: Any) -> ET.Element:
    words, text = wording(declared.name), declared.metadata["help"]
    label = words.get("label", declared.name.replace("_", " ").capitalize())
    described = {"label": label, "help": words.get("help", text)}
    return element("param", *children, argument=flag(declared.name), type=kind, **attributes, **described)


def choices(name: str, titles: Mapping[str, str], chosen: Iterable[str]) -> list[ET.Element]:
    titles = {value: wording(name).get("choices", {}).get(value, title) for value, title in titles.items()}
    return [
        element("option", text=text, value=value, selected=value in chosen or None) for value, text in titles.items()
    ]


def linked(name: str, variable: str, form: ET.Element) -> Part:
    """A dataset goes by a name that makes sense in a message."""
    link = "'" + name + ".${" + variable + ".ext}'"
    return Part([form], [f"ln -s '${variable}' {link} &&"], [f"{flag(name)} {link}"])


def plain(declared: Field[Any], variable: str) -> Part:
    name, default, rule = declared.name, declared.default, declared.metadata
    kind = next(iter(get_args(declared.type)), declared.type)
    given = [f"{flag(name)} '${variable}'"]
    if name == "save_model":
        switch = param(declared, "boolean", truevalue=f"{flag(name)} model.npz", falsevalue="", checked=False)
        return Part([switch], [], [f"${variable}"])
    if name == "annotation_dir":
        none = element("filter", type="add_value", name="None", value="none")
        # Galaxy's add_value fails unless the columns are declared here too.
        columns = [element("column", name=column, index=at) for at, column in enumerate(("value", "name", "path"))]
        select = param(declared, "select", element("options", *columns, none, from_data_table="methylfill_annotation"))
        return Part([select], [], [f"{flag(name)} '${variable}.fields.path'"]).only_if(f"${variable} != 'none'")
    if kind is Path:
        data = param(declared, "data", format=wording(name).get("format", "@TABLE_FORMATS@"), optional=True)
        return linked(name, variable, data).only_if(f"${variable}")
    if kind is bool:
        off = f"--no-{flag(name)[2:]}" if default else ""
        switch = param(declared, "boolean", truevalue=flag(name), falsevalue=off, checked=default)
        return Part([switch], [], [f"${variable}"])
    if name in LISTS:
        listed = choices(name, LISTS[name], str(default).split(","))
        select = param(declared, "select", *listed, multiple=True, optional=default is None)
        return Part([select], [], given).only_if(f"${variable}")
    if kind in (int, float):
        limits = {"min": rule["minimum"], "max": rule["maximum"], "optional": default is None or None}
        form = param(declared, "integer" if kind is int else "float", value=default, **limits)
    elif rule["choices"]:
        values = ([""] if default is None else []) + list(rule["choices"])
        form = param(declared, "select", *choices(name, dict(zip(values, values, strict=True)), [str(default or "")]))
    elif default and re.fullmatch(r"[0-9.,]+", str(default)):
        numbers = element("validator", text=r"^[0-9., ]+$", type="regex", message="Give numbers, separated by commas")
        form = param(declared, "text", numbers, value=default, optional=False)
    else:  # Galaxy's sanitizer would alter the text; quoting keeps it whole, and out of the shell's hands.
        form = param(declared, "text", element("sanitizer", sanitize=False), value=default, optional=default is None)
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
        data = element("param", name=extra, type="data", format=other.get("format", "@TABLE_FORMATS@"), **described)
        revealed = linked(name, f"{inside}.{extra}", data)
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


class Macros:
    """The file's macros and tokens. What several forms share is written once."""

    def __init__(self) -> None:
        self.root = element("macros")
        self.root.append(ET.Comment(" Written by `make forms`. Edit wording.toml or the options, not this file. "))
        self._names: dict[tuple[str, str], str] = {}

    def _define(self, name: str, definition: ET.Element) -> str:
        content = (name, ET.tostring(definition, encoding="unicode"))
        if content not in self._names:
            variants = sum(known == name for known, _ in self._names)
            self._names[content] = name = f"{name}_{variants + 1}" if variants else name
            definition.set("name", f"@{name.upper()}@" if definition.tag == "token" else name)
            self.root.append(definition)
        return self._names[content]

    def expand(self, name: str, elements: list[ET.Element]) -> list[ET.Element]:
        return [element("expand", macro=self._define(name, element("xml", *elements)))]

    def share(self, name: str, part: Part) -> Part:
        return self.with_tokens(name, Part(self.expand(name, part.elements), part.links, part.arguments))

    def with_tokens(self, name: str, part: Part) -> Part:
        def token(kind: str, lines: list[str]) -> list[str]:
            text = "".join(f"\n        {line}" for line in lines) + "\n    "
            return [f"@{self._define(f'{name}_{kind}', element('token', text=text)).upper()}@"] if lines else []

        return Part(part.elements, token("links", part.links), token("arguments", part.arguments))


def method_choice(declared: Field[Any], inside: str, macros: Macros) -> Part:
    """A choice of method that reveals that method's settings."""
    name = declared.name
    offered = ({"": ""} if declared.default is None else {}) | {
        m: METHOD_NAMES[m] for m in declared.metadata["choices"]
    }
    select = param(declared, "select", *choices(name, offered, [str(declared.default or "")]))
    whens = {method: element("when", value=method) for method in offered}
    parts = [Part([select], [], [f"{flag(name)} '${inside}.{name}'"]).only_if(f"str(${inside}.{name})")]
    for setting, declaration in SETTINGS.items():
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


def option_part(declared: Field[Any], prefix: str, macros: Macros) -> Part:
    conditional = f"{declared.name}_choice"
    if declared.name in WORDS:
        part = words_or_other(declared, prefix + conditional).inside("conditional", name=conditional)
    elif declared.name in ("method", "sporadic_method"):
        part = method_choice(declared, prefix + conditional, macros).inside("conditional", name=conditional)
    else:
        part = plain(declared, prefix + declared.name)
    return Part(macros.expand(declared.name, part.elements), part.links, part.arguments)


def form(command: str, macros: Macros) -> Part:
    groups = STAGES[command].options
    # evaluate runs many methods at once, so it shows all their settings, and no choice of one.
    hidden = SET_BY_WRAPPER | ({"method", "model", "save_model"} if command == "evaluate" else set(SETTINGS))
    options = {declared.name: declared for group in groups for declared in fields(group) if declared.name not in hidden}
    prominent = [n for n in WORDING["prominent"].get(command, WORDING["prominent"]["default"]) if n in options]
    shown = joined(macros.with_tokens(name, option_part(options.pop(name), "", macros)) for name in prominent)
    sections = []
    for group in groups:
        folded = [declared for declared in fields(group) if declared.name in options]
        if folded:
            base = next(base.__name__ for base in group.__mro__ if base.__name__ in WORDING["sections"])
            section = WORDING["sections"][base]
            parts = [option_part(declared, f"{section['name']}.", macros) for declared in folded]
            sections.append(macros.share(section["name"], joined(parts).inside("section", **section)))
    folded_away = joined(sections)
    # Of a repeated option the last counts, which must be the main method's.
    return Part(
        shown.elements + folded_away.elements, shown.links + folded_away.links, folded_away.arguments + shown.arguments
    )


def options_xml() -> str:
    macros = Macros()
    for command in WORDING["tools"]:
        macros.share(f"{command.replace(' ', '_')}_form", form(command, macros))
    ET.indent(macros.root, "    ")
    return ET.tostring(macros.root, encoding="unicode").replace(" />", "/>") + "\n"


if __name__ == "__main__":
    (GALAXY / "options.xml").write_text(options_xml(), encoding="utf-8")

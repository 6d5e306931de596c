"""The pieces that Galaxy's forms are put together from."""

import xml.etree.ElementTree as ET
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .rendering import NOTICE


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


class Macros:
    """The file's macros and tokens. What several forms share is written once."""

    def __init__(self) -> None:
        self.root = element("macros")
        self.root.append(ET.Comment(f" {NOTICE} "))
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

    def text(self) -> str:
        ET.indent(self.root, "    ")
        return ET.tostring(self.root, encoding="unicode").replace(" />", "/>") + "\n"

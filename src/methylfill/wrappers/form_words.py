"""Put the command line's messages in the words of a Galaxy form: its fields, and the history's datasets."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

_OPTION = re.compile(
    r"(?:\b(?P<verb>[Gg]ive|[Uu]se|[Aa]dd|[Pp]ass) )?`?(?<![\w-])(?P<flag>--[a-z][a-z0-9-]*[a-z0-9])(?![\w-])"
    r"(?P<value> [\w-]+(?:\.\d+)?)?`?"
)
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z])")
_STARTS_REMEDY = re.compile(
    r"(Give|If|Check|Choose|Correct|Remove|Rename|Add|Use|Try|Write|Save|Keep|Make|Mend|Leave|Run|Take|For|To) "
)


def remedy_first(message: str) -> str:
    """A fault's message ends in its remedy, but Galaxy's history shows only the start."""
    sentences = _SENTENCE_END.split(message)
    remedies = (number for number, sentence in enumerate(sentences) if number and _STARTS_REMEDY.match(sentence))
    start = next(remedies, len(sentences) - 1)
    return " ".join(sentences[start:] + sentences[:start])


@dataclass(frozen=True)
class FormWords:
    fields: Mapping[str, Mapping[str, Any]]  # By flag: its label, its choices, and whether it is a switch or a number.
    sections: Mapping[str, str]  # The title of the section that a flag's field is folded into.
    phrases: Mapping[str, str]  # Patterns for what only the command line has, and what to say instead.
    datasets: Mapping[str, str]  # The names in the history, by the name of the job's file.

    def reword(self, text: str, escape: Callable[[str], str] = str) -> str:
        """`escape` is applied to the names of datasets, which are the user's text."""
        for pattern, phrase in self.phrases.items():
            text = re.sub(pattern, phrase, text)
        text = _OPTION.sub(self._field, text)
        files = "|".join(map(re.escape, sorted(self.datasets, key=len, reverse=True)))
        return re.sub(rf"(?<![\w.])(?:{files})\b", lambda file: f"“{escape(self.datasets[file[0]])}”", text)

    def _field(self, match: re.Match[str]) -> str:
        flag, verb, after = match["flag"], match["verb"], match["value"] or ""
        negated = flag not in self.fields
        if negated and (flag := flag.replace("--no-", "--", 1)) not in self.fields:
            return match[0]
        field, value = self.fields[flag], after.strip()
        name = f"“{field['label']}”"
        ends_clause = verb and value and match.string.startswith((".", ",", ";"), match.end())
        is_free_value = not field["choices"] and not field["switch"] and ends_clause
        if value in field["choices"] or is_free_value or (field["number"] and value[:1].isdigit()):
            shown = f"“{field['choices'][value]}”" if field["choices"] else value
            command, state, after = f"set {name} to {shown}", f"{name} set to {shown}", ""
        elif field["switch"]:
            command, state = (f"switch off {name}", f"{name} switched off") if negated else (f"switch on {name}", name)
        else:
            command, state = f"fill in {name}", name
        if not verb:
            return state + after
        if command.startswith("fill in") and value in ("a", "an", "the", "with", "beside"):
            return f"{verb} {state}{after}"
        place = f" (under “{self.sections[flag]}”)" if flag in self.sections else ""
        return (command[0].upper() + command[1:] if verb.istitle() else command) + place + after

"""What is known of each sample: give sex, age and platform one name and one spelling each."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.text.numbers import clean_text

SEXES = {
    **dict.fromkeys(("f", "female", "woman", "girl", "xx"), "F"),
    **dict.fromkeys(("m", "male", "man", "boy", "xy"), "M"),
}
UNKNOWN = re.compile(r"|[-?]+|u|unk|unknown|undetermined|other|missing|none|n/?a|nd|not \w+")
YEARS = {"y": 1.0, "m": 1 / 12, "w": 7 / 365.25, "d": 1 / 365.25}
_UNIT = r"(?P<unit>y|yo|yrs?|years?|mos?|months?|wks?|weeks?|d|days?)"
AGE_NAME = re.compile(rf"(chronological |chron )?age( at (sampling|collection|draw|blood draw))?( in)?( {_UNIT})?")
AGE = re.compile(rf"(?P<number>-?\d+([.,]\d*)?(e[+-]?\d+)?|[.,]\d+)\s*{_UNIT}?( old)?")
OLDEST = 150
# The likeliest first.
TRAIT_NAMES = {"sex": ("sex", "gender", "female"), "age": ("age", AGE_NAME.pattern), "platform": ("platform",)}


def words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", _plain(name)).strip()


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip().rstrip(".")


def _sex(value: str) -> str | None:
    if value in SEXES or UNKNOWN.fullmatch(value):
        return SEXES.get(value)
    raise ValueError("Write F or M, or leave it empty. Studies differ in what 0, 1 and 2 mean.")


def _sex_from_female(value: str) -> str | None:
    return _sex({"1": "f", "1.0": "f", "true": "f", "0": "m", "0.0": "m", "false": "m"}.get(value, value))


def _age(value: str, unit: str) -> float | None:
    if UNKNOWN.fullmatch(value):
        return None
    if match := AGE.fullmatch(value):
        years = float(match["number"].replace(",", ".")) * YEARS[(match["unit"] or unit)[0]]
        if -1 <= years <= OLDEST:
            return years
    raise ValueError("Write it in years, or with its unit (6 months), or leave it empty.")


def _spelled_alike(labels: list[str | None]) -> list[Any]:
    """EPIC, epic and "EPIC." are one platform."""
    spellings = {unicodedata.normalize("NFKC", label) for label in labels if label}
    chosen = {_plain(label): label for label in sorted(spellings, key=lambda label: (len(label), label), reverse=True)}
    return [label and chosen[_plain(label)] for label in labels]


def _converted(label: str, samples: pl.DataFrame, name: str, convert: Callable[[str], Any], strict: bool) -> list[Any]:
    """A value that makes no sense is an error in a sheet; in a file that only mentions it, it is unknown."""
    converted = []
    for sample, value in zip(samples["sample_id"], samples.get_column(name).cast(pl.String), strict=True):
        try:
            converted.append(None if value is None else convert(_plain(value)))
        except ValueError as fault:
            if strict:
                raise MethylfillError(f"{label}: the {name} of {sample} is {value!r}. {fault}") from None
            converted.append(None)
    return converted


def normalise_traits(label: str, samples: pl.DataFrame, *, strict: bool) -> pl.DataFrame:
    """`sex` as F or M, `age` in years, and `platform` spelled one way. Other columns stay as they are."""
    if samples.width == 1:
        return samples
    text = [pl.nth(number) for number, dtype in enumerate(samples.dtypes) if number and dtype == pl.String]
    samples = samples.with_columns(clean_text(column) for column in text)
    for trait, patterns in TRAIT_NAMES.items():
        found = [name for pattern in patterns for name in samples.columns[1:] if re.fullmatch(pattern, words(name))]
        if not found:
            continue
        name = trait if trait in found else found[0]
        if trait == "platform":
            values = _spelled_alike(samples[name].cast(pl.String).to_list())
        elif trait == "sex":
            values = _converted(label, samples, name, _sex_from_female if words(name) == "female" else _sex, strict)
        else:
            unit = (match := AGE_NAME.fullmatch(words(name))) and match["unit"]
            values = _converted(label, samples, name, partial(_age, unit=unit or "y"), strict)
        column = pl.Series(trait, values, pl.Float64 if trait == "age" else pl.String)
        samples = samples.rename({name: trait}).with_columns(column)
    return samples

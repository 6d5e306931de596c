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
# GEOparse, ArrayExpress and the GDC put the kind of field before its name.
_FIELD = r"((characteristics( ch1)?( \d+)?|demographic) )?"
_WHOSE = rf"{_FIELD}((chronological|chron|donor|subject|patient|participant|host|sample) ?)?"
AGE_NAME = re.compile(rf"{_WHOSE}age( ?at ?(sampling|(sample )?collection|draw|blood draw|visit))?( ?in)?( ?{_UNIT})?")
UNIT_NAME = re.compile(rf"{_WHOSE}age ?(units?|scale|uom|measure|in)|units? (of |for )?age")
AGE = re.compile(rf"(?P<number>-?\d+([.,]\d*)?(e[+-]?\d+)?|[.,]\d+)\s*{_UNIT}?( old)?")
NOT_STATED = r"(?i)^(|[-?.]+|#?n/?a|nan|null|unk|unknown|missing|not (available|known|recorded|reported))$"
PERSON = re.compile(r"(person|subject|individual|donor|patient|participant)( ?(id|no|number))?")
DURATION = r"time|follow|duration|surviv|interval|exposure|treatment|gestation|since"
OLDEST = 150
# The likeliest first.
TRAIT_NAMES = {
    "sex": ("sex", "gender", rf"{_WHOSE}(biological |reported )?(sex|gender)( m f| f m)?", "female"),
    "age": ("age", AGE_NAME.pattern),
    "platform": ("platform",),
}


def words(name: str) -> str:
    """GEOquery appends the channel to each characteristic, as in `gender:ch1`."""
    return re.sub(r"[\W_]+", " ", _plain(name)).strip().removesuffix(" ch1")


def stated(column: pl.Series) -> pl.Series:
    """As text, with null for every way of saying that the value is not known."""
    text = column.cast(pl.String).str.strip_chars()
    return text.set(text.str.contains(NOT_STATED).fill_null(False), None)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip().rstrip(".")


def _sex(value: str) -> str | None:
    if value in SEXES or UNKNOWN.fullmatch(value):
        return SEXES.get(value)
    raise ValueError("Write F or M, or leave it empty. Studies differ in what 0, 1 and 2 mean.")


def _sex_from_female(value: str) -> str | None:
    return _sex({"1": "f", "1.0": "f", "true": "f", "0": "m", "0.0": "m", "false": "m"}.get(value, value))


def _age(value: str, unit: str | None) -> float | None:
    if UNKNOWN.fullmatch(value):
        return None
    if match := AGE.fullmatch(value):
        if not (unit := match["unit"] or unit):
            raise ValueError("Its unit must be years, months, weeks or days.")
        years = float(match["number"].replace(",", ".")) * YEARS[unit[0]]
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


def _has(column: pl.Series, pattern: str) -> bool:
    return any(re.fullmatch(pattern, _plain(cell)) for cell in column.cast(pl.String).drop_nulls())


def _unit_column(samples: pl.DataFrame, age: str) -> str | None:
    """A column that is only called "unit" may be a ward's, or a follow-up's: it goes with the time before it."""
    quantity = age
    for name in samples.columns[1:]:
        if UNIT_NAME.fullmatch(words(name)):
            return name
        is_bare = quantity == age and re.fullmatch(r"(time )?units?( time ?unit)?( \d+)?", words(name))
        if (is_bare or re.match(rf"{_WHOSE}age(?! at)", words(name))) and _has(samples[name], rf"{_UNIT}(\(s\))?"):
            return name
        if name == age or (_has(samples[name], r"[\d.,]+") and re.search(DURATION, words(name))):
            quantity = name
    return None


def _ages(label: str, samples: pl.DataFrame, name: str, units: str | None, strict: bool) -> list[float | None]:
    stated = (match := AGE_NAME.fullmatch(words(name))) and match["unit"]
    if stated or units is None:
        return _converted(label, samples, name, partial(_age, unit=stated or "y"), strict)
    age = pl.col(name).cast(pl.String)
    unit = pl.col(units).cast(pl.String).str.replace("(s)", "s", literal=True).str.replace(r"^(?i)m$", "months")
    bare = age.str.contains(r"^-?[\d.,]+$")
    joined = samples.with_columns(pl.when(bare).then(age + " " + unit.fill_null("")).otherwise(age).alias(name))
    return _converted(label, joined, name, partial(_age, unit=None), strict)


def _with_characteristics(samples: pl.DataFrame) -> pl.DataFrame:
    """Age and sex from cells like "age: 25", in GEO's columns of characteristics."""
    found: dict[str, list[str | None]] = {}
    known = {words(name) for name in samples.columns}
    patterns = [*TRAIT_NAMES["sex"], *TRAIT_NAMES["age"], UNIT_NAME.pattern]
    for column in samples.select(pl.selectors.matches("(?i)characteristics") & pl.selectors.string()):
        for row, cell in enumerate(column):
            name, colon, value = (cell or "").partition(":")
            if colon and words(name) not in known and any(re.fullmatch(each, words(name)) for each in patterns):
                found.setdefault(words(name), [None] * samples.height)[row] = value
    return samples.with_columns(pl.Series(name, values, pl.String) for name, values in found.items())


def normalise_traits(label: str, samples: pl.DataFrame, *, strict: bool) -> pl.DataFrame:
    """`sex` as F or M, `age` in years, and `platform` spelled one way. Other columns stay as they are."""
    if samples.width == 1:
        return samples
    samples = _with_characteristics(samples)
    text = [pl.nth(number) for number, dtype in enumerate(samples.dtypes) if number and dtype == pl.String]
    samples = samples.with_columns(clean_text(column) for column in text)
    for trait, patterns in TRAIT_NAMES.items():
        names = [name for name in samples.columns[1:] if not UNIT_NAME.fullmatch(words(name))]
        found = [name for pattern in patterns for name in names if re.fullmatch(pattern, words(name))]
        if not found:
            continue
        name = trait if trait in found else found[0]
        if trait == "platform":
            values = _spelled_alike(samples[name].cast(pl.String).to_list())
        elif trait == "sex":
            values = _converted(label, samples, name, _sex_from_female if words(name) == "female" else _sex, strict)
        else:
            units = _unit_column(samples, name)
            values = _ages(label, samples, name, units, strict)
            # A series may give infants' ages in months, and adults' in years.
            for other in dict.fromkeys(found):
                others = values if other in (name, units) else _ages(label, samples, other, units, False)
                values = [second if first is None else first for first, second in zip(values, others, strict=True)]
            # The ages are in years now: read again, they must not be converted twice.
            samples = samples.drop([units] if units else [])
        column = pl.Series(trait, values, pl.Float64 if trait == "age" else pl.String)
        samples = samples.rename({name: trait}).with_columns(column)
    return samples

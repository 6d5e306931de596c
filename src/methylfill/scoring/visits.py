"""Who each sample is of, and at which visit, from the sample sheet."""

import re

import polars as pl

from methylfill.formats.samples.traits import PERSON, YEARS, stated, words

VISIT = re.compile(r"(study )?(visit|time ?point|wave|session|follow ?up)( ?(id|no|number|name))?")
DATE = re.compile(r"((visit|sample|sampling|collection|draw) )?date( (of )?(visit|sampling|collection|draw))?")
DATE_FORMATS = ("%Y-%m-%d", "%Y%m%d", "%d-%m-%Y", "%m-%d-%Y")
EARLIEST = re.compile(r"screen\w*|base ?line|bl|pre\w*|before|start|initial|first|enrol\w*")
LATEST = re.compile(r"post\w*|after|end\w*|final|last|follow ?up")
BEFORE = re.compile(r"\b(before|prior|pre)\b")
NUMBER, UNIT = re.compile(r"\d+(\.\d+)?"), re.compile(r"(?<![a-z])(y(ea)?r?|m(o|onth)?|w(ee)?k?|d(ay)?)s?(?![a-z])")


def read_visits(sheet: pl.DataFrame) -> pl.DataFrame | str | None:
    """sample_id, person, visit and its `order`; or why the visits have none. None if the sheet does not tell visits."""
    person, visit, date = (_column(sheet, name) for name in (PERSON, VISIT, DATE))
    if person is None or (visit is None and date is None):
        return None
    days = None if date is None else _days(date)
    table = pl.DataFrame({"sample_id": sheet["sample_id"], "person": person})
    if visit is None:
        if days is None:
            return "the dates can be read in more than one way, or in none. Write them as 2024-03-31"
        table = table.with_columns(order=days).drop_nulls()
        return table.with_columns(visit=pl.col("order").rank("dense").over("person").cast(pl.String))
    table = table.with_columns(visit=visit.str.to_lowercase(), days=days).drop_nulls(["person", "visit"])
    if table["days"].count() == table.height:
        return table.select(pl.exclude("days"), order=pl.col("days").min().over("person", "visit"))
    ranks = {label: rank for rank, label in enumerate(sorted(table["visit"].unique(), key=_visit_order))}
    return table.select(pl.exclude("days"), order=pl.col("visit").replace_strict(ranks, return_dtype=pl.Int32))


def _column(sheet: pl.DataFrame, name: re.Pattern[str]) -> pl.Series | None:
    columns = (stated(column) for column in sheet[:, 1:] if name.fullmatch(words(column.name)))
    return next((column for column in columns if column.count()), None)


def _days(dates: pl.Series) -> pl.Series | None:
    """Numbers that order the dates. 03/04/2024 is read only if the other dates show which part is the month."""
    if dates.cast(pl.Float64, strict=False).count() == dates.count():  # Years, or a spreadsheet's day numbers.
        return dates.cast(pl.Float64)
    text = dates.str.replace(r"[ T].*", "").str.replace_all("[./]", "-")
    if not text.str.contains(r"\d{4}").all():
        return None
    readings = [text.str.to_date(layout, strict=False) for layout in DATE_FORMATS]
    whole = [days.cast(pl.Int32) for days in readings if days.count() == dates.count()]
    return whole[0] if whole and all(days.rank().equals(whole[0].rank()) for days in whole) else None


def _visit_order(label: str) -> tuple[float, str]:
    """Baseline comes before week 2, that before 6 months, and V2 before V10."""
    plain, time = words(label), 0.0
    if number := NUMBER.search(label):
        unit = UNIT.search(label)
        counts_back = re.search(r"(^|\s)-$", label[: number.start()]) or (unit and BEFORE.search(plain))
        time = (-1 if counts_back else 1) * float(number[0]) * (YEARS[unit[0][0]] if unit else 1)
    if EARLIEST.match(plain):
        return time + (-2e9 if plain.startswith("screen") else -1e9), label
    if number:
        return time, label
    return (2e9 if LATEST.match(plain) else 1e9), label

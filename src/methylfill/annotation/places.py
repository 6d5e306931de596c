"""The annotation columns of a list of CpGs, and how two sources of them are laid over each other."""

import polars as pl

from methylfill.annotation.columns import STRANDS
from methylfill.annotation.tables import Annotation
from methylfill.core.positions import all_chromosomes, chromosome_name, keys_of, positions_in_names, recode
from methylfill.core.probes import rows_of
from methylfill.core.sites import RELATIONS

PLACE = ("chrom", "pos", "strand", "island", "relation", "probe")
# Two annotations of one build differ for some probes that map to several places, and by a base on the minus strand.
TOLERATED_MOVES = 0.1


def has(frame: pl.DataFrame, column: str) -> bool:
    return column in frame.columns and frame[column].count() > 0


def stored_places(cpgs: pl.DataFrame) -> pl.DataFrame:
    """The annotation columns that a dataset came with, in our types."""
    convert = {
        "chrom": lambda column: recode(column, chromosome_name),
        "pos": lambda column: column.cast(pl.Int32, strict=False),
        "strand": lambda column: recode(column, lambda word: word if word in STRANDS else None, STRANDS),
        "relation": lambda column: recode(column, lambda word: _one_of(word, RELATIONS), RELATIONS),
    }
    if not (has(cpgs, "chrom") and has(cpgs, "pos")):
        cpgs = cpgs.drop("chrom", "pos", strict=False)
    return pl.DataFrame([convert.get(name, pl.Series.clone)(cpgs[name]) for name in PLACE if has(cpgs, name)])  # type: ignore[no-untyped-call]


def _one_of(word: str, words: tuple[str, ...]) -> str | None:
    return next((known for known in words if word.endswith(known)), None)


def own_places(cpgs: pl.DataFrame) -> tuple[pl.DataFrame, bool]:
    """The stored columns, with the positions that row names carry; and whether any name carries one."""
    places = stored_places(cpgs)
    ids = cpgs["probe_id"]
    if has(places, "pos") and positions_in_names(ids.filter(places["pos"].is_null())) is None:
        return places, positions_in_names(ids.gather([0, -1])) is not None  # Merging puts sites last.
    named = positions_in_names(ids)
    return (places, False) if named is None else (overlay(places, named), True)


def places_from(annotation: Annotation, cpgs: pl.DataFrame) -> pl.DataFrame:
    """The annotation's columns for these CpGs, and whether it `listed` each."""
    table = annotation.table
    rows = rows_of(cpgs["probe_id"], table["probe_id"])
    if has(cpgs, "measured_as"):
        rows = rows.fill_null(rows_of(cpgs["measured_as"].cast(pl.String), table["probe_id"]))
    return table.select(pl.col(name for name in PLACE if name in table.columns).gather(rows), listed=rows.is_not_null())


def disagree(first: pl.DataFrame, second: pl.DataFrame) -> bool:
    """Whether two sources put the CpGs that both place on different builds."""
    if not (has(first, "pos") and has(second, "pos")):
        return False
    chromosomes, step = all_chromosomes([first, second]), 1 + first.height // 100_000
    one, other = (keys_of(frame.select("chrom", "pos").gather_every(step), chromosomes) for frame in (first, second))
    both = (one >= 0) & (other >= 0)
    return bool((abs(one - other)[both] > 2).sum() > TOLERATED_MOVES * both.sum())


def overlay(top: pl.DataFrame, under: pl.DataFrame) -> pl.DataFrame:
    """The columns of both, with the gaps of `top` filled from `under`."""
    merged = {column.name: column for frame in (under, top) for column in frame.get_columns()}
    for name in set(top.columns) & set(under.columns):
        upper, lower = top[name], under[name]
        if upper.has_nulls():
            if upper.dtype != lower.dtype:
                common = pl.Enum(all_chromosomes([top, under])) if name == "chrom" else pl.String
                upper, lower = upper.cast(common), lower.cast(common)
            merged[name] = upper.fill_null(lower)
    return pl.DataFrame(merged)

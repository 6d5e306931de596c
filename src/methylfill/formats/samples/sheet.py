"""Join a sample sheet to a dataset, by name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import count, listing
from methylfill.formats.samples.traits import normalise_traits, words
from methylfill.formats.small_tables import read_table

ID_WORDS = ("sample id", "sampleid", "sample", "sample name", "samplename", "id", "name", "geo accession", "basename")
HEADER = r"sample[\W_]*(id|name)?|basename|geo_accession"
CHIP = re.compile(r"sentrix ?(id|barcode)( a)?|slide|(bead)?chip( id)?")
CHIP_POSITION = re.compile(r"sentrix ?position( a)?|array|(chip )?position")
TRAITS = ("platform", "age", "sex")


def _as_r_would(name: str) -> str:
    """The same for a name and for what R's make.names turns it into."""
    return re.sub(r"^X(?=[\d._])", "", re.sub(r"\W", ".", unicodedata.normalize("NFKC", name).strip()))


def _as_accession(name: str) -> str:
    """GEO names a sample's files by its accession, and then by what the authors called them."""
    return re.sub(r"^(GSM\d+)_.*", r"\1", name)


def _without_accession(name: str) -> str:
    return re.sub(r"^GSM\d+_", "", name)


def match_names(samples: Sequence[str], listed: Sequence[str | None]) -> dict[str, int]:
    """Each sample's row: by the same name, or else by another form of it that fits no other sample or row."""
    rows = {name: row for row, name in enumerate(listed) if name is not None}
    matched = {name: rows[name] for name in samples if name in rows}
    for form in (str, _as_accession, _without_accession):
        used = set(matched.values())
        spare = [(_as_r_would(name), row) for name, row in rows.items() if row not in used]
        wanted = [(_as_r_would(form(name)), name) for name in samples if name not in matched]
        times, found = Counter(key for key, _ in spare), dict(spare)
        asked = Counter(key for key, _ in wanted)
        matched |= {name: found[key] for key, name in wanted if times[key] == asked[key] == 1}
    return matched


def _name_columns(table: pl.DataFrame) -> list[pl.Series]:
    """The columns that may hold the samples' names, the likeliest first."""
    named = {words(column.name): column.cast(pl.String) for column in table}
    columns = [named[name] for name in ID_WORDS if name in named]
    derived = [
        (named[chip] + "_" + named[position]).alias(f"{named[chip].name}_{named[position].name}")
        for chip in filter(CHIP.fullmatch, named)
        for position in filter(CHIP_POSITION.fullmatch, named)
    ]
    if "basename" in named:
        stems = named["basename"].str.replace(r"^.*[/\\]", "").str.replace(r"(?i)_(grn|red)\.idat(\.gz)?$", "")
        derived += [stems.alias("Basename_file"), stems.str.extract(r"(\d{8,}_R\d\dC\d\d)").alias("Basename_chip")]
    columns += derived
    if "sample id" in named and named["sample id"].count() and not {"sample name", "basename"} & set(named):
        return columns
    return columns + [column for name, column in named.items() if name not in (*ID_WORDS, *TRAITS)]


def _as_table(sheet: Any) -> tuple[str, pl.DataFrame]:
    if isinstance(sheet, str | PathLike):
        return str(sheet), read_table(Path(sheet), HEADER)
    from methylfill.formats.matrices.frames import as_polars

    return "The sample sheet", as_polars(sheet)


def join_sheet(dataset: Dataset, sheet: Any, ignore_extra: bool = False) -> Dataset:
    """`sheet` is a path or a DataFrame. What it says replaces what the data files said."""
    label, table = _as_table(sheet)
    samples = dataset.samples["sample_id"].to_list()
    options = [(column, match_names(samples, column.to_list())) for column in _name_columns(table)]
    names, rows = max(options, key=lambda option: len(option[1]), default=(pl.Series(), dict[str, int]()))
    if not rows and words(names.name) not in ID_WORDS:
        raise MethylfillError(f"{label}: no column has the names of the samples. Add one, named sample_id.")
    if len(repeated := names.filter(names.is_duplicated()).drop_nulls().unique(maintain_order=True)):
        raise MethylfillError(f"{label}: more than one row is for {listing(repeated)}. Keep one row per sample.")
    used = set(rows.values())
    extra = [name or f"row {row + 1}" for row, name in enumerate(names) if row not in used]
    if absent := [name for name in samples if name not in rows]:
        spare = f" It lists {listing(extra)}, which the data do not have." if extra else ""
        raise MethylfillError(f"{label}: there is no row for {listing(absent)}.{spare} Make the names agree.")
    if extra and not ignore_extra:
        raise MethylfillError(
            f"{label}: the data do not have {listing(extra)}. Remove the rows, or give --ignore-extra-samples."
        )

    order = [rows[name] for name in samples]
    others = [column.gather(order) for column in table if column.name not in (names.name, "sample_id")]
    stated = normalise_traits(label, pl.DataFrame([dataset.samples["sample_id"], *others]), strict=True)
    columns = {column.name: column for column in dataset.samples}
    for column in stated:
        fallback = column.name in TRAITS and column.name in columns
        columns[column.name] = column.fill_null(columns[column.name].cast(column.dtype)) if fallback else column
    joined = replace(dataset, samples=pl.DataFrame(columns))
    unused = [name for name in stated.columns if set(words(name).split()) & {"age", "ages"}]
    if unused and "age" not in joined.samples.columns:
        message = f"No column of the sheet is taken for the age. To use {listing(unused, 3)}, name it age, in years."
        joined = joined.with_notice("sheet-age", message, "info")
    if mangled := [f"{name} to {names[rows[name]]}" for name in samples if names[rows[name]] != name]:
        message = f"Matched {count(len(mangled), 'sample')} to the sheet under another spelling: {listing(mangled, 3)}."
        joined = joined.with_notice("sheet-names", message, "info")
    return joined

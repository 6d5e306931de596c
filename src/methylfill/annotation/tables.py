"""Read a file of probe positions: a plain table, an Illumina manifest, a Zhou-lab table or BED."""

import hashlib
import re
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from methylfill.annotation import columns
from methylfill.annotation.builds import one_build
from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import builds_named
from methylfill.core.probes import repeated, without_suffixes
from methylfill.core.record import FileRecord
from methylfill.formats.containers import PARQUET, unwrap
from methylfill.formats.small_tables import read_table
from methylfill.text.input_file import InputFile

type Useful = Callable[[list[str]], list[str]]  # Picks the columns to read.

HEADING_LINES = 100
NO_DATA = r"^(#|track\b|browser\b|$)"
BED_LINE = r"(?!cg\d|ch[.\d]|rs\d)[\w.]+[\t ]+\d+[\t ]+\d+[\t ]+\S"
BED_COLUMNS = ("chrom", "chromStart", "chromEnd", "name", "score", "strand")
ZHOU_HALVES = ({"probeid", "m", "u", "col"}, {"cpgchrm", "cpgbeg", "strand", "mapq"})
ZHOU_PAIR = r"(.+?)\.(ordering|\w+\.coord)\.tsv(\.gz)?"


@dataclass(frozen=True, eq=False)
class Annotation:
    """`table` has a row per distinct `probe_id`, `chrom` and `pos`, and whichever of `columns.NAMES` its source had."""

    table: pl.DataFrame
    build: str | None
    strand: str | None  # Whose convention the strands follow.
    files: list[FileRecord] = field(default_factory=list)


def describe(path: Path) -> FileRecord:
    with path.open("rb") as file:
        return {"name": path.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def build_in_name(path: Path) -> str | None:
    builds = builds_named(path.name)
    return builds.pop() if len(builds) == 1 else None


def read_annotation(path: Path, build: str | None = None) -> Annotation:
    """`build` chooses among the builds of a source that has several. `load` and `annotate` share one reading."""
    if not path.is_file():
        raise MethylfillError(f"{path}: there is no such file. Check the path of the annotation.")
    status = path.stat()
    return _read_annotation(path, build, (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=1)
def _read_annotation(path: Path, build: str | None, version: object) -> Annotation:
    raw, paths = read_columns(path), [path]
    header = {columns.plain(name) for name in raw.columns}
    if header in ZHOU_HALVES:
        paths = zhou_pair(path, build)
        raw = join_zhou_pair(*paths)
    table, convention = columns.standardise(raw, path, build)
    stated = None
    if "genome" in table.columns:
        table, stated = _on_one_build(table, path)
    files = [describe(source) for source in paths]
    strand = convention or f"table {files[0]['sha256'][:8]}"
    return Annotation(
        one_row_each(table, path, strict=convention is None),
        stated or build_in_name(paths[-1]),
        strand if "strand" in table.columns else None,
        files,
    )


def read_columns(path: Path, useful: Useful = columns.useful) -> pl.DataFrame:
    """The columns that may matter. A clean file takes one Polars call; `read_table` copes with the rest."""
    source = unwrap(InputFile(path))
    with suppress(pl.exceptions.PolarsError, OSError):
        if source.head.startswith(PARQUET):
            return pl.scan_parquet(path, glob=False).select(useful(list(pl.read_parquet_schema(path)))).collect()
        if source.head.startswith(b"probe_id\tchrom\tpos") and source.content is None and b"\n" in source.head:
            types = {"pos": pl.Int32}
            return pl.read_csv(
                path, separator="\t", infer_schema=False, schema_overrides=types, null_values="NA", glob=False
            )
    lines = first_lines(source)
    for number, line in enumerate(lines, 1):
        if line.startswith(("IlmnID,Name,", "IlmnID\tName\t")):
            return _read_manifest(source, number, line, useful)
    if re.match(BED_LINE, next((line for line in lines if not re.match(NO_DATA, line)), "")):
        return read_bed(path, BED_COLUMNS)
    return read_table(source, header=columns.HEADER_CELL)


def first_lines(source: InputFile) -> list[str]:
    if source.head.startswith(PARQUET):
        return []
    with closing(source.lines()) as lines:
        return [line.strip() for line in islice(lines, HEADING_LINES)]


def _read_manifest(source: InputFile, header_line: int, header: str, useful: Useful) -> pl.DataFrame:
    """Block by block, since a manifest has half a gigabyte of sequences that are not needed."""
    separator = header[len("IlmnID")]
    options: dict[str, Any] = {"separator": separator, "infer_schema": False, "truncate_ragged_lines": True}
    wanted = useful(header.split(separator))
    try:
        blocks = [
            pl.read_csv(f"{header}\n".encode() + block, columns=wanted, encoding="utf8-lossy", **options)
            for block in source.blocks(header_line + 1)
        ]
    except pl.exceptions.PolarsError as fault:
        raise source.error("this manifest is damaged. Download it again.") from fault
    table = pl.concat([pl.DataFrame(schema=dict.fromkeys(wanted, pl.String)), *blocks])
    controls = (table["IlmnID"] == "[Controls]").arg_true()
    return table.head(controls[0]) if len(controls) else table


def read_lines(path: Path) -> pl.Series:
    """The lines of a headerless file, without comments, track lines and quotes."""
    blocks = (block.decode(errors="replace").splitlines() for block in unwrap(InputFile(path)).blocks(1))
    lines = pl.concat([pl.Series("line", block, pl.String) for block in blocks])
    lines = lines.str.replace_all('"', "", literal=True).str.strip_chars(" \t,;")
    return lines.filter(~lines.str.contains(NO_DATA))


def read_bed(path: Path, names: tuple[str, ...]) -> pl.DataFrame:
    lines = read_lines(path)
    if not lines.head(1).str.contains("\t").all():
        lines = lines.str.replace_all(r"\s*[,;]\s*|\s+", "\t")
    return lines.str.split_exact("\t", len(names) - 1).struct.rename_fields(names).struct.unnest()


def zhou_pair(path: Path, build: str | None) -> list[Path]:
    """The Zhou lab keeps ids and positions in two files. Either names the pair."""
    named = re.fullmatch(ZHOU_PAIR, path.name)
    beside = sorted(other for other in path.parent.iterdir() if named and other.name.startswith(f"{named[1]}."))
    ids = [other for other in beside if ".ordering.tsv" in other.name]
    places = [path] if path not in ids else [other for other in beside if ".coord.tsv" in other.name]
    places = [other for other in places if len(places) == 1 or build_in_name(other) == build]
    if not ids or not places:
        raise MethylfillError(
            f"{path}: the Zhou lab's ids and positions are in two files, PLATFORM.ordering.tsv.gz and "
            "PLATFORM.GENOME.coord.tsv.gz. Keep both in one folder under those names, and give the second."
        )
    return [ids[0], places[0]]


def join_zhou_pair(ordering: Path, coordinates: Path) -> pl.DataFrame:
    ids, places = (read_table(path, columns.HEADER_CELL) for path in (ordering, coordinates))
    if ids.height != places.height:
        raise MethylfillError(
            f"{coordinates}: it has {places.height:,} rows and {ordering.name} has {ids.height:,}, but the two are "
            "matched by row. Take both from one release."
        )
    return places.with_columns(ids)


def _on_one_build(table: pl.DataFrame, path: Path) -> tuple[pl.DataFrame, str | None]:
    """Illumina leaves a few probes on an older build: they get no position."""
    counts = table.filter(pl.col("pos").is_not_null())["genome"].drop_nulls().value_counts(sort=True).rows()
    if not counts:
        return table.drop("genome"), None
    (main, most), *others = counts
    one_build({f"{count:,} rows of {path}": build for build, count in counts if count > most / 50})
    if others:
        table = table.with_columns(pl.when(pl.col("genome").fill_null(main) == main).then(pl.col("chrom", "pos")))
    return table.drop("genome"), main


def one_row_each(table: pl.DataFrame, path: Path, strict: bool) -> pl.DataFrame:
    """Drop the suffixes, and keep the best-placed row of each probe. `strict` refuses one id in two places."""
    ids, suffixed = without_suffixes(table["probe_id"])
    table = table.with_columns(ids)
    rows = repeated(ids)
    if len(rows):
        quality = [pl.col("mapq").fill_null(0)] if "mapq" in table.columns else []
        twins = table[rows].with_columns(row=rows)
        twins = twins.sort(pl.col("pos").is_not_null(), *quality, descending=True, maintain_order=True)
        places = twins.drop_nulls("pos").unique(["probe_id", "chrom", "pos"], maintain_order=True)["probe_id"]
        if strict and not suffixed and places.is_duplicated().any():
            raise MethylfillError(
                f"{path}: {places.filter(places.is_duplicated())[0]} is listed at two positions. Keep one row for it."
            )
        surplus = twins.filter(~pl.col("probe_id").is_first_distinct())["row"]
        table = table.filter(~pl.row_index().is_in(surplus.implode()))
    return table.drop("mapq", strict=False)

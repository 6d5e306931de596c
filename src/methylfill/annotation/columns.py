"""What the columns of an annotation table are called in the wild, and what their values mean."""

import re
from pathlib import Path

import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import PLATFORMS, builds_named
from methylfill.core.positions import chromosome_name, placed_only, recode
from methylfill.core.probes import CPG, PROBE
from methylfill.core.sites import RELATIONS
from methylfill.text.formulas import unguard
from methylfill.text.numbers import MISSING, clean_text, to_integer

STRANDS = ("+", "-")
ZERO_BASED = ("cpgbeg", "chromstart", "starthg38")
# Oldest array first. On EPIC these columns hold TRUE; on EPICv2 and MSA, the probe's id on that array.
FORMER_NAMES = ("methyl27loci", "methyl450loci", "epicv1loci")

# Our column, and its names in lower case without punctuation, the best first.
NAMES = {
    "probe_id": ("probeid", "ilmnid", "idref", "targetid", "cpgid", "cpg", "id", "name", "probe", "indexlevel0"),
    "chrom": ("chrom", "cpgchrm", "chr", "chromosome", "seqnames", "chrm"),
    "pos": ("pos", "mapinfo", "position", *ZERO_BASED[:2]),
    "strand": ("probestrand", "strandfr", "strand", "mapflaga"),
    "island": ("island", "ucsccpgislandsname", "islandsname", "cgi"),
    "relation": ("relation", "relationtoucsccpgisland", "relationtoisland", "cgiposition"),
    "genome": ("genome", "genomebuild", "build"),
    "mapq": ("mapq", "mapqa"),
    "measured_as": ("measuredas",),
    "probe": ("probe",),
    **{name: (name,) for name in FORMER_NAMES},
    **{f"on_{name}": (f"on{name}",) for name in PLATFORMS},
}
# The last manifests of EPIC, on hg19, and of EPICv2, on hg38, each have the other build's positions beside.
LIFTED = {"hg38": {"chrom": "chrhg38", "pos": "starthg38"}, "hg19": {"chrom": "chr37", "pos": "mapinfo37"}}
HEADER_CELL = r"#?\s*(probe.?id|ilmnid|cpg_chrm|chrom|chr|chromosome|mapinfo)"

NO_ISLAND_NAME = r"(?i)^(true|false|yes|no|([ns]_)?(shore|shelf))$"

_BUILD_NUMBERS = {"36": "hg18", "37": "hg19", "38": "hg38"}
_STRAND_WORDS = {"+": "+", "F": "+", "1": "+", "+1": "+", "-": "-", "R": "-", "-1": "-"}
_SAM_FLAGS = {"0": "+", "16": "-"}


def plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def useful(header: list[str]) -> list[str]:
    known = {alias for aliases in NAMES.values() for alias in aliases}
    known |= {name for lifted in LIFTED.values() for name in lifted.values()}
    return [name for name in header if name == header[0] or plain(name) in known]


def find(raw: pl.DataFrame) -> dict[str, str]:
    """{our column: the table's}. The ids are in the first likely column that holds CpGs, be it unnamed."""
    header = {plain(name): name for name in reversed(raw.columns)}
    named = [header[alias] for alias in NAMES["probe_id"] if alias in header]
    ids = [name for name in (*named, *raw.columns[:1]) if raw[:100, name].cast(pl.String).str.contains(CPG).any()]
    found = {"probe_id": (ids or named)[0]} if ids or named else {}
    for ours, aliases in NAMES.items():
        free = [header[alias] for alias in aliases if alias in header and header[alias] not in found.values()]
        if free and ours not in found:
            found[ours] = free[0]
    return found


def standardise(raw: pl.DataFrame, path: Path, build: str | None) -> tuple[pl.DataFrame, str | None]:
    """The table in our names, types and coordinates, and its maker ("illumina" or "zhou") if that shows."""
    found = find(raw)
    if absent := [name for name in ("probe_id", "chrom", "pos") if name not in found]:
        raise MethylfillError(
            f"{path}: no column gives {' or '.join(absent)}; its columns are {', '.join(raw.columns[:12])}. An "
            "annotation table needs probe_id, chrom and pos (the C, counted from 1)."
        )
    maker = {"mapinfo": "illumina", "cpgbeg": "zhou"}.get(plain(found["pos"]))
    header = {plain(name): name for name in raw.columns}
    if build in LIFTED and all(name in header for name in LIFTED[build].values()):
        # Strands and islands are those of the manifest's own build; a probe's names hold on any.
        found = {ours: theirs for ours, theirs in found.items() if ours in ("probe_id", *FORMER_NAMES)}
        found |= {"genome": "genome"} | {ours: header[theirs] for ours, theirs in LIFTED[build].items()}
        raw = raw.with_columns(genome=pl.lit(build))

    table = raw.select(**{ours: pl.col(theirs) for ours, theirs in found.items()})
    texts = [name for name in ("probe_id", "island", "probe", "measured_as", *FORMER_NAMES) if name in found]
    table = table.with_columns(_text(table[name]) for name in texts).drop_nulls("probe_id")
    table = table.with_columns(
        recode(table["chrom"], chromosome_name),
        _positions(table, path, found["pos"]),
        *(_yes(table[name]) for name in found if name.startswith("on_")),
        pl.col("^mapq$").cast(pl.Int16, strict=False),
    )
    if "strand" in found:
        words = _SAM_FLAGS if plain(found["strand"]) == "mapflaga" else _STRAND_WORDS
        table = table.with_columns(recode(table["strand"], lambda word: words.get(word.strip().upper()), STRANDS))
    if "genome" in found:
        table = table.with_columns(recode(table["genome"], _build))
    if "probe" in found:
        table = table.with_columns(
            pl.when(pl.col("probe").str.contains(PROBE) & ~pl.col("probe_id").str.contains(PROBE)).then("probe")
        )
    if "island" in found and len(wrong := table["island"].head(1000).str.extract(NO_ISLAND_NAME).drop_nulls()):
        raise MethylfillError(
            f"{path}: the column {found['island']} holds {wrong[0]!r}, where it should name each CpG's island. Put "
            f"{', '.join(RELATIONS)} in a column named relation instead."
        )
    table = placed_only(table)
    if "relation" in found:
        relation = recode(table["relation"], lambda word: _relation(word, path), RELATIONS)
        # The makers leave open sea blank.
        if plain(found["relation"]) != "relation":
            relation = pl.select(pl.when(table["pos"].is_not_null()).then(relation.fill_null("OpenSea"))).to_series()
        table = table.with_columns(relation=relation)
    return table, maker


def _text(column: pl.Series) -> pl.Series:
    """Cleaning costs more than reading, so it is done only where a look at both ends of each value calls for it."""
    column = column.cast(pl.String)
    text = pl.first()
    short = text.str.len_bytes().min() <= max(map(len, MISSING))
    if (
        not column.to_frame()
        .select(short | text.str.contains(r"^[^!-&(-~]").any() | text.str.contains(r"[^!-~]$").any())
        .item()
    ):
        return column
    return column.to_frame().select(unguard(clean_text(text)).alias(column.name)).to_series()


def _yes(column: pl.Series) -> pl.Series:
    if column.dtype != pl.Boolean:
        column = column.cast(pl.String).str.contains(r"(?i)^(true|t|yes|y|1|1\.0)$")
    return column.fill_null(False)


def _positions(table: pl.DataFrame, path: Path, called: str) -> pl.Series:
    given = table["pos"]
    if given.dtype != pl.Int32:
        if given.dtype.is_integer():
            numbers = given
        else:
            given = _text(given)
            # A spreadsheet's 5.34E+07 has lost its last digits. R writes 1e+05 only when that is exact.
            exact = ~pl.col("pos").str.contains(r"\d[.,]\d{1,5}E\+")
            numbers = given.cast(pl.Int64, strict=False)
            if numbers.count() < given.count():
                numbers = given.to_frame().select(pl.when(exact).then(to_integer(pl.col("pos")))).to_series()
        numbers = numbers.cast(pl.Int32, strict=False)
        bad = (given.is_not_null() & numbers.is_null()).arg_true()
        if len(bad):
            raise MethylfillError(
                f"{path}: the {called} of {table['probe_id'][bad[0]]} is {given[bad[0]]!r}. Positions must be whole "
                "numbers with all their digits; in a spreadsheet, format the column as a number before saving."
            )
        given = numbers
    return (given + (plain(called) in ZERO_BASED)).alias("pos")


def _build(word: str) -> str | None:
    word = word.strip().removesuffix(".0")
    return min(builds_named(word), default=_BUILD_NUMBERS.get(word))


def _relation(word: str, path: Path) -> str | None:
    if word.strip() in MISSING:
        return None
    first = re.sub(r"^(n|s|north|south|cpg)(?=sh|island)", "", plain(word.split(";")[0]))
    for relation in RELATIONS:
        if first in (relation.lower(), relation.lower().removeprefix("open")):
            return relation
    raise MethylfillError(f"{path}: {word!r} is no relation to an island. Use one of: {', '.join(RELATIONS)}.")

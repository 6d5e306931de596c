"""EPICv2 and MSA gave new ids to some older probes. They go by their old ids here, which clocks and cohorts use."""

import polars as pl

from methylfill.annotation.addresses import address_columns, has_addresses
from methylfill.annotation.columns import FORMER_NAMES
from methylfill.annotation.lookup import combine, published
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.tables import Annotation, read_annotation, read_columns
from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import PLATFORMS
from methylfill.core.probes import PROBE, cg_ids, rows_of

OLDER, NEWER = ("450k", "epicv1"), ("epicv2", "msa")
NO_RENAMES = pl.DataFrame(schema={"new": pl.String, "old": pl.String})


def find_renames(ids: pl.Series, platform: str | None, suffixed: bool, options: GenomeOptions) -> pl.DataFrame | None:
    """The `new` and `old` ids that may matter for one file. None if they matter, and no source for them is at hand."""
    if platform not in (None, *NEWER):
        return NO_RENAMES
    if options.annotation:
        if not ids.head(1000).str.contains(PROBE).any():
            return NO_RENAMES
        try:
            return renames_in(read_annotation(options.annotation, options.build).table)
        except MethylfillError:
            # A table of bead addresses alone is enough to import IDATs.
            if not options.annotation.is_file() or not has_addresses(read_columns(options.annotation, address_columns)):
                raise
            return None if suffixed else NO_RENAMES
    # A file too large for the 450K array may be EPICv2 with its suffixes trimmed.
    sure = suffixed or platform is not None
    if not sure and len(cg_ids(ids)) <= PLATFORMS["450k"].cg_probes:
        return NO_RENAMES
    tables: dict[str, Annotation] = {}
    missing = cg_ids(ids)
    for name in (*OLDER, *([platform] if platform else NEWER)):
        if name in OLDER or len(missing):
            tables |= published([name], options, None)
        if name in tables:
            missing = missing.filter(~missing.is_in(tables[name].table["probe_id"].implode()))
    annotation = combine(tables)
    if annotation is None or (len(missing) and not (set(tables) & set(OLDER) and set(tables) & set(NEWER))):
        return None if sure else NO_RENAMES
    return renames_in(annotation.table)


def renames_in(table: pl.DataFrame) -> pl.DataFrame:
    """From a manifest's loci columns, from a table that `annotate` wrote, or from equal positions."""
    if "measured_as" in table.columns:
        return table.select(new="measured_as", old="probe_id").drop_nulls().unique("new", keep="first")
    if loci := [name for name in FORMER_NAMES if name in table.columns]:
        old = pl.coalesce(pl.col(name).str.extract(r"^(cg\d{8}|ch\.[\w.]+)") for name in loci)
        return table.select(new="probe_id", old=old).filter(pl.col("new") != pl.col("old"))
    older, newer = ([f"on_{name}" for name in names if f"on_{name}" in table.columns] for names in (OLDER, NEWER))
    if not older or not newer:
        return NO_RENAMES
    age = pl.coalesce(pl.when(name).then(rank) for rank, name in enumerate(older))
    probes = table.drop_nulls("pos").filter(pl.col("probe_id").str.starts_with("cg")).with_columns(age=age)
    new = probes.filter(pl.col("age").is_null() & pl.any_horizontal(newer) & ~pl.any_horizontal(False, "^on_27k$"))
    return at_same_position(new, probes.drop_nulls("age"))


def at_same_position(new: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    """Pair the probes of two tables by position. Among several old probes, the lowest `age` wins."""
    pairs = new.select("chrom", "pos", new="probe_id").join(
        old.select("chrom", "pos", "age", old="probe_id"), ["chrom", "pos"]
    )
    return pairs.sort("age", "old").unique("new", keep="first").select("new", "old")


def rename(cpgs: pl.DataFrame, renames: pl.DataFrame) -> pl.DataFrame:
    """`measured_as` keeps the file's own id. A probe whose old id is in the file too stays as it is."""
    ids = cpgs["probe_id"]
    if renames.height:
        renames = renames.filter(pl.col("new").is_in(ids.implode()) & ~pl.col("old").is_in(ids.implode()))
    if renames.is_empty():
        return cpgs
    old = renames["old"].gather(rows_of(ids, renames["new"]))
    measured = pl.coalesce(pl.col("^measured_as$").cast(pl.String), pl.when(old.is_not_null()).then("probe_id"))
    return cpgs.with_columns(probe_id=old.fill_null(ids), measured_as=measured)

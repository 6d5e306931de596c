"""Positions for a set of probes: from the published tables that cover them."""

from collections.abc import Iterable

import polars as pl

from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.store import Store
from methylfill.annotation.tables import Annotation
from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import PLATFORMS, Platform
from methylfill.core.positions import all_chromosomes
from methylfill.core.probes import PROBE, is_mouse
from methylfill.core.record import PlatformRecord, TargetRecord


def look_up(
    ids: pl.Series, origins: list[PlatformRecord | TargetRecord], options: GenomeOptions, build: str | None
) -> Annotation | None:
    """`origins` are entries of `record["platforms"]`. For an unknown platform, tables are tried until all are found."""
    missing = ids.filter(ids.str.contains(PROBE))
    if missing.is_empty():
        return None
    names = {origin["platform"] for origin in origins}
    known = [platform for platform in PLATFORMS.values() if platform.name in names]
    suffixed = any(origin.get("suffixed") and not origin["platform"] for origin in origins)
    store, found = Store(options), {}
    for platform in dict.fromkeys(known + (_candidates(missing, suffixed) if None in names or not known else [])):
        if missing.is_empty() and platform not in known:
            break
        if annotation := store.probes(platform, published_build(platform, build)):
            found[platform.name] = annotation
            missing = missing.filter(~missing.is_in(annotation.table["probe_id"].implode()))
    return combine(found)


def _candidates(ids: pl.Series, suffixed: bool) -> list[Platform]:
    if is_mouse(ids):
        return [PLATFORMS["mm285"]]
    likely = ["epicv2", "msa"] if suffixed else ["27k"] if len(ids) <= PLATFORMS["27k"].cg_probes else []
    return [PLATFORMS[name] for name in (*likely, "450k", "epicv1", "epicv2", "msa", "27k", "mammal40")]


def published_build(platform: Platform, build: str | None) -> str:
    if build and build not in platform.builds:
        remedy = " Illumina's 450K and EPIC manifests are on hg19." if build == "hg19" else ""
        raise MethylfillError(
            f"The published positions of these probes are on {' and '.join(platform.builds)}, but the genome is "
            f"{build}. Correct --genome, or give positions on {build} as --annotation.{remedy}"
        )
    return build or platform.builds[0]


def published(names: Iterable[str], options: GenomeOptions, build: str | None) -> dict[str, Annotation]:
    """Those of these platforms' tables that can be had."""
    store = Store(options)
    tables = {name: store.probes(PLATFORMS[name], published_build(PLATFORMS[name], build)) for name in names}
    return {name: table for name, table in tables.items() if table}


def combine(tables: dict[str, Annotation]) -> Annotation | None:
    """One table in which each probe has its row from the oldest platform, whose `on_*` column is set."""
    if not tables:
        return None
    ordered = {name: tables[name] for name in PLATFORMS if name in tables}
    enum = pl.Enum(all_chromosomes(annotation.table for annotation in ordered.values()))
    flagged = [a.table.cast({"chrom": enum}).with_columns(pl.lit(True).alias(f"on_{n}")) for n, a in ordered.items()]
    table = pl.concat(flagged, how="diagonal").with_columns(pl.col("^on_.*$").fill_null(False))
    table = table.filter(pl.col("probe_id").is_first_distinct()) if len(flagged) > 1 else table
    first = next(iter(ordered.values()))
    return Annotation(table, first.build, first.strand, [file for a in ordered.values() for file in a.files])

"""Bead addresses as Illumina's manifests and the Zhou lab's tables give them."""

from collections.abc import Sequence

import polars as pl

from methylfill.annotation.columns import plain
from methylfill.core.positions import chromosome_name, recode

# Illumina's address A is the unmethylated bead of a type I probe, and the only one of a type II probe.
NAMES = {
    "probe_id": ("ilmnid", "probeid", "name"),
    "M": ("m", "addressbid", "addressb"),
    "U": ("u", "addressaid", "addressa"),
    "channel": ("col", "colorchannel", "channel"),
    "chrom": ("chrom", "chr", "cpgchrm", "chromosome"),
}


def _found(written: Sequence[str]) -> dict[str, str]:
    names = {plain(name): name for name in written}
    found = {role: next((names[name] for name in known if name in names), None) for role, known in NAMES.items()}
    return {role: name for role, name in found.items() if name}


def address_columns(written: Sequence[str]) -> list[str]:
    return list(_found(written).values())


def has_addresses(table: pl.DataFrame) -> bool:
    return {"probe_id", "M", "U", "channel"} <= set(_found(table.columns))


def standard_addresses(table: pl.DataFrame) -> pl.DataFrame | None:
    """As a `Manifest` has them. None for a table without addresses."""
    if not has_addresses(table):
        return None
    found = _found(table.columns)
    chrom = table[found["chrom"]] if "chrom" in found else pl.repeat(None, table.height, dtype=pl.String, eager=True)
    probes = table.select(
        probe_id=pl.col(found["probe_id"]).cast(pl.String),
        **{side: pl.col(found[side]).cast(pl.Float64, strict=False).cast(pl.Int32, strict=False) for side in "MU"},
        channel=pl.col(found["channel"]).cast(pl.String).str.head(1).cast(pl.Enum(["G", "R"]), strict=False),
        chrom=recode(chrom, chromosome_name),
    )
    return probes.drop_nulls(["probe_id", "U"])

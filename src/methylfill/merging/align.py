"""The CpGs of several datasets as one list: probes in the order they first appear, then sites along the genome."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.annotation.annotate import HOW_TO_ANNOTATE, STATE_GENOME, annotate
from methylfill.annotation.builds import check_fit, one_build
from methylfill.annotation.matching import match_sites
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.places import disagree, has, overlay, places_from, stored_places
from methylfill.annotation.renames import NEWER, at_same_position
from methylfill.annotation.tables import read_annotation
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Ints, spans
from methylfill.core.platforms import SEQUENCING
from methylfill.core.positions import (
    NAMES_AT_ONCE,
    all_chromosomes,
    all_sites,
    keys_of,
    places_of,
    positions_in_names,
)
from methylfill.core.probes import PROBE, cg_ids, is_mouse, rows_of
from methylfill.core.record import AnnotationRecord, Record
from methylfill.merging.prepare import title, with_renames


@dataclass(frozen=True, eq=False)
class Alignment:
    parts: list[Dataset]
    cpgs: pl.DataFrame
    columns: list[Ints]  # For each part, where each of its CpGs goes; -1 if it is dropped.
    record: Record  # `genome` and `annotation`, as they hold for the joined list.
    joined: int | None  # Probes that a sequenced site sits on; None unless there are both probes and sites.


def align(parts: list[Dataset], options: GenomeOptions) -> Alignment:
    build = one_build({"--genome": options.build} | {title(part): part.record.get("genome") for part in parts})
    parts = _unify_names(parts, options) if options.annotation else parts
    sites = [_sites(part) for part in parts]
    lists = [
        part.cpgs["probe_id"] if places is None else part.cpgs["probe_id"].filter(places["pos"].is_null())
        for part, places in zip(parts, sites, strict=True)
    ]
    _check_species(parts, lists)
    probes = lists[0]
    for ids in lists[1:]:
        if not ids.equals(probes):
            probes = pl.concat([probes, ids.filter(~ids.is_in(probes.implode()))])
    columns = [_probe_columns(ids, probes, places) for ids, places in zip(lists, sites, strict=True)]
    cpgs, joined = probes.to_frame(), None
    if any(places is not None for places in sites):
        if probes.str.contains(PROBE).any():
            joined = _join_sites(parts, sites, _locate(parts, cpgs, columns, options, build), columns, build)
        if joined is None or not options.probes_only:
            cpgs = pl.concat([cpgs, _add_sites(parts, sites, columns, len(probes))], how="diagonal")
    cpgs, record = _carry_columns(parts, cpgs, columns)
    return Alignment(parts, cpgs, columns, {"genome": build, "annotation": record}, joined)


def _is_sequenced(part: Dataset) -> bool:
    """Whether every row is a site. Those of sequenced samples are probes once they have met an array or a target."""
    return part.record["platforms"][0]["platform"] == SEQUENCING and all_sites(part.cpgs["probe_id"])


def _sites(part: Dataset) -> pl.DataFrame | None:
    """The positions of the rows that are sites, and null for probes."""
    if _is_sequenced(part) and has(part.cpgs, "pos") and not part.cpgs["pos"].has_nulls():
        return stored_places(part.cpgs.select("chrom", "pos"))
    return positions_in_names(part.cpgs["probe_id"])


def _probe_columns(ids: pl.Series, probes: pl.Series, sites: pl.DataFrame | None) -> Ints:
    rows = rows_of(ids, probes).cast(pl.Int32).to_numpy()
    if sites is None:
        return rows
    columns = np.full(sites.height, -1, np.int32)
    columns[sites["pos"].is_null().to_numpy()] = rows
    return columns


def _check_species(parts: list[Dataset], lists: list[pl.Series]) -> None:
    species = {
        is_mouse(ids[:: 1 + len(ids) // 1000]): part
        for part, ids in zip(parts, lists, strict=True)
        if len(cg_ids(ids[:1000]))
    }
    if len(species) > 1:
        raise MethylfillError(
            f"{title(species[True])} has mouse probes and {title(species[False])} has human ones. Use one species."
        )


def _unify_names(parts: list[Dataset], options: GenomeOptions) -> list[Dataset]:
    """Probes of different files at one position are one CpG, named as on the older platform or in the earlier file."""
    assert options.annotation
    annotation = read_annotation(options.annotation, options.build)

    def is_newer(number: int) -> bool:
        return any(entry["suffixed"] or entry["platform"] in NEWER for entry in parts[number].record["platforms"])

    parts, seen = list(parts), pl.DataFrame(schema={"probe_id": pl.String})
    for age, number in enumerate(sorted(range(len(parts)), key=is_newer)):
        ids = cg_ids(parts[number].cpgs["probe_id"])
        if ids.is_empty() or ids.equals(seen["probe_id"]):
            continue
        new = ids.filter(~ids.is_in(seen["probe_id"].implode())).to_frame()
        new = new.with_columns(places_from(annotation, new).select("chrom", "pos"), age=age)
        if seen.height:
            parts[number] = with_renames(parts[number], at_same_position(new, seen))
            new = new.filter(pl.col("probe_id").is_in(parts[number].cpgs["probe_id"].implode()))
        seen = pl.concat([seen, new], how="diagonal")
    return parts


def _locate(
    parts: list[Dataset], probes: pl.DataFrame, columns: list[Ints], options: GenomeOptions, build: str | None
) -> pl.DataFrame:
    """The probes with their positions, on the build of the sites."""
    for part in parts:
        if not (options.genome or part.record.get("genome")) and _sites(part) is not None:
            raise MethylfillError(f"{title(part)}: its sites are joined to array probes by position. {STATE_GENOME}")
    cpgs, record = _carry_columns(parts, probes, columns)
    platforms = [entry for part in parts for entry in part.record["platforms"]]
    joined = Record(genome=build, annotation=record, platforms=platforms)
    unmeasured = Dataset(np.empty((0, cpgs.height), np.float32), parts[0].samples.clear(), cpgs, record=joined)
    located = annotate(unmeasured, options)
    one_build({"the sequenced sites": build, "the probes": located.record["genome"]})
    if not has(located.cpgs, "pos"):
        raise MethylfillError(
            f"Sequenced sites are joined to array probes by position, and no probe has one. {HOW_TO_ANNOTATE}"
        )
    return located.cpgs


def _join_sites(
    parts: list[Dataset], sites: list[pl.DataFrame | None], probes: pl.DataFrame, columns: list[Ints], build: str | None
) -> int:
    """Send each site that sits on a probe to that probe's column."""
    reached = np.zeros(probes.height, np.bool_)
    for part, places, its_columns in zip(parts, sites, columns, strict=True):
        if places is not None:
            check_fit(places, build, title(part))
            free = np.ones(probes.height, np.bool_)
            free[its_columns[its_columns >= 0]] = False
            matches = match_sites(places, probes.filter(free), title(part))
            targets = rows_of(matches["probe"], probes["probe_id"]).to_numpy()
            its_columns[matches["row"].to_numpy()] = targets
            reached[targets] = True
    return int(reached.sum())


def _add_sites(parts: list[Dataset], sites: list[pl.DataFrame | None], columns: list[Ints], first: int) -> pl.DataFrame:
    """Give the sites that have no column yet those from `first` on, and return their rows."""
    holding = {number: places for number, places in enumerate(sites) if places is not None}
    chromosomes = all_chromosomes(holding.values())
    union = np.empty(0, np.int64)
    for number, places in holding.items():
        keys = np.sort(keys_of(places, chromosomes)[columns[number] < 0], kind="stable")
        if len(twice := keys[1:][keys[1:] == keys[:-1]]):
            chrom, pos = places_of(twice[:1], chromosomes).row(0)
            raise MethylfillError(f"{title(parts[number])}: {chrom}:{pos} is there under two spellings. Keep one.")
        if len(union):
            keys = np.sort(np.concatenate([union, keys]), kind="stable")
            keys = keys[np.append(True, keys[1:] > keys[:-1])]
        union = keys
    for number, places in holding.items():
        for span in spans(places.height, NAMES_AT_ONCE):
            piece = columns[number][span]
            piece[piece < 0] = first + np.searchsorted(union, keys_of(places[span], chromosomes)[piece < 0])
    named = pl.format("{}:{}", "chrom", "pos").alias("probe_id"), pl.all()
    pieces = [union[span] for span in spans(len(union), NAMES_AT_ONCE)] or [union]
    return pl.concat([places_of(piece, chromosomes).select(named) for piece in pieces])


def _carry_columns(
    parts: list[Dataset], cpgs: pl.DataFrame, columns: list[Ints]
) -> tuple[pl.DataFrame, AnnotationRecord]:
    """Keep what the parts know of their CpGs. `partial` tells `annotate` that some probes are still to be looked up."""
    record: AnnotationRecord = {"files": [], "strand": None, "partial": False}
    ids, known = cpgs["probe_id"], cpgs.drop("probe_id")
    for part, its_columns in zip(parts, columns, strict=True):
        its = part.record.get("annotation", {})
        record["files"] = record["files"] + its.get("files", [])
        only_sites = _is_sequenced(part)
        record["partial"] |= its.get("partial", False) or not (only_sites or has(part.cpgs, "pos"))
        table = part.cpgs.with_columns(stored_places(part.cpgs))
        # An r2 holds only for the samples that it was found in.
        table = table.drop("probe_id", "probe", "r2", strict=False)
        table = table.select(name for name in table.columns if has(table, name))
        if only_sites:
            table = table.drop("chrom", "pos", strict=False)
        if has(table, "strand"):
            if has(known, "strand") and its.get("strand") != record["strand"]:
                table = table.drop("strand")  # Conventions are never mixed.
            else:
                record["strand"] = its.get("strand")
        if table.width:
            rows = np.full(len(ids), -1, np.int32)
            rows[its_columns[its_columns >= 0]] = np.flatnonzero(its_columns >= 0)
            table = table.select(pl.all().gather(pl.Series(rows).replace(-1, None)))
            if disagree(known, table):
                raise MethylfillError(
                    f"{title(part)}: its CpG positions differ from those of the inputs before it, so the genome builds "
                    "differ. Merge the files as they were before annotation, or annotate all on one build."
                )
            known = overlay(known, table)
    return pl.DataFrame([ids, *known.get_columns()]), record

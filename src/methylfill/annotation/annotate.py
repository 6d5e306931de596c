"""The annotate stage: give each CpG its position and its place among the islands."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from methylfill.annotation.builds import check_fit, one_build
from methylfill.annotation.download import DownloadError
from methylfill.annotation.islands import IslandIndex, read_islands
from methylfill.annotation.lookup import combine, look_up, published
from methylfill.annotation.matching import match_sites
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.places import PLACE, disagree, has, overlay, own_places, places_from
from methylfill.annotation.renames import OLDER
from methylfill.annotation.store import Store
from methylfill.annotation.tables import Annotation, read_annotation
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import listing
from methylfill.core.platforms import PLATFORMS
from methylfill.core.probes import PROBE
from methylfill.core.record import AnnotationRecord, FileRecord
from methylfill.core.sites import NOT_METHYLATION
from methylfill.formats.writing.write import write_table

NOTICES = ("no-positions", "unplaced", "no-islands")
TOLERATED_UNPLACED = 0.05
HOW_TO_ANNOTATE = "Give --annotation, or a folder from `methylfill annotation fetch` as --annotation-dir."
STATE_GENOME = (
    "Sequenced sites have no default genome build. Give the build that the reads were aligned to as --genome."
)


@dataclass(frozen=True, eq=False)
class Draft:
    """The annotation so far."""

    places: pl.DataFrame  # Columns of PLACE, with a row per CpG.
    has_sites: bool  # Whether some row names are positions.
    build: str | None
    strand: str | None = None
    files: tuple[FileRecord, ...] = ()
    islands_fault: str = ""  # Why their download failed.

    def using(self, places: pl.DataFrame, files: list[FileRecord]) -> Self:
        return replace(self, places=places, files=(*self.files, *(file for file in files if file not in self.files)))


def annotate(dataset: Dataset, options: GenomeOptions) -> Dataset:
    """What the dataset knows is kept, `--annotation` is laid over it, and only without that is anything downloaded.

    `record["genome"]` is then the build, if known. `record["annotation"]` has the `files` that were used, with their
    checksums, the number of CpGs `placed`, and whose convention `strand` follows.
    """
    before, cpgs = dataset.record.get("annotation", {}), dataset.cpgs
    build = one_build({"--genome": options.build, "the input": dataset.record.get("genome")})
    draft = Draft(*own_places(cpgs), build, before.get("strand"))
    draft = draft.using(draft.places, before.get("files", []))
    if draft.has_sites:
        check_fit(draft.places, build, _input_name(dataset))
    found = _find(dataset, draft, options)
    if found:
        draft = _with_positions(draft, found, cpgs, options)
    if has(draft.places, "pos"):
        check_fit(draft.places, draft.build, str(options.annotation or "The input"))
        draft = _with_islands(draft, options, is_published=bool(found) and not options.annotation)
    if draft.has_sites and build and not has(draft.places, "probe"):
        draft = _with_probes(draft, cpgs["probe_id"], found, options)

    places = [draft.places[name] for name in PLACE if has(draft.places, name)]
    cpgs = pl.DataFrame([cpgs["probe_id"], *places, *cpgs.drop("probe_id", *PLACE, strict=False).get_columns()])
    placed = cpgs["pos"].count() if has(cpgs, "pos") else 0
    record: AnnotationRecord = {"files": list(draft.files), "strand": draft.strand, "placed": placed}
    dataset = _with_notices(replace(dataset, cpgs=cpgs).with_record(annotation=record, genome=draft.build))
    if draft.islands_fault:
        return dataset.with_notice("no-islands", f"CpG islands are not used. {draft.islands_fault}")
    return dataset


def locate(ids: pl.Series, dataset: Dataset, options: GenomeOptions) -> pl.DataFrame:
    """`probe_id` and the annotation of CpGs that an annotated dataset lacks, from the sources that gave it its own.

    The network is not used, nor anything else in the cache. A CpG that those sources lack has nulls.
    """
    record, build, cpgs = dataset.record.get("annotation", {}), dataset.record.get("genome"), ids.to_frame("probe_id")
    used = {file["name"] for file in record.get("files", [])}
    options = replace(options, offline=True)
    names = [name for name, platform in PLATFORMS.items() if f"{platform.table}.{build}.coord.tsv.gz" in used]
    found = (
        read_annotation(options.annotation, build) if options.annotation else combine(published(names, options, build))
    )
    if found is None:
        return cpgs
    places = places_from(found, cpgs).drop("listed", "probe", strict=False)
    places = places if found.strand == record.get("strand") else places.drop("strand", strict=False)
    islands = read_islands(options.islands) if options.islands else None
    if not islands and not options.annotation and build and has(dataset.cpgs, "relation"):
        islands = Store(options).islands(build)
    if islands and cpgs.height:
        places = places.with_columns(IslandIndex(islands, places).relate(places))
    return cpgs.with_columns(places)


def _input_name(dataset: Dataset) -> str:
    return listing([entry["file"] for entry in dataset.record.get("inputs", [])]) or "The input"


def _find(dataset: Dataset, draft: Draft, options: GenomeOptions) -> Annotation | None:
    """The source of positions, unless the dataset has all that it can get."""
    if options.annotation:
        return read_annotation(options.annotation, draft.build)
    cpgs = dataset.cpgs
    ids = (
        cpgs["measured_as"].cast(pl.String).fill_null(cpgs["probe_id"])
        if has(cpgs, "measured_as")
        else cpgs["probe_id"]
    )
    if has(draft.places, "pos"):
        if not draft.places["pos"].has_nulls():
            return None
        is_probe = ids.str.contains(PROBE)
        if draft.places["pos"].filter(is_probe).count() and not dataset.record.get("annotation", {}).get("partial"):
            return None
        if draft.has_sites and not draft.build and is_probe.any():
            raise MethylfillError(f"The input has both array probes and sequenced sites. {STATE_GENOME}")
    target = [dataset.record["target"]] if "target" in dataset.record else []
    return look_up(ids, [*dataset.record.get("platforms", []), *target], options, draft.build)


def _with_positions(draft: Draft, found: Annotation, cpgs: pl.DataFrame, options: GenomeOptions) -> Draft:
    source = str(options.annotation or "The published annotation")
    new = places_from(found, cpgs)
    if not new.drop_in_place("listed").any():
        if options.annotation and not has(draft.places, "pos"):
            raise MethylfillError(
                f"{source}: it lists none of the input's CpGs, such as {cpgs['probe_id'][0]}. Give the annotation of "
                "the input's platform."
            )
        return draft
    if disagree(new, draft.places):
        if draft.has_sites or not options.annotation:
            raise MethylfillError(
                f"{source} puts these CpGs elsewhere than the input does, so the genome builds differ. Give "
                "--annotation on the input's build."
            )
        draft = Draft(pl.DataFrame(), False, options.build)  # Probes may be annotated afresh on another build.
    top, under = (new, draft.places) if options.annotation else (draft.places, new)
    if has(top, "strand") and draft.strand != found.strand:
        # Illumina's strand is the opposite of Zhou's for nearly every probe, so one source gives them all.
        under = under.drop("strand", strict=False)
    gives_strand = has(new, "strand") and (top is new or not has(top, "strand"))
    build = one_build({"--genome" if options.genome else "the input": draft.build, source: found.build})
    draft = replace(draft, build=build, strand=found.strand if gives_strand else draft.strand)
    return draft.using(overlay(top, under), found.files)


def _with_islands(draft: Draft, options: GenomeOptions, is_published: bool) -> Draft:
    places = draft.places
    islands = read_islands(options.islands) if options.islands else None
    complete = has(places, "relation") and places["relation"].count() >= places["pos"].count()
    may_look_up = not options.annotation and (is_published or draft.has_sites or options.genome)
    if not islands and draft.build and may_look_up and not complete:
        try:
            islands = Store(options).islands(draft.build)
        except DownloadError as fault:
            if options.needs_islands:
                raise
            return replace(draft, islands_fault=str(fault))
    if not islands:
        return draft
    index, what = IslandIndex(islands, places), f"The islands of {options.islands or draft.build}"
    one_build({"the positions": draft.build, str(options.islands): islands.build})
    if options.islands or draft.has_sites or not is_published:
        index.check_build(places, what)
        check_fit(places, islands.build, f"{what} do not suit the input")
    return draft.using(places.with_columns(index.relate(places)), islands.files)


def _with_probes(draft: Draft, ids: pl.Series, found: Annotation | None, options: GenomeOptions) -> Draft:
    """`probe` names the array probe under a sequenced site, for clocks and references."""
    if not options.annotation:
        found = combine(published(OLDER, options, draft.build)) if draft.build == "hg38" else None
    if found is None:
        return draft
    probes = found.table.filter(pl.col("probe_id").str.contains(PROBE))
    if probes.is_empty():
        return draft
    one_build({"the sequenced sites": draft.build, str(options.annotation): found.build})
    check_fit(probes, draft.build, str(options.annotation or "The published annotation"))
    is_probe = ids.str.contains(PROBE)
    matches = match_sites(draft.places, probes, "The input")
    matches = matches.filter(~is_probe.gather(matches["row"]) & ~matches["probe"].is_in(ids.filter(is_probe).implode()))
    names = matches["probe"].cast(pl.Enum(matches["probe"]))
    which = pl.repeat(None, len(ids), dtype=pl.UInt32, eager=True).scatter(matches["row"], np.arange(len(names)))
    return draft.using(draft.places.with_columns(probe=names.gather(which)), found.files)


def _with_notices(dataset: Dataset) -> Dataset:
    cpgs = dataset.cpgs
    dataset = dataset.with_record(notices=[n for n in dataset.record.get("notices", []) if n["code"] not in NOTICES])
    if not has(cpgs, "pos"):
        return dataset.with_notice(
            "no-positions",
            "No CpG has a position, so neighbouring CpGs are not used and filled values are less accurate than they "
            f"could be. {HOW_TO_ANNOTATE}",
        )
    unplaced = cpgs["probe_id"].filter(cpgs["pos"].is_null())
    unplaced = unplaced.filter(~unplaced.str.contains(NOT_METHYLATION))
    if len(unplaced) > TOLERATED_UNPLACED * cpgs.height:
        dataset = dataset.with_notice(
            "unplaced",
            f"{len(unplaced):,} of {cpgs.height:,} CpGs, such as {unplaced[0]}, have no position, and so no "
            "neighbours. Check that the annotation covers every platform in the input.",
        )
    if not has(cpgs, "relation") and not has(cpgs, "island"):
        return dataset.with_notice("no-islands", "CpG islands are not used. To use them, give --islands.", "info")
    return dataset


def write_annotation(dataset: Dataset, path: Path) -> None:
    """A table that `--annotation` reads back to the same annotation."""
    cpgs = dataset.cpgs
    if "pos" not in cpgs.columns:
        cpgs = cpgs.with_columns(chrom=pl.lit(None, pl.String), pos=pl.lit(None, pl.Int32))
    table = cpgs.select(name for name in ("probe_id", *PLACE, "measured_as") if name in cpgs.columns)
    build = dataset.record.get("genome")
    write_table(table.with_columns(genome=pl.lit(build, pl.Enum([build]))) if build else table, path)

"""The files that scoring needs: a user's coefficients, downloaded weights, positions and the reference."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from methylfill.annotation.annotate import locate
from methylfill.annotation.download import DownloadError
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.store import Store
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import count, listing
from methylfill.core.positions import positions_in_names
from methylfill.core.record import ScoringRecord
from methylfill.core.resource import Resource
from methylfill.filling.options import FillOptions
from methylfill.formats.model_file import read_model, write_model
from methylfill.formats.result_tables import read_result_table
from methylfill.formats.small_tables import read_table
from methylfill.quality.check import Quality, check_quality
from methylfill.scoring.coefficients import HEADER, OwnClock, parse_coefficients
from methylfill.scoring.complete import Filler
from methylfill.scoring.lineup import NOT_DOWNLOADED, Lineup, absent_cpgs
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.score import score_clocks
from methylfill.scoring.selection import candidates, describe_choice, within_reach, worth_downloading
from methylfill.scoring.sites import noted_sites, plain_sites, with_sites
from methylfill.scoring.subjects import Subjects, check_species
from methylfill.scoring.table import OPTIONAL, SCHEMA, UNCORRECTED, describe_scores, with_all_columns
from methylfill.stages.filling import OFFLINE, load_reference


@dataclass(frozen=True, eq=False)
class Scored:
    table: pl.DataFrame
    dataset: Dataset  # With the record of the scoring, and the positions that it looked up.
    lineup: Lineup
    lines: list[str]  # For the summary.


def score_dataset(
    dataset: Dataset,
    options: ClockOptions,
    filling: FillOptions,
    genome: GenomeOptions = OFFLINE,
    quality: Quality | None = None,
) -> Scored:
    """`dataset` is annotated, and may or may not have been filled. `quality` saves checking it again."""
    own, filler = check_clock_options(options), load_filler(filling, genome)
    if options.keyword == "none" and not own:
        subjects, entries = None, []
    else:
        subjects = Subjects.of(dataset, options, quality or check_quality(dataset), filler.reference)
        entries = candidates(options, subjects)
    if own:
        own.check_against(dataset.cpgs)
        entries.append(own.entry)
    downloads, lines = download_weights(worth_downloading(dataset, entries, options), genome)
    lineup = Lineup.of(dataset, entries, options.min_measured, downloads)
    if lacking := [entry.name for entry in entries if lineup.unavailable.get(entry.name) == NOT_DOWNLOADED]:
        remedy = "Prepare a folder with `methylfill annotation fetch`, and give it as --annotation-dir."
        if not options.keyword:
            raise MethylfillError(" ".join([*lines, f"The weights of {listing(lacking)} are not at hand.", remedy]))
        lines.append(f"The weights of {count(len(lacking), 'clock')} are not at hand: {listing(lacking)}. {remedy}")
    lineup = within_reach(lineup, options)

    sites = _absent_sites(dataset, absent_cpgs(lineup.placed.values()), genome)
    table = score_clocks(dataset, lineup, subjects, options, filler, sites)
    record = _record(table, filling, [resource for resource, found in downloads.items() if found is not None])
    if subjects:
        lines = [*describe_scores(table), *describe_choice(options, subjects), *lines]
    return Scored(table, with_sites(dataset, sites).with_record(scoring=record), lineup, lines)


def check_clock_options(options: ClockOptions) -> OwnClock | None:
    """Quick, so that a mistake fails before the data are read. Returns the user's own clock."""
    check_species(options)
    path = options.coefficients
    return parse_coefficients(read_table(path, HEADER), str(path), path.name) if path else None


def load_filler(options: FillOptions, genome: GenomeOptions) -> Filler:
    model = read_model(options.model) if options.model else None
    keep_model = partial(write_model, path=options.save_model) if options.save_model else None
    return Filler(options, load_reference(options.reference, genome), model, keep_model)


def download_weights(
    resources: Iterable[Resource], genome: GenomeOptions
) -> tuple[dict[Resource, pl.DataFrame | None], list[str]]:
    """The other clocks can do without a file, so a failed download gives only a message."""
    tables: dict[Resource, pl.DataFrame | None] = {}
    failures = []
    for resource in sorted(resources, key=lambda resource: resource.name):
        try:
            tables[resource] = Store(genome).resource(resource)
        except DownloadError as fault:
            tables[resource] = None
            failures.append(str(fault))
    return tables, failures


def read_scores(path: Path) -> pl.DataFrame:
    schema = pl.Schema({**SCHEMA, UNCORRECTED: pl.Float64()})
    return with_all_columns(read_result_table(path, schema, "clocks", (*OPTIONAL, UNCORRECTED)))


def _absent_sites(dataset: Dataset, absent: pl.Series, genome: GenomeOptions) -> pl.DataFrame:
    known = noted_sites(dataset)
    unknown = absent.filter(~absent.is_in(known["probe_id"].implode()))
    # With no position in the matrix there are no neighbours to find.
    if len(unknown) and "pos" in dataset.cpgs.columns and dataset.cpgs["pos"].count():
        named = unknown.str.starts_with("chr")
        if (places := positions_in_names(unknown.filter(named))) is not None:
            known = pl.concat([known, plain_sites(places.with_columns(unknown.filter(named)))])
        if not named.all():
            known = pl.concat([known, plain_sites(locate(unknown.filter(~named), dataset, genome))])
    return absent.to_frame().join(known, "probe_id", "left", maintain_order="left")


def _record(table: pl.DataFrame, filling: FillOptions, resources: list[Resource]) -> ScoringRecord:
    steps = (
        table.drop_nulls("score").group_by("clock", maintain_order=True).agg(pl.col("preprocessing").unique().sort())
    )
    return {
        "reference": Path(filling.reference).name,
        "preprocessing": dict(steps.rows()),
        "downloads": [{"name": resource.name, "sha256": resource.sha256} for resource in resources],
    }

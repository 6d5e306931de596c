"""Build the clocks, and find their CpGs in a dataset. Only names are looked at."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Ints, Mask
from methylfill.core.name_matching import match, on_probes, probe_names
from methylfill.core.positions import positions_in_names
from methylfill.core.resource import Resource
from methylfill.scoring.clock import Clock
from methylfill.scoring.entry import ClockEntry, Supplies
from methylfill.scoring.registry import CLOCKS

MOST_SPARSE_CPGS = 10_000
NOT_DOWNLOADED = "its weights are not downloaded"

type Downloads = Mapping[Resource, pl.DataFrame | None]


@dataclass(frozen=True, eq=False)
class Placed:
    """A clock, with the dataset's columns that it reads. A column is -1 where the dataset lacks the probe."""

    entry: ClockEntry
    clock: Clock
    columns: Ints
    background: Ints  # Those of its preparation's probes.
    possible: bool  # Whether a sample with no gaps in the dataset would have enough of both.

    @property
    def dense(self) -> bool:
        """Whether it has too many CpGs to hold them in memory for every sample."""
        return len(self.columns) > MOST_SPARSE_CPGS

    @property
    def absent(self) -> pl.Series:
        return self.clock.cpgs.filter(self.columns < 0)


@dataclass(frozen=True, eq=False)
class Lineup:
    chosen: list[ClockEntry]
    placed: dict[str, Placed]  # The chosen clocks that could be built, and the other members of groups.
    unavailable: dict[str, str]  # Why each of the rest could not.
    min_measured: float

    @classmethod
    def of(
        cls, dataset: Dataset, chosen: Sequence[ClockEntry], min_measured: float, downloads: Downloads | None = None
    ) -> Self:
        genome, downloads = dataset.record.get("genome"), downloads or {}
        entries = list(dict.fromkeys([*(entry for entry in CLOCKS.values() if entry.group), *chosen]))
        unavailable = {entry.name: why for entry in entries if (why := _obstacle(entry, genome, downloads))}
        clocks = {
            entry: entry.build(Supplies(entry.name, genome, downloads.get(entry.resource) if entry.resource else None))
            for entry in entries
            if entry.name not in unavailable
        }
        preparations = {clock.preparation for clock in clocks.values() if clock.preparation}
        lists: dict[object, pl.Series] = {entry: clock.cpgs for entry, clock in clocks.items()}
        lists |= {step: step.probes for step in preparations if step.probes is not None}
        columns = dict(zip(lists, _columns(dataset, list(lists.values())), strict=True))
        whole_array: Ints = np.flatnonzero(on_probes(dataset.cpgs))

        placed = {}
        for entry, clock in clocks.items():
            own, background, step = columns[entry], whole_array[:0], clock.preparation
            possible = bool(enough(own >= 0, min_measured))
            if step:
                background = whole_array if step.probes is None else columns[step]
                possible &= step.optional or not step.shortfall(int(np.count_nonzero(background >= 0)), min_measured)
            placed[entry.name] = Placed(entry, clock, own, background, possible)
        return cls(list(chosen), placed, unavailable, min_measured)

    def wanted(self) -> list[Placed]:
        return [self.placed[entry.name] for entry in self.chosen if entry.name in self.placed]

    def groups(self) -> list[list[Placed]]:
        """The sparse clocks that are filled together, for each group that has a chosen one."""
        groups: dict[object, list[Placed]] = {}
        for placed in self.placed.values():
            if not placed.dense:
                groups.setdefault(placed.entry.group or placed.entry, []).append(placed)
        return [group for group in groups.values() if any(placed.entry in self.chosen for placed in group)]


def enough(measured: Mask, min_measured: float) -> Mask:
    """Along the last axis. A score that rests on no measurement would be the reference's, whatever the limit."""
    counts = np.count_nonzero(measured, axis=-1)
    return np.asarray((counts / measured.shape[-1] >= min_measured) & (counts > 0))


def absent_cpgs(clocks: Iterable[Placed]) -> pl.Series:
    """The CpGs that boost must add to the dataset for these clocks."""
    lists = [placed.absent for placed in clocks if placed.possible and not placed.dense]
    return pl.concat([pl.Series(dtype=pl.String), *lists]).unique(maintain_order=True).rename("probe_id")


def resources_of(entry: ClockEntry) -> set[Resource]:
    """A group is built whole or not at all, so that a failed download changes no score."""
    mates = [other for other in CLOCKS.values() if entry.group and other.group == entry.group]
    return {each.resource for each in (entry, *mates) if each.resource}


def _obstacle(entry: ClockEntry, genome: str | None, downloads: Downloads) -> str | None:
    if entry.genomes and genome not in entry.genomes:
        return f"needs sequencing data with --genome {' or '.join(entry.genomes)}"
    resources = resources_of(entry)
    if any(resource not in downloads for resource in resources):
        return "too few of its CpGs in the matrix"
    if any(downloads[resource] is None for resource in resources):
        return NOT_DOWNLOADED
    return None


def _columns(dataset: Dataset, lists: list[pl.Series]) -> list[Ints]:
    """One search serves all the lists."""
    names = pl.concat(lists)
    columns = np.full(len(names), -1, np.intp)
    is_site = names.str.starts_with("chr")
    on_array = np.flatnonzero(on_probes(dataset.cpgs))
    ours, theirs = match(names, probe_names(dataset.cpgs[on_array]))
    columns[ours] = on_array[theirs]
    if is_site.any() and (sites := positions_in_names(names.filter(is_site))) is not None:
        # Some clocks name the G of a CpG, which the dataset has under its C.
        for shift in (1, 0):
            spelt = sites.select(pl.format("{}:{}", "chrom", pl.col("pos") - shift)).to_series()
            among = np.flatnonzero(dataset.cpgs["probe_id"].is_in(spelt.implode()).to_numpy())
            ours, theirs = match(spelt, dataset.cpgs["probe_id"].gather(among))
            columns[np.flatnonzero(is_site.to_numpy())[ours]] = among[theirs]
    return np.split(columns, np.cumsum([len(each) for each in lists])[:-1])

"""Fill the CpGs of a group of clocks. What it gives depends on the group alone, not on which clocks were chosen."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import Grid, Ints
from methylfill.core.name_matching import match
from methylfill.core.numerics import Doubles, mean_of
from methylfill.core.panel import Panel, Reference
from methylfill.scoring.catalogue.common import CLASSIC
from methylfill.scoring.cells import ClockCells, ErrorScale, FillingErrors
from methylfill.scoring.clock import Clock, Covariates
from methylfill.scoring.complete import Completed, Filler, complete
from methylfill.scoring.context import context_columns
from methylfill.scoring.gather import at
from methylfill.scoring.lineup import Placed, absent_cpgs, enough
from methylfill.scoring.rehearsal import calibrate
from methylfill.scoring.sites import plain_sites


@dataclass(frozen=True, eq=False)
class Group:
    clocks: list[Placed]
    absent: pl.DataFrame  # The sites to add.
    columns: Ints  # Of the matrix, ascending: the clocks' CpGs, and those that they are filled from.

    @classmethod
    def of(cls, dataset: Dataset, clocks: list[Placed], sites: pl.DataFrame) -> Self:
        absent = absent_cpgs(clocks).to_frame().join(sites, "probe_id", "left", maintain_order="left")
        columns = np.unique(np.concatenate([placed.columns for placed in clocks]))
        columns = columns[columns >= 0]
        if any(placed.possible for placed in clocks):
            columns = context_columns(dataset.cpgs, dataset.shape[0], columns, absent)
        return cls(clocks, absent, columns)


@dataclass(frozen=True, eq=False)
class GroupValues:
    part: Dataset  # In memory.
    places: dict[str, Ints]  # Per clock, the columns of its CpGs in `part`, or -1.
    completed: Completed | None = None
    scales: dict[str, dict[Source, ErrorScale]] | None = None

    @classmethod
    def of(cls, clocks: list[Placed], part: Dataset, columns: Ints) -> Self:
        """`part` is the matrix at these columns."""
        places = {
            placed.entry.name: np.where(placed.columns >= 0, np.searchsorted(columns, placed.columns), -1)
            for placed in clocks
        }
        return cls(part, places)

    def cells(self, name: str, rows: slice) -> ClockCells:
        places, part = self.places[name], self.part
        sources = at(part.sources(rows), places, Source.MISSING)
        depth = None if part.depth is None else at(part.depth[rows], places, 0)
        if self.completed is None or self.scales is None or name not in self.scales:
            return ClockCells(at(part.betas[rows], places, np.nan), sources, depth)
        done = self.completed
        given, centres, errors = (grid[rows].take(places, axis=1) for grid in (done.given, done.centres, done.errors))
        filling = FillingErrors(centres, errors, done.kinds[rows].take(places, axis=1), self.scales[name])
        return ClockCells(np.where(np.isnan(given), centres, given), sources, depth, filling)


def fill_group(
    group: Group,
    part: Dataset,
    covariates: Covariates,
    min_measured: float,
    filler: Filler,
) -> GroupValues:
    """`part` is the matrix at the group's columns."""
    found = GroupValues.of(group.clocks, part, group.columns)
    places, clocks = {name: columns.copy() for name, columns in found.places.items()}, {}
    for placed in filter(lambda placed: placed.possible, group.clocks):
        name = placed.entry.name
        places[name][placed.columns < 0] = part.shape[1] + match(placed.absent, group.absent["probe_id"])[1]
        if enough(found.cells(name, slice(None)).sources == np.uint8(Source.MEASURED), min_measured).any():
            clocks[name] = placed.clock
    wide = _widen(part, group.absent)
    needed = np.zeros(wide.shape[1], np.bool_)
    needed[np.concatenate([places[name] for name in clocks])] = True
    if filler.reference and group.clocks[0].entry.group != CLASSIC:  # Those are the clocks that boost knows.
        means = mean_of(np.asarray(wide.measured())).astype(np.float64)
        loadings = [_loadings(name, clock, means[places[name]]) for name, clock in clocks.items()]
        filler = replace(filler, reference=_WithLoadings(filler.reference, pl.concat(loadings)))
    completed = complete(wide, needed, np.arange(wide.shape[1]) < part.shape[1], filler)
    gradients = {
        name: (places[name], clock.gradient(completed.centres[:, places[name]].astype(np.float64), covariates))
        for name, clock in clocks.items()
    }
    return GroupValues(wide, places, completed, calibrate(completed, gradients, filler))


@dataclass(frozen=True, eq=False)
class _WithLoadings:
    """A reference from which boost moves these clocks' CpGs too, as far as their measured CpGs have moved."""

    reference: Reference
    loadings: pl.DataFrame

    def panel_for(self, dataset: Dataset) -> Panel | None:
        panel = self.reference.panel_for(dataset)
        if panel is None or panel.age_loadings is None:
            return panel
        return replace(panel, age_loadings=pl.concat([panel.age_loadings, self.loadings], how="diagonal_relaxed"))


def _loadings(name: str, clock: Clock, betas: Doubles) -> pl.DataFrame:
    """In the form of the bundled loadings: sign(w) |w / max |w||^¼."""
    # At one half, the absent CpGs would be all that a quantile of low betas depends on.
    betas = np.where(np.isnan(betas), np.nanmedian(betas), betas)
    weights = clock.gradient(betas[None], dict.fromkeys(clock.covariates, np.zeros(1)))[0]
    loadings = np.sign(weights) * np.abs(weights / np.abs(weights).max()) ** 0.25
    return pl.DataFrame({"clock": name, "probe_id": clock.cpgs, "loading": loadings})


def _widen(dataset: Dataset, sites: pl.DataFrame) -> Dataset:
    """Add empty columns for these sites."""

    def padded(grid: Grid, value: float) -> Grid:
        return np.pad(np.asarray(grid), ((0, 0), (0, sites.height)), constant_values=value)

    cpgs = pl.concat([plain_sites(dataset.cpgs), sites])
    if "probe" in dataset.cpgs.columns:
        cpgs = cpgs.with_columns(dataset.cpgs["probe"].cast(pl.String).extend_constant(None, sites.height))
    return replace(
        dataset,
        betas=padded(dataset.betas, np.nan),
        cpgs=cpgs,
        source=padded(dataset.sources(), Source.MISSING),
        error=None if dataset.error is None else padded(dataset.error, 0),
        depth=None if dataset.depth is None else padded(dataset.depth, 0),
        methylated=None if dataset.methylated is None else padded(dataset.methylated, 0),
    )

"""Score the clocks of a lineup, in at most two passes over the matrix.

The first pass keeps the sparse clocks' CpGs, which are then filled group by group. The second is for the clocks that
need more of each sample: those with a preparation, and the dense ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from methylfill.core import progress
from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import Floats, Ints, Mask, spans, work_blocks
from methylfill.core.harmonised import harmonised, is_corrected, offset_variance
from methylfill.core.mixture import complete_profiles, fit_completion
from methylfill.core.numerics import Doubles
from methylfill.core.parallel import thread_map
from methylfill.core.probes import layers_of
from methylfill.core.record import Record
from methylfill.scoring.cells import ClockCells
from methylfill.scoring.clock import Covariates, Preparation
from methylfill.scoring.complete import Filler
from methylfill.scoring.dense import DenseFiller
from methylfill.scoring.gather import Block, Cohort, at, gather
from methylfill.scoring.groups import Group, GroupValues, fill_group
from methylfill.scoring.lineup import Lineup, Placed, enough
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.prediction import Rescalings, fit_preparation, predict, preparation_of
from methylfill.scoring.rows import RowWriter
from methylfill.scoring.selection import samples_for
from methylfill.scoring.subjects import Subjects, covariates_of
from methylfill.scoring.table import SCHEMA, UNCORRECTED, tidy

SAMPLES_AT_ONCE = 256


def score_clocks(
    dataset: Dataset,
    lineup: Lineup,
    subjects: Subjects | None,
    options: ClockOptions,
    filler: Filler,
    sites: pl.DataFrame,
) -> pl.DataFrame:
    """A row per sample and clock, for an annotated dataset that may or may not have been filled.

    `sites` is the annotation of the CpGs that the matrix lacks.
    """
    if not lineup.chosen or not subjects:
        return pl.DataFrame(schema=SCHEMA)
    scorer = partial(_Scorer, lineup=lineup, subjects=subjects, options=options, filler=filler, sites=sites)
    with threadpool_limits(1):
        rows = scorer(harmonised(dataset), dataset).rows()
        if dataset.offsets:
            plain = replace(dataset, offsets=())
            corrected = pl.col("sample").is_in(np.flatnonzero(is_corrected(dataset)).tolist())
            before = (
                scorer(plain, plain)
                .rows()
                .filter(corrected)
                .select("sample", "clock", pl.col("score").alias(UNCORRECTED))
            )
            rows = rows.join(before, ["sample", "clock"], "left")
    return tidy(rows, dataset.samples["sample_id"], [entry.name for entry in lineup.chosen])


class _Scorer:
    def __init__(
        self,
        dataset: Dataset,
        bridged: Dataset,
        lineup: Lineup,
        subjects: Subjects,
        options: ClockOptions,
        filler: Filler,
        sites: pl.DataFrame,
    ) -> None:
        """`bridged` has the offsets that gave `dataset` its values."""
        self.dataset, self.bridged, self.lineup, self.subjects = dataset, bridged, lineup, subjects
        self.options, self.filler, self.sites = options, filler, sites
        names = {name for placed in lineup.placed.values() if placed.possible for name in placed.clock.covariates}
        self.covariates = covariates_of(dataset, names, options)
        self.writer = RowWriter(dataset, subjects, lineup.min_measured)
        self.listed = {entry.name: samples_for(entry, options, subjects) for entry in lineup.chosen}

    def rows(self) -> pl.DataFrame:
        wanted = self.lineup.wanted()
        streamed = [placed for placed in wanted if placed.dense or preparation_of(placed, self.options)]
        groups = [Group.of(self.dataset, clocks, self.sites) for clocks in self.lineup.groups()]
        columns = np.unique(np.concatenate([np.empty(0, np.intp), *(group.columns for group in groups)]))
        part, cohort = gather(self.dataset, columns, with_means=bool(streamed))
        values: dict[str, GroupValues] = {}
        for group in groups:
            filled = self._filled(group, _at_columns(part, np.searchsorted(columns, group.columns)))
            values |= {placed.entry.name: filled for placed in group.clocks}

        def from_memory(task: tuple[Placed, slice]) -> pl.DataFrame:
            placed, rows = task
            return self._rows(placed, rows, values[placed.entry.name].cells(placed.entry.name, rows), None)

        blocks = list(spans(self.dataset.shape[0], SAMPLES_AT_ONCE))
        tables = list(thread_map(from_memory, [(p, rows) for p in wanted if p not in streamed for rows in blocks]))
        if cohort:
            tables += self._from_matrix(streamed, values, cohort)
        for entry in self.lineup.chosen:
            if why := self.lineup.unavailable.get(entry.name):
                tables.append(self.writer.unavailable(entry, why).filter(self.listed[entry.name]))
        return pl.concat(tables)

    def _filled(self, group: Group, part: Dataset) -> GroupValues:
        """Nothing is filled unless a score that is asked for has a gap."""
        found = GroupValues.of(group.clocks, part, group.columns)
        for placed in group.clocks:
            if placed.entry.name in self.listed:
                measured = at(part.sources(), found.places[placed.entry.name], Source.MISSING) == 0
                if not measured[self._scorable(placed, slice(None), measured)].all():
                    return fill_group(group, part, self.covariates, self.lineup.min_measured, self.filler)
        return found

    def _scorable(self, placed: Placed, rows: slice, measured: Mask) -> Mask:
        if not placed.possible:
            return np.zeros(len(measured), np.bool_)
        scorable = self.listed[placed.entry.name][rows] & ~self.subjects.failure[rows].astype(bool)
        for name in placed.clock.covariates:
            scorable &= ~np.isnan(self.covariates[name][rows])
        return np.asarray(scorable & enough(measured, self.lineup.min_measured))

    def _from_matrix(
        self, clocks: Sequence[Placed], values: dict[str, GroupValues], cohort: Cohort
    ) -> Iterator[pl.DataFrame]:
        dataset = self.dataset
        fillers = {placed: DenseFiller(placed, cohort, partial(self._profiles, placed)) for placed in clocks}

        def score(rows: slice) -> tuple[int, list[pl.DataFrame]]:
            block, tables = Block.of(dataset, rows), []
            depth = None if dataset.depth is None else dataset.depth[rows, :]
            fitted: dict[Preparation | None, Rescalings] = {None: None}
            for placed in clocks:
                if (step := preparation_of(placed, self.options)) not in fitted:
                    sequenced = self.subjects.sequenced[rows].tolist()
                    fitted[step] = fit_preparation(placed, block, cohort, sequenced, self.lineup.min_measured)
                if placed.dense:
                    own = block.at(placed.columns)
                    cells = fillers[placed].cells(own, self._scorable(placed, rows, own.sources() == 0))
                    cells = cells if depth is None else replace(cells, depth=at(depth, placed.columns, 0))
                else:
                    cells = values[placed.entry.name].cells(placed.entry.name, rows)
                tables.append(self._rows(placed, rows, cells, fitted[step]))
            return len(block.betas), tables

        with progress.step("Scoring clocks that read the whole sample", dataset.shape[0]) as advance:
            for done, tables in thread_map(score, work_blocks(dataset.shape)):
                advance(done)
                yield from tables

    def _profiles(self, placed: Placed) -> Floats:
        # Sequenced sites keep their own names too, by which a panel of sequencing data knows them.
        own = self.dataset.cpgs["probe_id"].gather(pl.Series(placed.columns).replace(-1, None))
        cpgs = pl.DataFrame({"probe_id": own.fill_null(placed.clock.cpgs), "probe": placed.clock.cpgs})
        record = Record(genome=self.dataset.record.get("genome"))
        empty = Dataset(np.full((1, cpgs.height), np.nan, np.float32), self.dataset.samples[:1], cpgs, record=record)
        panel = self.filler.reference.panel_for(empty) if self.filler.reference else None
        if panel is None or not panel.tissues:
            return panel.donors if panel else np.asarray(empty.betas)
        profiles = complete_profiles(panel.profiles, fit_completion(panel.profiles))
        # Beside a user's panel, blood stands in for the CpGs that the panel lacks.
        beyond_panel = np.isnan(panel.donors).all(axis=0)
        return np.where(beyond_panel, profiles[0], panel.donors) if len(panel.donors) else profiles

    def _rows(self, placed: Placed, rows: slice, cells: ClockCells, rescalings: Rescalings) -> pl.DataFrame:
        covariates: Covariates = {name: values[rows] for name, values in self.covariates.items()}
        prediction = None
        if self._scorable(placed, rows, cells.sources == 0).any():
            offsets = partial(self._offset_variance, placed.columns, rows) if self.bridged.offsets else None
            with np.errstate(invalid="ignore", over="ignore"):  # Of samples that get no score.
                prediction = predict(placed.clock, cells, rescalings, covariates, offsets)
        table = self.writer.rows(placed, rows, cells, rescalings, covariates, prediction)
        return table.filter(self.listed[placed.entry.name][rows])

    def _offset_variance(self, columns: Ints, rows: slice, gradient: Doubles) -> Doubles:
        some = replace(self.bridged, samples=self.bridged.samples[rows])
        return offset_variance(some, columns[columns >= 0], gradient[:, columns >= 0])


def _at_columns(part: Dataset, columns: Ints) -> Dataset:
    """Unlike `Dataset.take`, this stays in memory."""
    if len(columns) == part.shape[1]:
        return part
    taken = {name: np.asarray(grid).take(columns, axis=1) for name, grid in layers_of(part).items()}
    return replace(part, cpgs=part.cpgs[columns], **taken)  # type: ignore[arg-type]

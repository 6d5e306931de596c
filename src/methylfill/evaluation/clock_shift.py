"""How far clock scores move when measured values give way to filled ones."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints
from methylfill.data.bundled import bundled
from methylfill.filling.problem import Problem
from methylfill.filling.validation.holdout import Holdout
from methylfill.scoring.catalogue.common import CLASSIC
from methylfill.scoring.gather import Cohort, at
from methylfill.scoring.lineup import Lineup, Placed, enough
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.plain import plain_scores
from methylfill.scoring.registry import CLOCKS
from methylfill.scoring.tissue_calls import profile_at

OPTIONS = ClockOptions()
KEPT_IN_A_CUT = ("horvath2013", "horvath2018", "hannum", "phenoage")
NEIGHBOURS = 2  # On each side.
SCHEMA = {"clock": pl.String, "unit": pl.String, "sample_id": pl.String, "true_score": pl.Float64, "score": pl.Float64}


def clock_neighbourhoods(whole: Problem) -> Ints:
    """The CpGs that a cut must keep for the usual clocks, with their neighbours."""
    clocks = _possible(whole.dataset, KEPT_IN_A_CUT)
    columns = np.unique(np.concatenate([np.empty(0, np.intp), *(placed.columns for placed in clocks)]))
    columns = columns[columns >= 0]
    if not whole.sites.placed[columns].any():
        return columns
    order = whole.sites.genome_order()
    ranks = np.flatnonzero(np.isin(order, columns))[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
    return np.unique(order.take(ranks, mode="clip"))


class ClockShift:
    """Only the hidden cells differ between the two scores. A real gap gets the same stand-in in both."""

    def __init__(self, truth: Problem, holdout: Holdout) -> None:
        self._dataset, self._holdout = truth.dataset, holdout
        self._clocks = _possible(truth.dataset, [name for name, entry in CLOCKS.items() if entry.group == CLASSIC])
        blood = bundled("blood") if self._clocks else pl.DataFrame()
        self._blood = {placed: profile_at(placed.clock.cpgs, blood) for placed in self._clocks}

    def scores(self, estimate: Floats) -> pl.DataFrame:
        """A row per clock and sample that has a true score, and a hidden value among the clock's CpGs."""
        holdout, samples = self._holdout, self._dataset.shape[0]
        counted = {placed: np.zeros(samples, np.bool_) for placed in self._clocks}
        on_clock = {placed: np.flatnonzero(np.isin(holdout.cpgs, placed.columns)) for placed in self._clocks}

        def true(placed: Placed, rows: slice, measured: Floats, cohort: Cohort) -> Floats:
            means = at(cohort.means, placed.columns, np.nan)
            return np.where(np.isnan(measured), np.where(np.isnan(means), self._blood[placed], means), measured)

        def filled(placed: Placed, rows: slice, measured: Floats, cohort: Cohort) -> Floats:
            betas, cells, order = true(placed, rows, measured, cohort), on_clock[placed], np.argsort(placed.columns)
            cells = cells[(holdout.samples[cells] >= rows.start) & (holdout.samples[cells] < rows.stop)]
            places = order[np.searchsorted(placed.columns[order], holdout.cpgs[cells])]
            betas[holdout.samples[cells] - rows.start, places] = estimate[cells]
            counted[placed][holdout.samples[cells]] = True
            counted[placed][rows] &= enough(~np.isnan(measured), OPTIONS.min_measured)
            return betas

        scores = plain_scores(self._dataset, self._clocks, OPTIONS, [true, filled])
        tables = [pl.DataFrame(schema=SCHEMA)]
        for placed in self._clocks:
            before, after = scores[placed.entry.name]
            rows = self._dataset.samples.select(
                clock=pl.lit(placed.entry.name),
                unit=pl.lit(placed.entry.unit),
                sample_id=pl.col("sample_id").cast(pl.String),
                true_score=before,
                score=after,
            )
            tables.append(rows.filter(counted[placed]).drop_nans(["true_score", "score"]))
        return pl.concat(tables)


def _possible(dataset: Dataset, names: Sequence[str]) -> list[Placed]:
    lineup = Lineup.of(dataset, [CLOCKS[name] for name in names], OPTIONS.min_measured)
    return [placed for placed in lineup.wanted() if placed.possible]

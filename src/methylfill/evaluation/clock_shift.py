"""How far clock scores move when measured values give way to filled ones."""

import numpy as np
import polars as pl

from methylfill.core.grid import Floats, Ints
from methylfill.core.numerics import mean_of
from methylfill.data.bundled import bundled
from methylfill.filling.problem import Problem
from methylfill.filling.validation.holdout import Holdout
from methylfill.scoring.gather import gather
from methylfill.scoring.layout import ClockProbes
from methylfill.scoring.model import Doubles
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.scaling import refusals, scaled

KEPT_IN_A_CUT = ("horvath2013", "horvath2018", "hannum", "phenoage")
NEIGHBOURS = 2  # On each side.
SCHEMA = {"clock": pl.String, "unit": pl.String, "shift": pl.Float64}


def clock_neighbourhoods(whole: Problem) -> Ints:
    """The CpGs that a cut must keep for the usual clocks, with their neighbours."""
    layout = ClockProbes.of(whole.dataset, ClockOptions())
    columns = layout.columns[layout.probes_of(list(filter(layout.possible, KEPT_IN_A_CUT))) & (layout.columns >= 0)]
    if not whole.sites.placed[columns].any():
        return columns
    order = whole.sites.genome_order()
    ranks = np.flatnonzero(np.isin(order, columns))[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
    return np.unique(order.take(ranks, mode="clip"))


class ClockShift:
    """Only the hidden cells differ between the two scores. A real gap gets the same stand-in in both."""

    def __init__(self, truth: Problem, holdout: Holdout) -> None:
        self._layout = layout = ClockProbes.of(truth.dataset, ClockOptions())
        self._names = list(filter(layout.possible, layout.chosen))
        if not self._names:
            return
        columns = np.unique(layout.columns[layout.columns >= 0])
        self._extract = extract = gather(truth.dataset, layout, columns, for_filling=False)
        self._on_clock = np.isin(holdout.cpgs, columns)
        self._cells = holdout.samples[self._on_clock], np.searchsorted(columns, holdout.cpgs[self._on_clock])
        self._hidden = np.zeros(extract.dataset.shape, np.bool_)
        self._hidden[self._cells] = True

        values = extract.at(extract.dataset.betas, np.arange(len(layout.probes)), np.nan)
        blood = (
            layout.probes.rename("probe_id")
            .to_frame()
            .join(bundled("blood"), "probe_id", "left", maintain_order="left")
        )
        self._stand_in = np.where(np.isnan(values).all(axis=0), blood["beta"].fill_null(0.5), mean_of(values))

    def shifts(self, estimate: Floats) -> pl.DataFrame:
        """A row per clock and sample that has a true score, and a hidden value among the clock's CpGs."""
        tables = [pl.DataFrame(schema=SCHEMA)]
        if not self._names:
            return tables[0]
        layout, extract = self._layout, self._extract
        true = extract.dataset.betas[:, :]
        filled = true.copy()
        filled[self._cells] = estimate[self._on_clock]
        for name in self._names:
            scored = np.array([reason is None for reason in refusals(name, layout, extract)])
            scored &= extract.at(self._hidden, layout.members[name], False).any(axis=1)
            shift = (self._scores(name, filled) - self._scores(name, true))[scored]
            unit = layout.models[name].clock.unit
            tables.append(pl.DataFrame({"shift": shift}).select(clock=pl.lit(name), unit=pl.lit(unit), shift="shift"))
        return pl.concat(tables)

    def _scores(self, name: str, betas: Floats) -> Doubles:
        model, members = self._layout.models[name], self._layout.members[name]
        values = self._extract.at(betas, members, np.nan)
        (inputs,) = scaled(
            name, self._layout, self._extract, [np.where(np.isnan(values), self._stand_in[members], values)]
        )
        return model.score(inputs @ model.weights)

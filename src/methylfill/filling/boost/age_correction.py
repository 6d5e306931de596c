"""Carry a sample's age over from the clocks' measured CpGs to those that only a reference has.

A reference is of one age. In an older sample, a clock's CpGs lie above it where their weight is positive and below it
where it is negative. That is too faint in any one cell for the network to learn, but it adds up in a score.

For each sample and clock, the standardised residuals from the reference are regressed through the origin on the clock's
loadings. The slope b is shrunk by W / (W + 1), where W = b² / var(b) is its Wald statistic with a sandwich variance. A
filled CpG moves by b × its loading; where clocks share a CpG, by their mean weighted by W.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Source
from methylfill.core.grid import Floats, Ints
from methylfill.core.name_matching import match_probes
from methylfill.core.numerics import mean_of
from methylfill.filling.problem import Cells, Problem
from methylfill.filling.streaming import read_cpgs

PENALTY = 0.05
FEWEST_MEASURED = 10


@dataclass(frozen=True, eq=False)
class AgeCorrection:
    cpgs: Ints  # Ascending: the clock CpGs that are filled from the reference.
    shifts: Floats  # samples × those CpGs

    @classmethod
    def of(cls, problem: Problem) -> Self | None:
        if problem.panel is None or problem.panel.age_loadings is None or Source.UNSHARED not in problem.kinds:
            return None
        cpgs, loadings = _align_loadings(problem.panel.age_loadings, problem.dataset.cpgs)
        sites = problem.sites[cpgs]
        usable = np.isfinite(problem.panel.betas[:, cpgs]).any(axis=0) & ~sites.on_x & ~sites.on_y
        cpgs, loadings = cpgs[usable], loadings[:, usable]
        unshared = problem.gaps.group_kinds[0, cpgs] == np.uint8(Source.UNSHARED)
        if unshared.all() or not unshared.any():
            return None
        residuals, scales = _residuals(read_cpgs(problem.measured, problem.shape, cpgs), problem.panel.betas[:, cpgs])
        slopes, wald = _slopes(residuals, loadings)
        wanted = loadings[:, unshared]
        shifts = (slopes * wald) @ wanted / (wald @ (wanted != 0) + 1e-9)
        return cls(cpgs[unshared], (shifts * scales[unshared]).astype(np.float32))

    def apply(self, cells: Cells) -> Cells:
        places = np.minimum(np.searchsorted(self.cpgs, cells.cpgs), len(self.cpgs) - 1)
        moved = np.flatnonzero(self.cpgs[places] == cells.cpgs)
        assert cells.errors is not None
        values, errors = cells.values.copy(), cells.errors.copy()
        shifts = self.shifts[cells.samples[moved], places[moved]]
        values[moved] += shifts
        # A weight tells little more of one CpG than its direction, so a shift may be off by its own size.
        errors[moved] = np.hypot(errors[moved], shifts)
        return replace(cells, values=values, errors=errors)


def _align_loadings(table: pl.DataFrame, cpgs: pl.DataFrame) -> tuple[Ints, Floats]:
    """The columns of the CpGs that have a loading, ascending, and clocks × those CpGs."""
    probes = table["probe_id"].unique().sort()
    clock, probe = (table[name].rank("dense").to_numpy() - 1 for name in ("clock", "probe_id"))
    loadings = np.zeros((clock.max() + 1, len(probes)))
    loadings[clock, probe] = table["loading"].to_numpy()
    ours, theirs = match_probes(cpgs, probes)
    return ours, loadings[:, theirs].astype(np.float32)


def _residuals(values: Floats, panel: Floats) -> tuple[Floats, Floats]:
    """Residuals from a ridge regression on the panel, NaN where unknown; and their unit, each CpG's SD."""
    mean = mean_of(panel).clip(0, 1)
    donors = np.nan_to_num(panel - mean)
    # A prior variance, worth one donor, steadies the panel's own or stands in for it.
    prior = 0.01 * (mean * (1 - mean) + 0.01)
    scales = np.sqrt((np.square(donors).sum(axis=0) + prior) / np.isfinite(panel).sum(axis=0), dtype=np.float32)
    residuals = (values - mean) / scales

    # What boost draws from the donors and from the sample's level must not be counted a second time.
    design = np.vstack([donors / scales, np.ones_like(mean), 2 * mean - 1]) * ~np.isnan(residuals).all(axis=0)
    gram = design @ design.T
    gram += (PENALTY * gram.diagonal().mean() + 1) * np.eye(len(gram), dtype=np.float32)
    return residuals - np.linalg.solve(gram, design @ np.nan_to_num(residuals).T).T @ design, scales


def _slopes(residuals: Floats, loadings: Floats) -> tuple[Floats, Floats]:
    """samples × clocks: the shrunk slopes, and their Wald statistics."""
    known, residuals = np.isfinite(residuals).astype(np.float32), np.nan_to_num(residuals)
    squares = np.square(loadings).T
    information = np.maximum(known @ squares, 1e-9)
    slopes = residuals @ loadings.T / information
    # Σ loading² × (residual − slope × loading)², expanded into matrix products.
    score_variance = np.square(residuals) @ squares - 2 * slopes * (residuals @ (squares * loadings.T))
    score_variance += np.square(slopes) * (known @ np.square(squares))
    wald = np.square(slopes * information) / np.maximum(score_variance, 1e-9)
    wald *= known @ (squares > 0) >= FEWEST_MEASURED
    return slopes * wald / (wald + 1), wald

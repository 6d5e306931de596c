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
from methylfill.core.mixture import complete_profiles, fit_completion, fit_shares
from methylfill.core.name_matching import match_probes
from methylfill.core.numerics import mean_of
from methylfill.filling.boost.tiles import panel_donors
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
        panel = problem.panel
        if panel is None or panel.age_loadings is None or Source.UNSHARED not in problem.kinds:
            return None
        cpgs, loadings = _align_loadings(panel.age_loadings, problem.dataset.cpgs)
        sites, unshared = problem.sites[cpgs], problem.gaps.group_kinds[0, cpgs] == np.uint8(Source.UNSHARED)
        shifts, waiting = np.zeros((problem.shape[0], len(cpgs)), np.float32), unshared.copy()
        donors, profiles = np.split(panel.betas[:, cpgs], [panel_donors(problem)])
        # Each CpG is corrected against what it was filled from: the panel if that has it, and else the profiles.
        for reference, regress in ((donors, _panel_residuals), (profiles, _mixture_residuals)):
            usable = np.isfinite(reference).any(axis=0) & ~sites.on_x & ~sites.on_y
            wanted, measured = usable & waiting, usable & ~unshared
            if wanted.any() and measured.any():
                values = read_cpgs(problem.measured, problem.shape, cpgs[usable])
                residuals, scales = regress(values, reference[:, usable])
                slopes, wald = _slopes(residuals, loadings[:, usable])
                standardised = (slopes * wald) @ loadings[:, wanted] / (wald @ (loadings[:, wanted] != 0) + 1e-9)
                shifts[:, wanted] = standardised * scales[..., wanted[usable]]
            waiting &= ~usable
        moved = shifts.any(axis=0)
        return cls(cpgs[moved], shifts[:, moved]) if moved.any() else None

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


def _panel_residuals(values: Floats, panel: Floats) -> tuple[Floats, Floats]:
    """Standardised residuals, NaN where unknown; and their unit, each CpG's SD."""
    mean = mean_of(panel).clip(0, 1)
    donors = np.nan_to_num(panel - mean)
    # The prior variance is worth one donor.
    scales = np.sqrt((np.square(donors).sum(axis=0) + _prior_variance(mean)) / np.isfinite(panel).sum(axis=0))
    scales = scales.astype(np.float32)
    return _regress_out((values - mean) / scales, donors / scales, mean), scales


def _mixture_residuals(values: Floats, profiles: Floats) -> tuple[Floats, Floats]:
    profiles = complete_profiles(profiles, fit_completion(profiles))
    shares = fit_shares(values, profiles)
    mixed, mean = shares @ profiles, shares.mean(axis=0) @ profiles
    scales = np.sqrt(_prior_variance(mixed))
    contrasts = (profiles - mean) / np.sqrt(_prior_variance(mean))
    return _regress_out(((values - mixed) / scales).astype(np.float32), contrasts, mean), scales


def _prior_variance(betas: Floats) -> Floats:
    return np.asarray(0.01 * (betas.clip(0, 1) * (1 - betas.clip(0, 1)) + 0.01))


def _regress_out(residuals: Floats, donors: Floats, mean: Floats) -> Floats:
    """What boost's estimate draws from the donors and from the CpG's level must not be counted a second time."""
    design = np.vstack([donors, np.ones_like(mean), 2 * mean - 1]) * ~np.isnan(residuals).all(axis=0)
    gram = design @ design.T
    gram += (PENALTY * gram.diagonal().mean() + 1) * np.eye(len(gram), dtype=np.float32)
    return np.asarray(residuals - np.linalg.solve(gram, design @ np.nan_to_num(residuals).T).T @ design)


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

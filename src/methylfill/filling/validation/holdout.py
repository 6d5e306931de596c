"""A problem with some measured cells hidden, and the answers."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from methylfill.core.dataset import Source
from methylfill.core.gaps import find_gaps
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.numerics import mean_of
from methylfill.core.sites import Sites
from methylfill.filling.hiding import like_real_gaps, share_to_conceal
from methylfill.filling.problem import Problem

PLACE_COLUMNS = ("chrom", "pos", "strand", "island", "relation")


@dataclass(frozen=True, eq=False)
class Holdout:
    """The arrays have one entry per hidden cell that is now a gap of this kind."""

    problem: Problem
    kind: Source
    samples: Ints
    cpgs: Ints
    truth: Floats

    @property
    def baseline_name(self) -> str:
        return "sample mean" if self.kind == Source.UNSHARED else "CpG mean"

    def baseline(self) -> Floats:
        values = self.problem.measured()
        if self.kind == Source.UNSHARED:
            return mean_of(values, axis=1, empty=0.5)[self.samples]
        return mean_of(values, empty=0.5)[self.cpgs]


def hold_out(problem: Problem, kind: Source, hidden: Mask) -> Holdout:
    """`problem` is an excerpt. What an earlier stage filled in a hidden cell goes too, since it saw the truth."""
    before, values = problem.dataset, problem.measured()
    masked = replace(
        before,
        betas=np.where(hidden, np.float32(np.nan), before.betas[:, :]),
        source=None if before.source is None else np.where(hidden, np.uint8(Source.MISSING), before.source[:, :]),
        depth=None if before.depth is None else before.depth[:, :] * ~hidden,
        methylated=None if before.methylated is None else before.methylated[:, :] * ~hidden,
    )
    gaps = find_gaps(masked, problem.sites)
    samples, cpgs = np.nonzero(hidden & np.isfinite(values) & (gaps.kinds() == np.uint8(kind)))
    return Holdout(replace(problem, dataset=masked, gaps=gaps), kind, samples, cpgs, values[samples, cpgs])


def hold_out_like_real_gaps(
    problem: Problem, kind: Source, share: float, random: np.random.Generator, among: Mask | bool = True
) -> Holdout:
    """Hidden CpGs also lose their position and their reference as often as the real gaps lack them."""
    hidden = like_real_gaps(problem, kind, share, random) & among
    real = np.flatnonzero(problem.gaps.cpgs_with(kind))
    if kind == Source.SPORADIC or not len(real) or not hidden.any():
        return hold_out(problem, kind, hidden)
    chosen, draw = hidden.any(axis=0), random.random(problem.shape[1])

    def to_lose(has: Mask) -> Mask:
        return np.asarray(chosen & (draw > 1 - share_to_conceal(~has[chosen], ~has[real])))

    unplaced = to_lose(problem.sites.placed)
    if unplaced.any():
        columns = [name for name in PLACE_COLUMNS if name in problem.dataset.cpgs.columns]
        cpgs = problem.dataset.cpgs.with_columns(pl.when(pl.Series(~unplaced)).then(pl.col(columns)))
        problem = replace(problem, dataset=replace(problem.dataset, cpgs=cpgs), sites=Sites.of(cpgs))
    if problem.panel is not None and kind == Source.UNSHARED:
        unreferenced = np.stack([to_lose(has) for has in np.isfinite(problem.panel.betas)])
        problem = replace(problem, panel=problem.panel.concealing(unreferenced))
    return hold_out(problem, kind, hidden)

"""Choose the columns of a large matrix from which the clock CpGs are filled."""

import numpy as np
import polars as pl

from methylfill.core.grid import Ints
from methylfill.core.positions import keys_of

MOST_CPGS = 60_000
MOST_CELLS = 4_000_000
NEIGHBOURS = 3  # On each side.
RUN = 8  # Training CpGs come in runs along the genome, so that they have neighbours too.


def context_columns(cpgs: pl.DataFrame, samples: int, clock_columns: Ints, absent: pl.DataFrame) -> Ints:
    """Ascending. The clock CpGs and the neighbours of absent ones; then, while there is room, the others' neighbours,
    nearest first, and a seeded draw of the rest."""
    room = min(MOST_CPGS, MOST_CELLS // samples)
    if cpgs.height <= room:
        return np.arange(cpgs.height)
    needed: list[Ints] = [clock_columns]
    spare: list[Ints] = []
    order: Ints = np.arange(cpgs.height)
    if "pos" in cpgs.columns and (len(clock_columns) < room or absent["pos"].is_not_null().any()):
        chromosomes = cpgs["chrom"].unique().drop_nulls().cast(pl.String).sort().to_list()
        coordinates, wanted = keys_of(cpgs, chromosomes), keys_of(absent, chromosomes)
        order = np.argsort(coordinates, kind="stable")
        along = coordinates[order]
        own = coordinates[clock_columns]
        for step in range(NEIGHBOURS):
            needed.append(order[_beside(along, wanted[wanted >= 0], step)])
            spare.append(order[_beside(along, own[own >= 0], step)])
    starts = np.random.default_rng(0).choice(cpgs.height // RUN, room // RUN, replace=False) * RUN
    spare.append(order[np.add.outer(starts, np.arange(RUN)).astype(np.intp).ravel()])
    must = np.unique(np.concatenate(needed))
    ranked = pl.Series(np.concatenate([must, *spare])).unique(maintain_order=True)
    return np.sort(ranked[: max(room, len(must))].to_numpy())


def _beside(along: Ints, places: Ints, step: int) -> Ints:
    before, after = np.searchsorted(along, places) - 1 - step, np.searchsorted(along, places, "right") + step
    return np.column_stack([before, after]).ravel().clip(0, len(along) - 1)

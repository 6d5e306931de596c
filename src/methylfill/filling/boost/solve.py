"""boost as a registered method."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.grid import Mask
from methylfill.core.parallel import thread_map
from methylfill.filling.boost.model import fit
from methylfill.filling.boost.tiles import Genome
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Cells, Problem, Solution


def solve(problem: Problem, options: FillOptions, brief: Sequence[Source] = (), needed: Mask | None = None) -> Solution:
    """It trains only briefly for the `brief` kinds, and fills only the `needed` CpGs."""
    genome = Genome(problem)
    model, details = fit(problem, genome, options.seed, brief)

    def fill(core: slice) -> list[Cells]:
        piece = genome.piece(core)
        return model.fill(
            piece if needed is None else replace(piece, cpgs=np.where(needed[piece.cpgs], piece.cpgs, -1))
        )

    found = thread_map(fill, genome.tiling.cores())
    return Solution(chain.from_iterable(found), details)

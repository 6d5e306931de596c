"""boost as a registered method."""

from collections.abc import Iterator
from dataclasses import replace

from methylfill.impute.boost.model import fit
from methylfill.impute.boost.tiles import Genome
from methylfill.impute.options import FillOptions
from methylfill.impute.problem import Cells, Problem, Solution
from methylfill.parallel import thread_map


def solve(problem: Problem, options: FillOptions) -> Solution:
    genome = Genome(problem)
    model, details = fit(problem, genome, options.seed)

    def fill_tile(core: slice) -> list[Cells]:
        span = genome.tiling.with_halo(core)
        found = model.fill(genome[span], slice(core.start - span.start, core.stop - span.start))
        return [replace(cells, cpgs=genome.order[span][cells.cpgs]) for cells in found]

    def every_tile() -> Iterator[Cells]:
        for found in thread_map(fill_tile, genome.tiling.cores()):
            yield from found

    return Solution(every_tile(), details)

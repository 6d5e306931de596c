"""boost as a registered method."""

from collections.abc import Sequence
from itertools import chain

from methylfill.core.dataset import Source
from methylfill.core.parallel import thread_map
from methylfill.filling.boost.model import fit
from methylfill.filling.boost.tiles import Genome
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Problem, Solution


def solve(problem: Problem, options: FillOptions, brief: Sequence[Source] = ()) -> Solution:
    genome = Genome(problem)
    model, details = fit(problem, genome, options.seed, brief)
    found = thread_map(lambda core: model.fill(genome.piece(core)), genome.tiling.cores())
    return Solution(chain.from_iterable(found), details)

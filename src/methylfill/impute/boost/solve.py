"""boost as a registered method."""

from itertools import chain

from methylfill.impute.boost.model import fit
from methylfill.impute.boost.tiles import Genome
from methylfill.impute.options import FillOptions
from methylfill.impute.problem import Problem, Solution
from methylfill.parallel import thread_map


def solve(problem: Problem, options: FillOptions) -> Solution:
    genome = Genome(problem)
    model, details = fit(problem, genome, options.seed)
    found = thread_map(lambda core: model.fill(genome.piece(core)), genome.tiling.cores())
    return Solution(chain.from_iterable(found), details)

"""boost as a registered method."""

from collections.abc import Sequence
from itertools import chain

from methylfill.dataset import Source
from methylfill.impute.boost.model import fit
from methylfill.impute.boost.tiles import Genome
from methylfill.impute.options import FillOptions
from methylfill.impute.problem import Problem, Solution
from methylfill.parallel import thread_map


def solve(problem: Problem, options: FillOptions, brief: Sequence[Source] = ()) -> Solution:
    genome = Genome(problem)
    model, details = fit(problem, genome, options.seed, brief)
    found = thread_map(lambda core: model.fill(genome.piece(core)), genome.tiling.cores())
    return Solution(chain.from_iterable(found), details)

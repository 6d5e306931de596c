"""morel-rf: one multi-output random forest for each pattern."""

from methylfill.grid import Floats
from methylfill.impute.forest import forest_predict
from methylfill.impute.morel.tasks import Predictor, learn_and_fill
from methylfill.impute.options import FillOptions
from methylfill.impute.problem import Problem, Solution

TREES = 100
EXAMPLES = 200_000
FEWEST_DRAWS, MOST_DRAWS = 2000, 20_000


def solve(problem: Problem, options: FillOptions) -> Solution:
    trees = options.trees or TREES

    def learn(features: Floats, targets: Floats) -> Predictor:
        draws = min(max(len(features) // 2, FEWEST_DRAWS), MOST_DRAWS)
        return lambda queries: forest_predict(features, targets, queries, options, trees, draws, 0)

    return learn_and_fill(problem, options, learn, EXAMPLES, trees=trees)

"""morel-rf: one multi-output random forest for each pattern."""

from methylfill.core.grid import Floats
from methylfill.filling.method_options import ForestOptions
from methylfill.filling.methods.forest import forest_predict
from methylfill.filling.methods.morel.tasks import Predictor, learn_and_fill
from methylfill.filling.problem import Problem, Solution

TREES = 100
EXAMPLES = 200_000
FEWEST_DRAWS, MOST_DRAWS = 2000, 20_000


def solve(problem: Problem, options: ForestOptions) -> Solution:
    trees = options.trees or TREES

    def learn(features: Floats, targets: Floats) -> Predictor:
        draws = min(max(len(features) // 2, FEWEST_DRAWS), MOST_DRAWS)
        return lambda queries: forest_predict(features, targets, queries, options, trees, draws, 0)

    return learn_and_fill(problem, options, learn, EXAMPLES, trees=trees)

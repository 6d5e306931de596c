"""morel-knn: the mean of the CpGs that are nearest in the donors. One exact search serves all targets."""

from math import comb

import numpy as np

from methylfill.core.grid import Floats, Ints, spans
from methylfill.core.parallel import thread_map
from methylfill.filling.method_options import MorelKnnOptions
from methylfill.filling.methods.morel.tasks import Predictor, learn_and_fill
from methylfill.filling.problem import Problem, Solution

NEIGHBOURS = 5
DRAWN = 0.75
EXAMPLES = 250_000
QUERIES_AT_ONCE = 256
SLAB = 1024


class Index:
    """Examples in slabs by their mean. CpGs are at least as far apart as their means, which rules out most slabs."""

    def __init__(self, features: Floats) -> None:
        self.order = np.argsort(self.level(features), kind="stable")
        self.slabs = list(spans(len(features), SLAB))
        self.features = features[self.order]
        levels = self.level(self.features)
        self.low, self.high = (np.array([edge(levels[slab]) for slab in self.slabs]) for edge in (np.min, np.max))

    @staticmethod
    def level(rows: Floats) -> Floats:
        return np.asarray(rows.sum(axis=1) / np.float32(np.sqrt(rows.shape[1])))

    def nearest(self, queries: Floats, count: int) -> Ints:
        """The `count` nearest examples of each query. Fastest for queries of a similar level."""
        levels = self.level(queries)[:, None]
        bounds = np.square(np.maximum(self.low - levels, levels - self.high).clip(0))
        # Distances from products lose precision far from the origin.
        origin = queries.mean(axis=0)
        queries = queries - origin
        norms = np.square(queries).sum(axis=1)
        best, which = np.full((len(queries), count), np.inf, np.float32), np.zeros((len(queries), count), np.intp)
        for number in np.argsort(bounds.mean(axis=0), kind="stable"):
            asking = np.flatnonzero(bounds[:, number] < best[:, -1] + norms)
            if not len(asking):
                continue
            examples = self.features[self.slabs[number]] - origin
            # The squared distance, less the query's own norm.
            scores = (-2 * queries[asking]) @ examples.T
            scores += np.einsum("ij,ij->i", examples, examples)
            rows = np.arange(len(asking))
            while len(rows):
                columns = scores.argmin(axis=1)
                lowest = scores[rows, columns]
                scores[rows, columns] = np.inf
                closer = lowest < best[asking, -1]
                asking, scores, rows = asking[closer], scores[closer], rows[: closer.sum()]
                best[asking, -1], which[asking, -1] = lowest[closer], self.slabs[number].start + columns[closer]
                ranks = np.argsort(best[asking], axis=1, kind="stable")
                best[asking], which[asking] = best[asking[:, None], ranks], which[asking[:, None], ranks]
        return self.order[which]


def _blend() -> Floats:
    """The authors average fits on random parts of the examples. Over many fits, the nearest get these weights."""

    def chance(rank: int) -> float:
        """That fewer than NEIGHBOURS of the nearer examples are drawn."""
        drawn = range(min(rank + 1, NEIGHBOURS))
        return sum(comb(rank, count) * DRAWN**count * (1 - DRAWN) ** (rank - count) for count in drawn)

    return np.array([chance(rank) for rank in range(2 * NEIGHBOURS)], np.float32)


def solve(problem: Problem, options: MorelKnnOptions) -> Solution:
    by_rank = np.ones(options.neighbours, np.float32) if options.neighbours else _blend()

    def learn(features: Floats, targets: Floats) -> Predictor:
        index, weights = Index(features), by_rank[: len(features)] / by_rank[: len(features)].sum()

        def predict(queries: Floats) -> Floats:
            order = np.argsort(Index.level(queries), kind="stable")
            batches = [order[span] for span in spans(len(order), QUERIES_AT_ONCE)]
            means = thread_map(lambda batch: weights @ targets[index.nearest(queries[batch], len(weights))], batches)
            predictions = np.empty((len(queries), targets.shape[1]), np.float32)
            for batch, mean in zip(batches, means, strict=True):
                predictions[batch] = mean
            return predictions

        return predict

    details = {"neighbours": options.neighbours or NEIGHBOURS, "blended": not options.neighbours}
    return learn_and_fill(problem, options, learn, EXAMPLES, **details)

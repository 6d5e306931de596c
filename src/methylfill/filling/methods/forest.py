"""A random forest that predicts as it grows, so that only one tree per thread is ever in memory."""

import numpy as np
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from methylfill.core.grid import Floats
from methylfill.core.parallel import thread_map
from methylfill.filling.method_options import ForestOptions

SPLIT_TARGETS = 8
MOST_FEATURES = 32


def _described(rows: Floats) -> Floats:
    """Deviations from the row's mean, and that mean last."""
    level = rows.mean(axis=1, keepdims=True)
    return np.ascontiguousarray(np.hstack([rows - level, level]))


def forest_predict(
    features: Floats, targets: Floats, queries: Floats, options: ForestOptions, trees: int, draws: int, stream: int
) -> Floats:
    """Rows are examples. Each tree draws at most `draws` of them; `stream` tells forests of one seed apart."""
    # Trees cannot add, and on raw betas would spend most of their splits on the CpG's level.
    features, queries = _described(features), _described(queries)
    targets = np.ascontiguousarray(targets - features[:, -1:])
    # A split's gain is the same after a rotation of the targets, and nearly all of it lies in the leading components.
    centred = targets - targets.mean(axis=0, dtype=np.float64)
    guides = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -SPLIT_TARGETS:]

    def grow(number: int) -> Floats:
        random = np.random.default_rng([options.seed, stream, number])
        rows, weights = np.unique(random.integers(len(features), size=min(len(features), draws)), return_counts=True)
        drawn = features[rows]
        tree = DecisionTreeRegressor(
            max_depth=options.max_depth,
            min_samples_leaf=options.leaf_size,
            max_features=min(-(-features.shape[1] // 3), MOST_FEATURES),
            random_state=int(random.integers(2**31)),
        )
        with config_context(skip_parameter_validation=True):
            tree.fit(drawn, guides[rows], sample_weight=weights.astype(np.float64), check_input=False)
        leaves = tree.tree_.apply(drawn)
        shares = (weights / np.bincount(leaves, weights)[leaves]).astype(np.float32)
        means: Floats = csr_array((shares, (leaves, rows)), shape=(tree.tree_.node_count, len(targets))) @ targets
        return np.asarray(means.take(tree.tree_.apply(queries), axis=0))

    total = np.zeros((len(queries), targets.shape[1]), np.float32)
    for prediction in thread_map(grow, range(trees)):
        total += prediction
    return total / np.float32(trees) + queries[:, -1:]

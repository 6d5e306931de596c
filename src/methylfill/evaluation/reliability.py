"""The OSMI paper's reliability model: each method's clock score measures one latent age, with an error of its own."""

from itertools import combinations
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.evaluation.factor_model import fit_one_factor
from methylfill.evaluation.options import EvaluateOptions

type Row = dict[str, Any]

FEWEST_SAMPLES = 10
MULTIPLIER_95 = NormalDist().inv_cdf(0.975)  # The paper gives 95% intervals.
SAME_SCORES = 1e-5  # Two methods' scores that differ by less, in SDs of the scores, are one indicator.


def reliability_rows(scores: pl.DataFrame, options: EvaluateOptions) -> tuple[list[Row], list[Row]]:
    """A row per clock and method, and one per clock and pair of methods.

    `scores` has `method`, `clock`, `unit`, `sample_id`, `true_score` and `score`, with each sample once per method.
    """
    estimates: list[Row] = []
    differences: list[Row] = []
    for (clock, unit), rows in scores.group_by("clock", "unit", maintain_order=True):
        wide = rows.pivot("method", index=["sample_id", "true_score"], values="score").drop_nulls()
        methods = wide.columns[2:]
        if len(methods) > 1 and wide.height >= FEWEST_SAMPLES:
            key = {"clock": clock, "unit": unit, "scores": wide.height}
            by_method, by_pair = _fit(wide, methods, options)
            estimates += [key | row for row in by_method]
            differences += [key | row for row in by_pair]
    return estimates, differences


def _fit(wide: pl.DataFrame, methods: list[str], options: EvaluateOptions) -> tuple[list[Row], list[Row]]:
    truth = wide["true_score"].to_numpy()
    rows: dict[str, Row] = {}
    fitted: list[str] = []
    for method in methods:
        own = wide[method].to_numpy()
        rows[method] = {"method": method, "error_variance": np.var(own - truth)}
        same = [other for other in fitted if np.std(own - wide[other].to_numpy()) <= SAME_SCORES * own.std()]
        if same:
            rows[method]["note"] = f"Left out: its scores follow those of {same[0]} exactly."
        else:
            fitted.append(method)
    pairs = [pair for pair in options.correlated_pairs() if set(pair) <= set(fitted)]
    try:
        if len(fitted) < 2:
            raise MethylfillError("No other method has different scores.")
        correlated = [(fitted.index(first), fitted.index(second)) for first, second in pairs]
        equal = options.equal_loadings or len(fitted) == 2  # Two indicators cannot identify two loadings.
        fit = fit_one_factor(wide.select(fitted).to_numpy(), correlated, equal_loadings=equal)
    except MethylfillError as fault:
        return [{"note": str(fault)} | row for row in rows.values()], []

    def contrast(name: str, weights: np.ndarray) -> Row:
        value, se = weights @ fit.residual_variances, np.sqrt(weights @ fit.covariance @ weights)
        return {name: value, "se": se, "lower": value - MULTIPLIER_95 * se, "upper": value + MULTIPLIER_95 * se}

    picks = dict(zip(fitted, np.eye(len(fitted)), strict=True))
    for method, loading, residual in zip(fitted, fit.loadings, fit.residual_variances, strict=True):
        rows[method] |= contrast("residual_variance", picks[method])
        rows[method] |= {"loading": loading / truth.std(), "reliability": loading**2 / (loading**2 + residual)}
        if residual < 0:
            rows[method]["note"] = "A negative estimate: the true variance is near 0, or some methods' errors covary."
    by_pair = [
        {"method": worse, "other_method": better, **contrast("difference", picks[worse] - picks[better])}
        for better, worse in combinations(fitted, 2)
    ]
    return list(rows.values()), by_pair

"""Clocks that weigh each CpG: the predictor is intercept + Σ weight × input."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.numerics import Doubles
from methylfill.data.bundled import Name, bundled
from methylfill.scoring.clock import Covariates, Preparation
from methylfill.scoring.entry import Supplies
from methylfill.scoring.preparations.bmiq import BMIQ
from methylfill.scoring.preparations.quantiles import Quantiles
from methylfill.scoring.preparations.z_scores import ZScores

INTERCEPT = "intercept"
TERMS = (INTERCEPT, "age", "female", "male")  # The rows of a table of weights that are no CpGs.


def log_linear(predictor: Doubles, adult: float) -> Doubles:
    """Horvath's inverse transform: exponential up to the adult age, and straight from there."""
    return np.asarray((adult + 1) * np.where(predictor < 0, np.exp(np.minimum(predictor, 0)), predictor + 1) - 1)


LINKS: dict[str, Callable[[Doubles], Doubles]] = {
    "linear": lambda predictor: predictor,
    "horvath": partial(log_linear, adult=20),
    "wu": lambda predictor: log_linear(predictor, adult=48) / 12,  # It was fitted in months.
    "petkovich": lambda predictor: (np.maximum(predictor + 1.712, 0) / 0.1666) ** (1 / 0.4185),
    "log2": np.exp2,
    "mammal": lambda predictor: np.exp(predictor) - 2,
}
PREPARATIONS: dict[str, Preparation] = {"z-scores": ZScores(), "quantiles": Quantiles(), "bmiq": BMIQ}


@dataclass(frozen=True, eq=False)
class Linear:
    cpgs: pl.Series
    weights: Doubles
    intercept: float = 0
    covariate_weights: Mapping[str, float] = field(default_factory=dict)
    link: str = "linear"
    preparation: Preparation | None = None

    @classmethod
    def of(cls, table: pl.DataFrame, link: str = "linear", preparation: Preparation | None = None) -> Self:
        """From `probe_id` and `weight`, with rows for any of `TERMS`."""
        is_term = table["probe_id"].is_in(TERMS)
        terms, cpgs = dict(table.filter(is_term).select("probe_id", "weight").rows()), table.filter(~is_term)
        intercept = terms.pop(INTERCEPT, 0)
        return cls(cpgs["probe_id"], cpgs["weight"].cast(pl.Float64).to_numpy(), intercept, terms, link, preparation)

    @property
    def covariates(self) -> tuple[str, ...]:
        return tuple(self.covariate_weights)

    def predict(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        # Unlike a matrix product, einsum sums a sample in the same way whatever else is in its block.
        predictor: Doubles = np.einsum("sc,c->s", inputs, self.weights) + self.intercept
        for name, weight in self.covariate_weights.items():
            predictor += weight * covariates[name]
        return predictor

    def gradient(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        return self.weights[None]

    def transform(self, predictor: Doubles, covariates: Covariates) -> Doubles:
        return LINKS[self.link](predictor)


def from_table(
    supplies: Supplies, link: str = "linear", preparation: str | None = None, table: Name = "clock_weights"
) -> Linear:
    return Linear.of(bundled_weights(supplies, table), link, PREPARATIONS[preparation] if preparation else None)


def bundled_weights(supplies: Supplies, table: Name = "clock_weights") -> pl.DataFrame:
    """Sites on a second genome build are listed under `name@build`."""
    tables = _by_clock(table)
    return tables.get((f"{supplies.name}@{supplies.genome}",), tables[supplies.name,])


@cache
def _by_clock(table: Name) -> dict[tuple[str, ...], pl.DataFrame]:
    return bundled(table).partition_by("clock", as_dict=True)

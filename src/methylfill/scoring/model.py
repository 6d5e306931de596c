"""A clock with its weights."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.data.bundled import bundled
from methylfill.scoring.registry import CLOCKS, Clock

Doubles = NDArray[np.float64]

ADULT_AGE = 20


@dataclass(frozen=True, eq=False)
class Model:
    clock: Clock
    probes: pl.Series
    weights: Doubles
    intercept: float

    def score(self, weighted_sum: Doubles) -> Doubles:
        linear = weighted_sum + self.intercept
        if self.clock.transform == "linear":
            return linear
        return np.asarray((ADULT_AGE + 1) * np.where(linear < 0, np.exp(np.minimum(linear, 0)), linear + 1) - 1)


def bundled_models() -> dict[str, Model]:
    """Each clock's first row is its intercept."""
    tables = bundled("clock_weights").partition_by("clock", as_dict=True)
    return {
        name: Model(CLOCKS[name], table["probe_id"][1:], table["weight"][1:].to_numpy(), table["weight"][0])
        for (name,), table in tables.items()
    }

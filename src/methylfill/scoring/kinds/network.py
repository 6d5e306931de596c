"""Clocks that are small neural networks."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.core.numerics import Doubles
from methylfill.data.bundled import bundled
from methylfill.scoring.clock import Covariates, Preparation
from methylfill.scoring.entry import Supplies
from methylfill.scoring.preparations.bmiq import BMIQ

# The constants of SELU (Klambauer et al. 2017).
ALPHA, SCALE = 1.6732632423543772, 1.0507009873554805


@dataclass(frozen=True, eq=False)
class Network:
    """Dense layers with SELU between them. The scaling of the inputs and each batch normalisation are folded in."""

    cpgs: pl.Series
    layers: list[tuple[Doubles, Doubles]]  # Weights (inputs × units) and biases.
    preparation: Preparation | None = None
    covariates = ()

    def predict(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        return self._sums(inputs)[-1][:, 0]

    def gradient(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        gradient = self.layers[-1][0].T
        for (weights, _), sums in zip(self.layers[-2::-1], self._sums(inputs)[-2::-1], strict=True):
            gradient = (gradient * SCALE * np.where(sums > 0, 1, ALPHA * np.exp(np.minimum(sums, 0)))) @ weights.T
        return gradient

    def transform(self, predictor: Doubles, covariates: Covariates) -> Doubles:
        return predictor

    def _sums(self, inputs: Doubles) -> list[Doubles]:
        """Each layer's values before its activation."""
        sums = []
        for weights, biases in self.layers:
            sums.append(inputs @ weights + biases)
            inputs = SCALE * np.where(sums[-1] > 0, sums[-1], ALPHA * np.expm1(np.minimum(sums[-1], 0)))
        return sums


def altumage(supplies: Supplies) -> Network:
    """The table has a row for each unit."""
    layers = [
        (units["weights"].explode().to_numpy().reshape(units.height, -1).T.astype(float), units["bias"].to_numpy())
        for units in bundled("altumage_units").partition_by("layer")
    ]
    return Network(bundled("horvath_probes")["probe_id"], layers, BMIQ)

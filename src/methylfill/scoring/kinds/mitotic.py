"""Counters of cell divisions that are not weighted sums."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.core.numerics import Doubles
from methylfill.data.bundled import bundled
from methylfill.scoring.clock import Covariates
from methylfill.scoring.entry import Supplies
from methylfill.scoring.kinds.linear import bundled_weights

BANDWIDTH = 0.05  # In betas: about the error of a filled value.
DIVISIONS = np.geomspace(10, 10_000, 64)  # MiAge's bounds, and the grid on which its search starts.
BISECTIONS = 32
DRAWS = 64


@dataclass(frozen=True, eq=False)
class UpperQuantile:
    """A quantile of the sample's betas."""

    cpgs: pl.Series
    level: float
    covariates = ()
    preparation = None

    def predict(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        return np.asarray(np.quantile(inputs, self.level, axis=1))

    def gradient(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        """Smoothed: an error can carry any CpG near the quantile past it, not only the one that now holds it."""
        nearness = np.exp(-np.abs(inputs - self.predict(inputs, covariates)[:, None]) / BANDWIDTH)
        return np.asarray(nearness / nearness.sum(axis=1, keepdims=True))

    def scatter_error(self, inputs: Doubles, errors: Doubles) -> Doubles:
        """The mean squared change when cells scatter by their errors. No gradient shows how that lifts a quantile."""
        quantiles = self.predict(inputs, {})
        draws = np.random.default_rng(0).standard_normal((DRAWS, inputs.shape[1]))
        changes = [self.predict(inputs + errors * draw, {}) - quantiles for draw in draws]
        return np.asarray(np.square(changes).mean(axis=0))

    def transform(self, predictor: Doubles, covariates: Covariates) -> Doubles:
        return predictor


@dataclass(frozen=True, eq=False)
class MiAge:
    """The n that brings c + d·b^(n − 1) closest to the betas, in least squares (Youn and Wang 2018)."""

    cpgs: pl.Series
    b: Doubles
    c: Doubles
    d: Doubles
    covariates = ()
    preparation = None

    def predict(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        curves, _ = self._curve(DIVISIONS)
        best = (np.square(curves).sum(axis=1) - 2 * inputs @ curves.T).argmin(axis=1)
        low, high = (DIVISIONS.take(best + step, mode="clip") for step in (-1, 1))
        for _ in range(BISECTIONS):
            middle = (low + high) / 2
            expected, slope = self._curve(middle)
            past = ((expected - inputs) * slope).sum(axis=1) > 0
            low, high = np.where(past, low, middle), np.where(past, middle, high)
        return np.where(np.isnan(inputs).any(axis=1), np.nan, (low + high) / 2)

    def gradient(self, inputs: Doubles, covariates: Covariates) -> Doubles:
        """That of the Gauss-Newton step at the fitted n."""
        _, slope = self._curve(self.predict(inputs, covariates))
        return np.asarray(slope / np.square(slope).sum(axis=1, keepdims=True))

    def transform(self, predictor: Doubles, covariates: Covariates) -> Doubles:
        return predictor

    def _curve(self, divisions: Doubles) -> tuple[Doubles, Doubles]:
        """The expected betas after these divisions, and their slopes."""
        rate = np.log(self.b)
        change = self.d * np.exp(rate * (divisions[:, None] - 1))
        return self.c + change, rate * change


def stemtoc(supplies: Supplies) -> UpperQuantile:
    return UpperQuantile(bundled_weights(supplies)["probe_id"], 0.95)


def miage(supplies: Supplies) -> MiAge:
    table = bundled("miage")
    return MiAge(table["probe_id"], table["b"].to_numpy(), table["c"].to_numpy(), table["d"].to_numpy())

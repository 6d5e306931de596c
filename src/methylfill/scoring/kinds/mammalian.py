"""Clocks of age relative to a species' life history (Lu et al. 2023, Nat Aging 3:1144)."""

import numpy as np

from methylfill.core.numerics import Doubles
from methylfill.scoring.clock import Covariates
from methylfill.scoring.entry import Supplies
from methylfill.scoring.kinds.linear import Linear, bundled_weights, log_linear


class ByLifespan(Linear):
    """The predictor is −log(−log(r)), where r = (age + gestation) / (lifespan + gestation)."""

    covariates = ("gestation", "lifespan")

    def transform(self, predictor: Doubles, covariates: Covariates) -> Doubles:
        gestation = covariates["gestation"]
        return np.asarray(np.exp(-np.exp(-predictor)) * (covariates["lifespan"] + gestation) - gestation)


class ByMaturity(Linear):
    """The predictor is log-linear in (age + gestation) / (maturity + gestation), and bends where that is m."""

    covariates = ("gestation", "maturity")

    def transform(self, predictor: Doubles, covariates: Covariates) -> Doubles:
        gestation, maturity = covariates["gestation"], covariates["maturity"]
        m = 5 * (gestation / maturity) ** 0.38
        return np.asarray(m * (log_linear(predictor, adult=0) + 1) * (maturity + gestation) - gestation)


def by_lifespan(supplies: Supplies) -> ByLifespan:
    return ByLifespan.of(bundled_weights(supplies))


def by_maturity(supplies: Supplies) -> ByMaturity:
    return ByMaturity.of(bundled_weights(supplies))

"""A cell's true beta has a prior that is a mixture of two beta distributions, and its reads are binomial.

With m of n reads methylated, the component Beta(a, b) has the likelihood B(a + m, b + n - m) / B(a, b) and the
posterior Beta(a + m, b + n - m). The broad component lets a cell's own reads overrule its surroundings.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats

PARAMETERS = 5  # Each component's logit mean and log concentration, and the log odds of the first.
FIRST_CONCENTRATIONS = np.log([[12.0], [2.0]], dtype=np.float32)  # In reads, before any training.
FIRST_LOG_ODDS = 1.0
LARGEST_LOGIT = 7
LOG_CONCENTRATION_RANGE = (-2, 7)


def log_gamma(x: Floats) -> Floats:
    """Up to a constant, by Stirling's series at x + 2. SciPy's is exact, but slower and slow to import."""
    shifted = x + 2
    inverse = 1 / shifted
    series = inverse * (1 / 12 - inverse * inverse / 360)
    return np.asarray((shifted - 0.5) * np.log(shifted) - shifted + series - np.log(x * (x + 1)))


def digamma(x: Floats) -> Floats:
    """The derivative of `log_gamma`."""
    inverse = 1 / (x + 2)
    series = inverse * (0.5 + inverse * (1 / 12 - inverse * inverse / 120))
    return np.asarray(-np.log(inverse) - series - 1 / x - 1 / (x + 1))


def _logistic(x: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-x.clip(-30, 30))))


@dataclass(frozen=True, eq=False)
class BetaMixture:
    a: Floats  # 2 × cells
    b: Floats
    log_odds: Floats  # Of the first component.

    @classmethod
    def of(cls, parameters: Floats, base_logit: Floats) -> Self:
        """`parameters` is PARAMETERS × cells. Zeros give a prior of moderate width around the base."""
        mean = _logistic((base_logit + parameters[:2]).clip(-LARGEST_LOGIT, LARGEST_LOGIT))
        concentration = np.exp((FIRST_CONCENTRATIONS + parameters[2:4]).clip(*LOG_CONCENTRATION_RANGE))
        return cls(mean * concentration, (1 - mean) * concentration, FIRST_LOG_ODDS + parameters[4])

    def after(self, methylated: Floats, depth: Floats) -> Self:
        """The posterior."""
        a, b = self.a + methylated, self.b + (depth - methylated)
        logs = log_gamma(np.stack([a, b, self.a + self.b, self.a, self.b, a + b]))
        evidence = logs[:3].sum(axis=0) - logs[3:].sum(axis=0)
        return type(self)(a, b, self.log_odds + evidence[0] - evidence[1])

    @property
    def weights(self) -> Floats:
        first = _logistic(self.log_odds)
        return np.stack([first, 1 - first])

    def mean_and_sd(self) -> tuple[Floats, Floats]:
        weights, concentration = self.weights, self.a + self.b
        means = self.a / concentration
        within = (weights * means * (1 - means) / (concentration + 1)).sum(axis=0)
        between = weights[0] * weights[1] * np.square(means[0] - means[1])
        return (weights * means).sum(axis=0), np.sqrt(within + between)

    def loss_gradient(self, methylated: Floats, depth: Floats) -> Floats:
        """Of minus the log likelihood of the reads, by the parameters of `of`."""
        posterior = self.after(methylated, depth)
        weights, concentration = posterior.weights, self.a + self.b
        steps = digamma(np.stack([posterior.a, posterior.b, concentration + depth, self.a, self.b, concentration]))
        steps = steps[:3] - steps[3:]
        by_a, by_b = weights * (steps[:2] - steps[2])
        by_mean = (by_a - by_b) * self.a * self.b / concentration
        return -np.concatenate([by_mean, by_a * self.a + by_b * self.b, weights[:1] - self.weights[:1]])

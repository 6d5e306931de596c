"""Learn the correction and the error from examples, and calibrate both on examples that were not learnt from."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints
from methylfill.filling.boost.bands import FOLDS
from methylfill.filling.boost.description import Description
from methylfill.filling.boost.examples import Examples
from methylfill.filling.boost.network import Lessons, Network

FEWEST_TO_LEARN = 300
FEWEST_TO_CALIBRATE = 20
CELLS_SHOWN = 600_000
MOST_PASSES = 15
HUBER = 0.15
HELD_OUT_DRAWS = 50_000
UNCALIBRATED_FACTOR = 1.5
SMALLEST_ERROR, LARGEST_ERROR = 1e-4, 0.5


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Cells that were not learnt from, drawn so that they are as hard as the real gaps."""

    truth: Floats
    estimate: Floats
    error: Floats
    baseline: Floats
    relation: Ints
    distinct: int


@dataclass(frozen=True, eq=False)
class Corrector:
    """Without examples it leaves the base as it is, and gives a wide error."""

    network: Network | None = None
    trust: float = 1.0  # The share of the correction that held up on unseen cells.
    error_curve: Floats | None = None  # Predicted errors, and the factor that makes each a standard error.

    def apply(self, cells: Description) -> tuple[Floats, Floats]:
        """Values and their standard errors."""
        if self.network is None:
            return self._finish(cells, np.zeros((2, len(cells)), np.float32))
        return self._finish(cells, self.network.outputs(cells.features).mean(axis=0))

    def _finish(self, cells: Description, outputs: Floats) -> tuple[Floats, Floats]:
        values = (cells.base + cells.scale * outputs[0] * self.trust).clip(0, 1)
        errors = cells.scale * np.exp(outputs[1].clip(-8, 5))
        errors *= UNCALIBRATED_FACTOR if self.error_curve is None else np.interp(errors, *self.error_curve)
        return values, errors.clip(SMALLEST_ERROR, LARGEST_ERROR)

    @classmethod
    def fit(
        cls, examples: Examples | None, real: Description, squared: bool, effort: float, random: np.random.Generator
    ) -> tuple[Self, HeldOut | None]:
        """`squared` aims at the mean; otherwise the aim is near the median, which suits cohorts' long tails."""
        if examples is None or len(examples.truth) < FEWEST_TO_CALIBRATE:
            return cls(), None
        corrector, unseen, outputs = cls._learn(examples, squared, int(effort * CELLS_SHOWN), random)
        cells = examples.description[unseen]
        truth = examples.truth[unseen]
        estimate, predicted = replace(corrector, error_curve=np.ones((2, 1), np.float32))._finish(cells, outputs)
        corrector = replace(corrector, error_curve=_error_curve(predicted, truth - estimate))
        error = corrector._finish(cells, outputs)[1]
        drawn = _draw_like(error, corrector.apply(real)[1], random)
        baseline, relation = cells.baseline[drawn], examples.relation[unseen][drawn]
        return corrector, HeldOut(truth[drawn], estimate[drawn], error[drawn], baseline, relation, len(unseen))

    @classmethod
    def _learn(
        cls, examples: Examples, squared: bool, shown: int, random: np.random.Generator
    ) -> tuple[Self, Ints, Floats]:
        """The corrector, the examples that one of its members has not seen, and that member's outputs for them."""
        cells, count = examples.description, len(examples.truth)
        # Few examples afford several members, which steadies the result and lets every example serve as unseen.
        members = [np.flatnonzero(examples.fold != fold) for fold in range(np.clip(shown // (count * 5), 1, FOLDS))]
        unseen = np.flatnonzero(examples.fold < len(members))
        if min(map(len, members)) < FEWEST_TO_LEARN or len(unseen) < FEWEST_TO_CALIBRATE:
            return cls(), np.arange(count), np.zeros((2, count), np.float32)
        target, weight = (examples.truth - cells.base) / cells.scale, cells.scale * examples.trust
        lessons = Lessons(cells.features, target, weight, 4 * float(target.std()) + 1e-3 if squared else HUBER)
        network = Network.train(lessons, members, min(MOST_PASSES, shown / len(members[0])), random)
        outputs = network.outputs(cells.features[:, unseen])[examples.fold[unseen], :, np.arange(len(unseen))].T
        shares = np.linspace(0, 1.2, 13, dtype=np.float32)
        misses = np.abs(target[unseen] - shares[:, None] * outputs[0]) ** (2 if squared else 1) @ weight[unseen]
        return cls(network, float(shares[misses.argmin()])), unseen, outputs


def _error_curve(predicted: Floats, misses: Floats) -> Floats:
    """Small errors have longer tails than large ones, so each range has its own factor."""
    strata = np.array_split(np.argsort(predicted, kind="stable"), np.clip(len(predicted) // 1000, 1, 8))
    sizes = np.sqrt([[np.square(values[stratum]).mean() for stratum in strata] for values in (predicted, misses)])
    return np.array([sizes[0], sizes[1] / sizes[0]], np.float32)


def _draw_like(errors: Floats, real_errors: Floats, random: np.random.Generator) -> Ints:
    """Indices into `errors`, drawn so that their predicted errors are spread like those of the real gaps."""
    strata = np.array_split(np.argsort(errors, kind="stable"), np.clip(len(errors) // 200, 1, 20))
    edges = [errors[stratum[0]] for stratum in strata[1:]]
    if len(set(edges)) < len(edges):
        strata, edges = [np.arange(len(errors))], []
    shares = np.bincount(np.searchsorted(edges, real_errors), minlength=len(strata)) / len(real_errors)
    counts = np.rint(shares * HELD_OUT_DRAWS).astype(int)
    drawn = [np.resize(random.permutation(stratum), count) for stratum, count in zip(strata, counts, strict=True)]
    return random.permutation(np.concatenate(drawn))

"""Learn the correction and the error from examples, and calibrate both on examples that were not learnt from."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from methylfill.core.grid import Floats, Ints
from methylfill.core.numerics import Doubles
from methylfill.filling.boost.bands import FOLDS
from methylfill.filling.boost.examples import Examples
from methylfill.filling.boost.features import FeatureTable
from methylfill.filling.boost.loss import Loss
from methylfill.filling.network import Network

FEWEST_TO_LEARN = 300
FEWEST_TO_CALIBRATE = 20
ENSEMBLE_EXAMPLES = 128_000  # Of all members together.
MOST_EPOCHS = 12
HUBER = 0.15
LARGEST_SLOPE = 1.2
HELD_OUT_DRAWS = 50_000
SMALLEST_ERROR, LARGEST_ERROR = 1e-4, 0.5


class Regimen(NamedTuple):
    budget: int  # Examples × epochs of one member.
    peak_rate: float  # Higher rates make training chaotic, so that it amplifies rounding.
    input_noise: float
    blind_error: float  # In units of the scale, where there is nothing to learn from.


WITH_DONORS, WITHOUT_DONORS = Regimen(200_000, 0.028, 0.2, 1.5), Regimen(220_000, 0.024, 0.25, 3)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Cells that were not trained on, resampled to be as hard as the real gaps."""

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
    shrinkage: float = 1.0  # The factor on the correction that is best on held-out cells.
    # Predicted errors, and the factor that makes each a standard error.
    calibration: Floats = field(default_factory=lambda: np.ones((2, 1), np.float32))

    def apply(self, cells: FeatureTable) -> tuple[Floats, Floats]:
        """Values and their standard errors."""
        if self.network is None:
            return self._finish(cells, np.zeros((2, len(cells)), np.float32))
        return self._finish(cells, self.network.outputs(cells.features).mean(axis=0))

    def _finish(self, cells: FeatureTable, outputs: Floats) -> tuple[Floats, Floats]:
        values = (cells.base + cells.scale * outputs[0] * self.shrinkage).clip(0, 1)
        errors = cells.scale * np.exp(outputs[1].clip(-8, 5))
        errors *= np.interp(errors, *self.calibration)
        return values, errors.clip(SMALLEST_ERROR, LARGEST_ERROR)

    @classmethod
    def fit(
        cls, examples: Examples | None, real: FeatureTable, squared: bool, effort: float, random: np.random.Generator
    ) -> tuple[Self, HeldOut | None]:
        """A `squared` loss estimates the mean. The Huber loss is near the median, which suits cohorts' long tails."""
        if examples is None or len(examples.truth) < FEWEST_TO_CALIBRATE:
            blind_error = (WITHOUT_DONORS if squared else WITH_DONORS).blind_error
            return cls(calibration=np.full((2, 1), blind_error, np.float32)), None
        corrector, held_out, outputs = cls._learn(examples, squared, effort, random)
        cells = examples.table[held_out]
        truth = examples.truth[held_out]
        estimate, predicted = corrector._finish(cells, outputs)
        corrector = replace(corrector, calibration=_calibration_curve(predicted, truth - estimate))
        error = corrector._finish(cells, outputs)[1]
        corrector = corrector._for_ensemble(real)
        drawn = _resample_like(error, corrector.apply(real)[1], random)
        baseline, relation = cells.baseline[drawn], examples.relation[held_out][drawn]
        return corrector, HeldOut(truth[drawn], estimate[drawn], error[drawn], baseline, relation, len(held_out))

    def _for_ensemble(self, real: FeatureTable) -> Self:
        """The shrinkage was fitted to single members. Their mean has the same signal with less noise, so needs less."""
        if self.network is None or len(self.network.layers[0]) == 1:
            return self
        corrections = self.network.outputs(real.features[:, :: len(real) // 4000 + 1])[:, 0]
        gain = (np.square(corrections).mean() + 1e-9) / (np.square(corrections.mean(axis=0)).mean() + 1e-9)
        return replace(self, shrinkage=min(self.shrinkage * float(gain), LARGEST_SLOPE))

    @classmethod
    def _learn(
        cls, examples: Examples, squared: bool, effort: float, random: np.random.Generator
    ) -> tuple[Self, Ints, Floats]:
        """The corrector, the examples that one of its members has not seen, and that member's outputs for them."""
        cells, count = examples.table, len(examples.truth)
        budget, rate, noise, _ = WITHOUT_DONORS if squared else WITH_DONORS
        # Few examples afford several members, which steadies the result and lets every example serve as held_out.
        size = np.clip(int(effort * ENSEMBLE_EXAMPLES) // count, 1, FOLDS)
        members = [np.flatnonzero(examples.fold != fold) for fold in range(size)]
        held_out = np.flatnonzero(examples.fold < len(members))
        if min(map(len, members)) < FEWEST_TO_LEARN or len(held_out) < FEWEST_TO_CALIBRATE:
            return cls(), np.arange(count), np.zeros((2, count), np.float32)
        target, weight = (examples.truth - cells.base) / cells.scale, cells.scale * examples.reliability
        huber = 4 * float(target.std()) + 1e-3 if squared else HUBER
        loss, epochs = Loss.of(target, weight, huber), min(MOST_EPOCHS, effort * budget / len(members[0]))
        network = Network.train(
            cells.features, loss.start, loss.gradient, members, epochs, random, noise, peak_rate=rate
        )
        outputs = network.outputs(cells.features[:, held_out])[examples.fold[held_out], :, np.arange(len(held_out))].T
        return cls(network, _best_shrinkage(outputs[0], target[held_out], weight[held_out], huber)), held_out, outputs


def _best_shrinkage(correction: Floats, target: Floats, weight: Floats, huber: float) -> float:
    """The slope of the target on the correction under the Huber loss, by iteratively reweighted least squares."""
    slope = 1.0
    for _ in range(8):
        weighted = weight * correction / np.maximum(np.abs(target - slope * correction), huber)
        slope = float(np.clip(weighted @ target / (weighted @ correction + 1e-9), 0, LARGEST_SLOPE))
    return slope


def _calibration_curve(predicted: Floats, residuals: Floats) -> Floats:
    """RMS residual / RMS predicted error, in strata of the predicted error: small errors have the longer tails."""
    strata = np.array_split(np.argsort(predicted, kind="stable"), np.clip(len(predicted) // 1000, 1, 8))
    sizes = np.sqrt([[np.square(values[stratum]).mean() for stratum in strata] for values in (predicted, residuals)])
    return np.array([sizes[0], sizes[1] / sizes[0]], np.float32)


def _resample_like(errors: Floats, real_errors: Floats, random: np.random.Generator) -> Ints:
    """Indices into `errors`, post-stratified so that their distribution is that of the real gaps' predicted errors."""
    knots = np.quantile(errors, np.linspace(0, 1, np.clip(len(errors) // 200, 1, 20) + 1))
    knots += np.arange(len(knots)) * 1e-6  # Distinct, even where errors are equal.

    def shares(values: Floats) -> Doubles:
        """Each value is split between the two nearest knots, so the weights are continuous in the errors."""
        place = np.interp(values, knots, np.arange(len(knots)))
        lower = np.minimum(place.astype(np.intp), len(knots) - 2)
        split = np.concatenate([lower + 1 - place, place - lower])
        return np.bincount(np.concatenate([lower, lower + 1]), split, len(knots)) / len(values)

    weights = np.interp(errors, knots, (shares(real_errors) + 1e-9) / (shares(errors) + 1 / len(errors)))
    # Systematic resampling: a small change in the weights changes few of the draws.
    positions = (np.arange(HELD_OUT_DRAWS) + 0.5) / HELD_OUT_DRAWS
    return random.permutation(np.searchsorted(np.cumsum(weights) / weights.sum(), positions))

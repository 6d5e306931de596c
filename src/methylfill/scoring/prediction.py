"""From a clock's cells to its scores and their intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.grid import Floats, Ints
from methylfill.core.intervals import NORMAL_MULTIPLIER
from methylfill.core.numerics import Doubles
from methylfill.core.reads import read_noise
from methylfill.scoring.cells import ClockCells, ErrorScale
from methylfill.scoring.clock import Background, Clock, Covariates, Preparation, Rescaling
from methylfill.scoring.gather import Block, Cohort, at
from methylfill.scoring.kinds.mitotic import UpperQuantile
from methylfill.scoring.lineup import Placed
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.preparations.bmiq import Bmiq

USUAL_SHARE = 0.8  # Of the samples, for the cohort's mean to stand in for a background probe.
SLOPE_STEP = np.float32(0.01)
ONE_SIDED = 1.2816  # The normal distribution's 90% quantile.

type Rescalings = Sequence[Rescaling | str] | None  # Per sample; None for a clock with no preparation.
type OffsetVariance = Callable[[Doubles], Doubles]  # From the gradient by the betas, to a variance per sample.


@dataclass(frozen=True, eq=False)
class Prediction:
    score: Doubles
    lower: Doubles
    upper: Doubles


def preparation_of(placed: Placed, options: ClockOptions) -> Preparation | None:
    """The step to apply, if the clock can be scored at all."""
    step = placed.clock.preparation
    return step if placed.possible and (options.bmiq or not isinstance(step, Bmiq)) else None


def fit_preparation(
    placed: Placed, block: Block, cohort: Cohort | None, sequenced: Sequence[bool], min_measured: float
) -> list[Rescaling | str]:
    """`block` is at all of the dataset's CpGs."""
    step, columns, usual = placed.clock.preparation, placed.background, None
    assert step is not None
    if step.probes is not None and cohort is not None:
        common = at(cohort.counts, columns, 0) >= USUAL_SHARE * cohort.samples
        usual = np.where(common, at(cohort.means, columns, np.nan), np.float32(np.nan))
    whole = step.probes is None and len(columns) == block.betas.shape[1]
    return [
        step.shortfall(int(np.count_nonzero(values == values)), min_measured)
        or step.fit(Background(values, usual, from_reads))
        for values, from_reads in zip((block if whole else block.at(columns)).measured(), sequenced, strict=True)
    ]


def prepared(betas: Floats, rescalings: Rescalings) -> Doubles:
    """The clock's inputs. A sample with no rescaling keeps its betas."""
    inputs = betas.astype(np.float64)
    for row, rescaling in enumerate(rescalings or ()):
        if callable(rescaling):
            inputs[row] = rescaling(betas[row])
    return inputs


def predict(
    clock: Clock,
    cells: ClockCells,
    rescalings: Rescalings,
    covariates: Covariates,
    offset_variance: OffsetVariance | None = None,
) -> Prediction:
    inputs, filling = prepared(cells.values, rescalings), cells.filling
    predictor = centre = clock.predict(inputs, covariates)
    betas, variance = cells.values, np.zeros(len(predictor))
    if filling and filling.centres is not betas:
        betas, inputs = filling.centres, prepared(filling.centres, rescalings)
        centre = clock.predict(inputs, covariates)
    if filling or cells.depth is not None or offset_variance:
        gradient = clock.gradient(inputs, covariates)

        def effects(errors: Floats, columns: Ints | slice = slice(None)) -> Doubles:
            """How far each cell's standard error moves the predictor."""
            middle, errors = betas[:, columns], errors[:, columns]
            change = (prepared(middle + errors, rescalings) - prepared(middle - errors, rescalings)) / 2
            return np.asarray(change * gradient[:, columns])

        if filling:
            gaps = np.flatnonzero(filling.kinds.any(axis=0))
            variance += filling_variance(np.abs(effects(filling.errors, gaps)), filling.kinds[:, gaps], filling.scales)
            if isinstance(clock, UpperQuantile):
                variance += clock.scatter_error(inputs, filling.errors.astype(np.float64) * (filling.kinds > 0))
        if cells.depth is not None:
            reads = cells.depth * (cells.sources == np.uint8(Source.MEASURED))
            variance += np.square(effects(read_noise(betas, reads))).sum(axis=1)
        if offset_variance:
            variance += offset_variance(effects(np.full_like(betas, SLOPE_STEP)) / SLOPE_STEP)
    reach = NORMAL_MULTIPLIER * np.sqrt(variance)
    # The interval lies around the best estimate, and stretches to hold a score that another method filled.
    ends = np.minimum(centre - reach, predictor), np.maximum(centre + reach, predictor)
    return Prediction(*(clock.transform(values, covariates) for values in (predictor, *ends)))


def filling_variance(effects: Doubles, kinds: np.ndarray, scales: dict[Source, ErrorScale]) -> Doubles:
    """Per sample. `effects` is samples × CpGs: each standard error times the size of its gradient."""
    independent, shared = np.zeros((2, len(effects)))
    for kind, scale in scales.items():
        part = effects * (kinds == np.uint8(kind))
        part *= _cohort_widening(scale.cohort_share)
        product = min(max(scale.product, 0), scale.square)
        independent += (scale.square - product) * np.square(part).sum(axis=1)
        shared += np.sqrt(product) * part.sum(axis=1)
    return np.asarray(independent + np.square(shared))


def _cohort_widening(share: float) -> float:
    """Intervals that hold 90% of the time can still miss in a whole cohort at once, by the error that it shares.

    So the reach is a bound on the shared error, plus that on a sample's own error in the same direction. It then holds
    for about 90% of the samples in 90% of cohorts.
    """
    return max(1.0, float(np.sqrt(share) + np.sqrt(1 - share) * ONE_SIDED / NORMAL_MULTIPLIER))

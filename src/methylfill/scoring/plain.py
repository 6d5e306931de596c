"""Scores with no filling and no intervals, for comparing ways of treating gaps."""

from collections.abc import Callable, Sequence

import numpy as np

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, work_blocks
from methylfill.core.numerics import Doubles
from methylfill.core.parallel import thread_map
from methylfill.scoring.clock import Preparation
from methylfill.scoring.gather import Block, Cohort, gather
from methylfill.scoring.lineup import Placed
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.prediction import Rescalings, fit_preparation, preparation_of, prepared
from methylfill.scoring.subjects import covariates_of, sequenced_samples

# From a clock, some samples and their measured values at its CpGs, and the cohort's means: the betas to score.
type StandIn = Callable[[Placed, slice, Floats, Cohort], Floats]


def plain_scores(
    dataset: Dataset, clocks: Sequence[Placed], options: ClockOptions, stand_ins: Sequence[StandIn]
) -> dict[str, Doubles]:
    """Per clock, stand-ins × samples. A beta that is still NaN is left out of the sum. No limit on gaps applies."""
    if not clocks:
        return {}
    covariates = covariates_of(dataset, {name for placed in clocks for name in placed.clock.covariates}, options)
    sequenced = sequenced_samples(dataset)
    _, cohort = gather(dataset, np.empty(0, np.intp), with_means=True)
    assert cohort is not None
    scores = {placed.entry.name: np.empty((len(stand_ins), dataset.shape[0])) for placed in clocks}

    def score(rows: slice) -> None:
        block, its_covariates = Block.of(dataset, rows), {name: values[rows] for name, values in covariates.items()}
        fitted: dict[Preparation | None, Rescalings] = {None: None}
        for placed in clocks:
            if (step := preparation_of(placed, options)) not in fitted:
                fitted[step] = fit_preparation(placed, block, cohort, sequenced[rows].tolist(), options.min_measured)
            clock, measured = placed.clock, block.at(placed.columns).measured()
            unprepared = [bool(step and not step.optional and not callable(each)) for each in fitted[step] or [""]]
            for number, stand_in in enumerate(stand_ins):
                inputs = np.nan_to_num(prepared(stand_in(placed, rows, measured, cohort), fitted[step]))
                values = clock.transform(clock.predict(inputs, its_covariates), its_covariates)
                scores[placed.entry.name][number, rows] = np.where(unprepared, np.nan, values)

    list(thread_map(score, work_blocks(dataset.shape)))
    return scores

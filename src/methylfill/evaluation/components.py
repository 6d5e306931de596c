"""Whether filled values arrange the samples as measured values do."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from methylfill.core.grid import Floats, Ints
from methylfill.core.numerics import mean_of
from methylfill.evaluation.protocols import Trial

COMPONENTS = 2
FEWEST_SAMPLES = 4


def component_scores(values: Floats) -> list[NDArray[np.float64] | None]:
    """The samples' scores on the first components; None for a component that has no variance."""
    centred = np.nan_to_num(values - mean_of(values)).astype(np.float64)
    variances, vectors = np.linalg.eigh(centred @ centred.T)
    floor = 1e-12 * max(centred.size, 1)
    return [vectors[:, -number] if variances[-number] > floor else None for number in range(1, COMPONENTS + 1)]


class ComponentAgreement:
    """PCA of the filled CpGs, against PCA of the other CpGs (as in the MOREL paper) and of their true values."""

    def __init__(self, trial: Trial) -> None:
        self._holdout, self._values = trial.holdout, trial.truth.measured()
        touched = np.bincount(trial.holdout.cpgs, minlength=trial.truth.shape[1]) > 0
        self._touched = touched & trial.counted
        filled_samples = np.unique(trial.holdout.samples)
        choices: dict[str, Ints] = {"all samples": np.arange(len(self._values))}
        if len(filled_samples) < len(self._values):
            choices["filled samples"] = filled_samples
        self._references = [
            (
                among,
                samples,
                component_scores(self._values[np.ix_(samples, ~touched & trial.counted)]),
                component_scores(self._values[np.ix_(samples, self._touched)]),
            )
            for among, samples in choices.items()
            if len(samples) >= FEWEST_SAMPLES
        ]

    def rows(self, estimate: Floats) -> list[dict[str, Any]]:
        filled = self._values.copy()
        filled[self._holdout.samples, self._holdout.cpgs] = estimate
        return [
            {
                "among": among,
                "component": f"PC{number + 1}",
                "r_other_cpgs": _agreement(scores, other_cpgs[number]),
                "r_truth": _agreement(scores, truth[number]),
            }
            for among, samples, other_cpgs, truth in self._references
            for number, scores in enumerate(component_scores(filled[np.ix_(samples, self._touched)]))
        ]


def _agreement(first: NDArray[np.float64] | None, second: NDArray[np.float64] | None) -> float | None:
    """Pearson's r without its sign, which is arbitrary. Both are centred and of unit length."""
    return None if first is None or second is None else min(1.0, abs(float(first @ second)))

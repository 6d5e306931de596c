"""The linear estimate of a sporadic gap: its conditional mean under a sample-by-sample covariance for each band.

CpGs are the observations of a multivariate normal over the samples, with mean μ and precision Q. The gaps M of a CpG x
solve [Q (x − μ)]_M = 0. A measured cell's leave-one-out estimate is then x_i − [Q (x − μ)]_i / Q_ii (Rasmussen and
Williams 2006, equation 5.12).
"""

from dataclasses import dataclass

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask, spans
from methylfill.core.numerics import Doubles
from methylfill.core.parallel import thread_each, thread_map
from methylfill.filling.boost.bands import (
    CpgSummary,
    band_count,
    band_position,
    band_weights,
    fold_members,
    leave_each_fold_out,
)
from methylfill.filling.boost.covariance import Precision, factor_basis, moments_of
from methylfill.filling.boost.replicates import Replicates

MOST_STEPS, STEPS_IF_ALL_MISSING = 4, 20
BLENDS_PER_BAND = 3
FEW_CPGS = 2000  # Up to here, each fold's fit gives residuals of its own.
CELLS_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A CpG takes the nearest of a few blends of its two bands' precisions."""

    precision: Precision
    replicates: Replicates

    def estimate(self, summary: CpgSummary) -> tuple[Floats, Floats]:
        """Every cell given the CpG's other measured cells, and the CpG with its gaps so filled."""
        samples, blends = len(summary.seen), (len(self.precision.offsets) - 1) * BLENDS_PER_BAND + 1
        blend = np.rint(band_position(summary.mean, blends)).astype(np.int16)
        # Conjugate gradients are exact after a step for each gap, and nearly so sooner where few samples have one.
        gaps = samples - summary.count
        steps = np.minimum(gaps, np.minimum(2 + gaps * STEPS_IF_ALL_MISSING // samples, MOST_STEPS)).astype(np.int16)
        order = np.lexsort((-steps, blend))
        completed, seen = np.add(summary.deviations.T, summary.mean[:, None], order="C"), summary.seen.T.copy()
        left_out, ordered = np.empty_like(completed), blend[order]

        def solve(number: int) -> None:
            precision, members = self.precision.blend(number / BLENDS_PER_BAND), order[ordered == number]
            for span in spans(len(members), max(64, CELLS_AT_ONCE // samples)):
                cpgs = members[span]
                values = completed.take(cpgs, axis=0)
                residuals = self._solve(precision, values, ~seen.take(cpgs, axis=0), steps[cpgs])
                left_out[cpgs], completed[cpgs] = np.subtract(values, residuals, out=residuals), values

        thread_each(solve, range(blends))
        return left_out.T, completed.T

    def _solve(self, precision: Precision, values: Floats, gaps: Mask, steps: Ints) -> Floats:
        """Fill the gaps of `values` by preconditioned conjugate gradients, and give the measured cells' residuals.

        Arrays are CpGs × samples. The CpGs that take the most steps come first.
        """
        inverse_diagonal, sets = 1 / precision.diagonal[0], self.replicates.sets
        set_sizes, inverse_set_precision = sets.sum(axis=1), 1 / np.vecdot(precision.times(sets), sets)
        preconditioner = gaps * inverse_diagonal
        gradient = precision.times(values)
        gradient -= precision.offsets[0]
        direction, norm = values[:0], values[:0, 0]
        for step in range(steps[0]):
            active = slice(np.count_nonzero(steps > step))
            descent = gradient[active] * preconditioner[active]
            if len(sets):
                # Replicates hold each other in place, so those that are all missing must also step together.
                all_missing = gaps[active] @ sets.T == set_sizes
                descent += (gradient[active] @ sets.T * inverse_set_precision * all_missing) @ sets
            norm, previous = np.einsum("ij,ij->i", gradient[active], descent), norm[active]
            if step:
                descent += direction[active] * (norm / (previous + 1e-20))[:, None]
            direction, curvature = descent, precision.times(descent)
            length = (norm / (np.einsum("ij,ij->i", direction, curvature) + 1e-20))[:, None]
            values[active] -= length * direction
            gradient[active] -= np.multiply(curvature, length, out=curvature)
        residuals: Floats = gradient * inverse_diagonal
        if len(sets):
            # As far as a set shares its gaps, it is left out as a whole.
            residuals *= 1 - (self.replicates.shared / set_sizes) @ sets
            residuals += (gradient @ sets.T * inverse_set_precision * self.replicates.shared) @ sets
        residuals *= ~gaps
        return residuals


def fit_gaussians(
    summary: CpgSummary, usable: Mask, folds: Ints, real_gaps: Mask
) -> tuple[list[Gaussian], list[Floats], Floats]:
    """Fit by expectation-maximisation: on all CpGs, then without each fold. Also gives the residuals."""
    samples = len(summary.deviations)
    bands = band_weights(summary.mean, band_count(int(usable.sum()), samples))
    # A CpG counts by the inverse of its SD, so that a few variable ones do not set the covariance.
    weight = usable * (summary.count > 0) * np.square(summary.count / samples) / (summary.sd + 0.01)
    weight = (bands * (weight / max(weight[usable].mean() if usable.any() else 0, 1e-9))).astype(np.float32)
    values = summary.deviations + summary.mean
    residuals, completed = summary.deviations, values
    basis, replicates = factor_basis(summary.deviations, weight.sum(axis=0)), Replicates.none(samples)
    for iteration in range(2):
        moments = moments_of(completed, residuals, summary.seen, weight, basis)
        # A factor model gives no replicate a weight of its own.
        if not iteration and basis is None:
            replicates = Replicates.find(Precision.of(moments.sum(axis=0, keepdims=True), None).matrices[0], real_gaps)
        left_out, completed = Gaussian(Precision.of(moments, basis), replicates).estimate(summary)
        residuals = values - left_out

    def fold_moments(cpgs: Ints) -> Doubles:
        return moments_of(completed[:, cpgs], residuals[:, cpgs], summary.seen[:, cpgs], weight[:, cpgs], basis)

    by_fold = list(thread_map(fold_moments, fold_members(folds)))
    models = [Gaussian(Precision.of(moments, basis), replicates) for moments in leave_each_fold_out(by_fold)]
    if np.count_nonzero(usable) > FEW_CPGS:
        return models, [residuals], completed
    return models, [values - model.estimate(summary)[0] for model in models], completed

"""The linear estimate of a sporadic gap: its conditional mean under a sample-by-sample covariance for each band.

CpGs are the observations of a multivariate normal over the samples, with mean μ and precision Q. The gaps M of a CpG x
solve [Q (x − μ)]_M = 0. A measured cell's leave-one-out estimate is then x_i − [Q (x − μ)]_i / Q_ii (Rasmussen and
Williams 2006, equation 5.12).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.filling.boost.bands import CpgSummary, band_count, band_weights, fold_members, leave_each_fold_out
from methylfill.filling.boost.covariance import Precision, factor_basis, moments_of
from methylfill.filling.boost.replicates import Replicates

STEPS = 4


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A CpG blends the precisions of its two bands."""

    precision: Precision
    replicates: Replicates
    set_precisions: Floats  # bands × sets of replicates: 1ᵀQ1 over each set

    @classmethod
    def of(cls, precision: Precision, replicates: Replicates) -> Self:
        sets, bands = replicates.sets, range(len(precision.offsets))
        return cls(
            precision, replicates, np.stack([(precision.times(band, sets) * sets).sum(axis=1) for band in bands])
        )

    def estimate(self, summary: CpgSummary) -> tuple[Floats, Floats]:
        """Every cell given the CpG's other measured cells, and the CpG with its gaps so filled."""
        bands = band_weights(summary.mean, len(self.precision.offsets))
        lower = np.minimum((bands > 0).argmax(axis=0), max(len(bands) - 2, 0))
        deviations, seen = np.ascontiguousarray(summary.deviations.T), np.ascontiguousarray(summary.seen.T)
        left_out, completed = np.empty_like(deviations), np.empty_like(deviations)
        for band in range(max(len(bands) - 1, 1)):
            members, pair = np.flatnonzero(lower == band), slice(band, band + 2)
            step = max(64, (1 << 16) // deviations.shape[1])  # Stays in the processor's cache.
            for start in range(0, len(members), step):
                cpgs = members[start : start + step]
                left_out[cpgs], completed[cpgs] = self._solve(
                    pair, bands[pair, cpgs].T, summary.mean[cpgs, None], deviations[cpgs], ~seen[cpgs]
                )
        return left_out.T, completed.T

    def _solve(self, pair: slice, blend: Floats, mean: Floats, deviations: Floats, gaps: Mask) -> tuple[Floats, Floats]:
        """Preconditioned conjugate gradients for all these CpGs at once; arrays are CpGs × samples."""

        def times_precision(vectors: Floats) -> Floats:
            total = None
            for index in range(blend.shape[1]):
                product = self.precision.times(pair.start + index, vectors)
                if blend.shape[1] > 1:
                    product *= blend[:, index, None]
                total = product if total is None else np.add(total, product, out=total)
            assert total is not None
            return np.asarray(total)

        def dot(first: Floats, second: Floats) -> Floats:
            return np.asarray(np.einsum("ij,ij->i", first, second)[:, None])

        values = deviations + mean
        inverse_diagonal = 1 / (blend @ self.precision.diagonal[pair])
        preconditioner = inverse_diagonal * gaps
        sets, set_sizes = self.replicates.sets, self.replicates.sets.sum(axis=1)
        inverse_set_precision = 1 / (blend @ self.set_precisions[pair])

        def precondition(vectors: Floats) -> Floats:
            """Replicates hold each other in place, so those that are all missing must also step together."""
            steps = vectors * preconditioner
            if len(sets):
                steps += (vectors @ sets.T * inverse_set_precision * (gaps @ sets.T == set_sizes)) @ sets
            return np.asarray(steps)

        gradient = times_precision(values) - blend @ self.precision.offsets[pair]
        direction = precondition(gradient)
        norm = dot(gradient, direction)
        for _ in range(min(STEPS, int(gaps.sum(axis=1).max()))):
            curvature = times_precision(direction)
            length = norm / (dot(direction, curvature) + 1e-20)
            values -= length * direction
            curvature *= length
            gradient -= curvature
            preconditioned = precondition(gradient)
            norm, previous = dot(gradient, preconditioned), norm
            direction *= norm / (previous + 1e-20)
            direction += preconditioned
        residuals = gradient * inverse_diagonal
        if len(sets):
            # As far as a set shares its gaps, it is left out as a whole.
            residuals *= 1 - (self.replicates.shared / set_sizes) @ sets
            residuals += (gradient @ sets.T * inverse_set_precision * self.replicates.shared) @ sets
        residuals *= ~gaps
        return values - residuals, values


def fit_gaussians(
    summary: CpgSummary, usable: Mask, folds: Ints, real_gaps: Mask
) -> tuple[list[Gaussian], Floats, Floats]:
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
        left_out, completed = Gaussian.of(Precision.of(moments, basis), replicates).estimate(summary)
        residuals = values - left_out
    by_fold = [
        moments_of(completed[:, cpgs], residuals[:, cpgs], summary.seen[:, cpgs], weight[:, cpgs], basis)
        for cpgs in fold_members(folds)
    ]
    models = [Gaussian.of(Precision.of(moments, basis), replicates) for moments in leave_each_fold_out(by_fold)]
    return models, residuals, completed

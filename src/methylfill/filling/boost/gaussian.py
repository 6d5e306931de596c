"""The linear estimate of a sporadic gap: its conditional mean under a sample-by-sample covariance for each band.

CpGs are the observations of a multivariate normal over the samples, with mean μ and precision Q. The gaps M of a CpG x
solve [Q (x − μ)]_M = 0. A measured cell's leave-one-out estimate is then x_i − [Q (x − μ)]_i / Q_ii (Rasmussen and
Williams 2006, equation 5.12).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.numerics import leading_subspace
from methylfill.filling.boost.bands import CpgSummary, band_count, band_weights, fold_members, leave_each_fold_out
from methylfill.filling.boost.replicates import Replicates

STEPS = 4
MOST_FULL_RANK = 1024
FACTORS = 192


@dataclass(frozen=True, eq=False)
class Gaussian:
    """Per band, a precision matrix scaled to a mean diagonal of 1. A CpG blends those of its two bands.

    With many samples it is `diag(noise) − factors.T @ factors`, which costs far less to apply than a full one.
    """

    offsets: Floats  # bands × samples: the precision times the samples' means
    diagonal: Floats  # bands × samples
    matrices: Floats  # bands × samples × samples; or the factors, bands × factors × samples
    noise: Floats | None
    replicates: Replicates
    set_precisions: Floats  # bands × sets of replicates: 1ᵀQ1 over each set

    @classmethod
    def from_moments(cls, moments: np.ndarray, replicates: Replicates) -> Self:
        """`moments` is, per band, the weighted sum of outer products of (1, the samples' values less 0.5)."""
        samples = moments.shape[1] - 1
        # A band with few CpGs borrows from all the others.
        pooled = moments.sum(axis=0)
        moments = moments + pooled * (0.002 if len(moments) > 1 else 0)
        total = np.maximum(moments[:, :1, 0], 1e-9)
        means = moments[:, 0, 1:] / total
        covariance = moments[:, 1:, 1:] / total[..., None].astype(np.float64) - means[:, :, None] * means[:, None, :]
        # Until CpGs outnumber samples, shrink towards compound symmetry: one level per CpG, and independent noise.
        scatter = np.einsum("bii->b", covariance) / samples - covariance.mean(axis=(1, 2))
        ridge = 1e-5 + scatter * np.minimum(samples / total[:, 0], 10) * 0.5
        covariance += 0.01
        np.einsum("bii->bi", covariance)[...] += ridge[:, None]
        if samples <= MOST_FULL_RANK:
            matrices, noise = np.linalg.inv(covariance), None
            diagonal, offsets = np.einsum("bii->bi", matrices), np.einsum("bij,bj->bi", matrices, means + 0.5)
            unit = diagonal.mean(axis=1, keepdims=True)
            matrices = matrices / unit[..., None]
            set_precisions = (replicates.sets @ matrices * replicates.sets).sum(axis=2)
        else:
            noise, matrices = map(np.stack, zip(*map(_factorise, covariance), strict=True))
            diagonal = noise - np.square(matrices).sum(axis=1)
            offsets = noise * (means + 0.5) - np.einsum(
                "bk,bkj->bj", np.einsum("bkj,bj->bk", matrices, means + 0.5), matrices
            )
            unit = diagonal.mean(axis=1, keepdims=True)
            matrices, noise = matrices / np.sqrt(unit)[..., None], (noise / unit).astype(np.float32)
            set_precisions = np.zeros((len(matrices), 0))
        return cls(
            (offsets / unit).astype(np.float32),
            (diagonal / unit).astype(np.float32),
            matrices.astype(np.float32),
            noise,
            replicates,
            set_precisions.astype(np.float32),
        )

    def estimate(self, summary: CpgSummary) -> tuple[Floats, Floats]:
        """Every cell given the CpG's other measured cells, and the CpG with its gaps so filled."""
        bands = band_weights(summary.mean, len(self.offsets))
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
            for index, matrix in enumerate(self.matrices[pair]):
                product = vectors @ matrix.T
                if self.noise is not None:
                    product = vectors * self.noise[pair][index] - product @ matrix
                if blend.shape[1] > 1:
                    product *= blend[:, index, None]
                total = product if total is None else np.add(total, product, out=total)
            assert total is not None
            return np.asarray(total)

        def dot(first: Floats, second: Floats) -> Floats:
            return np.asarray(np.einsum("ij,ij->i", first, second)[:, None])

        values = deviations + mean
        inverse_diagonal = 1 / (blend @ self.diagonal[pair])
        preconditioner = inverse_diagonal * gaps
        sets, set_sizes = self.replicates.sets, self.replicates.sets.sum(axis=1)
        inverse_set_precision = 1 / (blend @ self.set_precisions[pair])

        def precondition(vectors: Floats) -> Floats:
            """Replicates hold each other in place, so those that are all missing must also step together."""
            steps = vectors * preconditioner
            if len(sets):
                steps += (vectors @ sets.T * inverse_set_precision * (gaps @ sets.T == set_sizes)) @ sets
            return np.asarray(steps)

        gradient = times_precision(values) - blend @ self.offsets[pair]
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


def _factorise(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The precision of a factor model, from the covariance's leading eigenvectors."""
    basis = leading_subspace(covariance.__matmul__, len(covariance), FACTORS, np.float64)
    eigenvalues, rotation = np.linalg.eigh(basis.T @ covariance @ basis)
    loadings = basis @ rotation * np.sqrt(np.maximum(eigenvalues - eigenvalues[0], 0))
    noise = 1 / np.maximum(np.diag(covariance) - np.square(loadings).sum(axis=1), 1e-5)
    weighted = loadings.T * noise
    return noise, np.linalg.solve(np.linalg.cholesky(np.eye(FACTORS) + weighted @ loadings), weighted)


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
    replicates, moments = Replicates.none(samples), _moments(completed, residuals, summary.seen, weight)
    if samples <= MOST_FULL_RANK:
        pooled = Gaussian.from_moments(moments.sum(axis=0, keepdims=True), replicates)
        replicates = Replicates.find(pooled.matrices[0], real_gaps)
    for iteration in range(2):
        moments = _moments(completed, residuals, summary.seen, weight) if iteration else moments
        left_out, completed = Gaussian.from_moments(moments, replicates).estimate(summary)
        residuals = values - left_out
    by_fold = [
        _moments(completed[:, cpgs], residuals[:, cpgs], summary.seen[:, cpgs], weight[:, cpgs])
        for cpgs in fold_members(folds)
    ]
    return (
        [Gaussian.from_moments(moments, replicates) for moments in leave_each_fold_out(by_fold)],
        residuals,
        completed,
    )


def _moments(completed: Floats, residuals: Floats, seen: Mask, weight: Floats) -> np.ndarray:
    samples = len(completed)
    # Only a full inverse needs double precision.
    moments = np.empty((len(weight), samples + 1, samples + 1), np.float64 if samples <= MOST_FULL_RANK else np.float32)
    for band, its_weight in enumerate(weight):
        cpgs = np.flatnonzero(its_weight)
        rows = np.ones((len(cpgs), samples + 1), moments.dtype)
        rows[:, 1:] = completed.T[cpgs] - 0.5
        rows *= np.sqrt(its_weight[cpgs, None])
        moments[band] = rows.T @ rows
    # A filled cell lacks the noise that a measured one has; without it a gappy sample would look too exact.
    measured = weight @ seen.T.astype(np.float32)
    squares = weight @ np.square(residuals * seen).T
    typical = (squares.sum(axis=1, keepdims=True) + 1e-3) / (measured.sum(axis=1, keepdims=True) + 1)
    variance = (squares + 5 * typical) / (measured + 5)
    np.einsum("bii->bi", moments)[:, 1:] += variance * np.maximum(weight.sum(axis=1, keepdims=True) - measured, 0)
    return moments

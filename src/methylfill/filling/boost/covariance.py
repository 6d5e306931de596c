"""The mean and precision of the samples, estimated from sums over CpGs, which add up across folds.

Up to MOST_FULL_RANK samples the covariance is a full matrix in each band. Past that it is a factor model, from the
Nyström approximation C ≈ CB (BᵀCB)⁻¹ BᵀC on a basis B, so that memory and time are linear in the samples.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Mask
from methylfill.core.numerics import Doubles
from methylfill.filling.boost.bands import leading_axes

MOST_FULL_RANK = 1024
MOST_FACTORS = 192
CPGS_PER_FACTOR = 16
BORROWED = 0.002  # Of all bands' sums, by each band, so that one with few CpGs is not left without.
LEVEL_VARIANCE = 0.01  # Added to every covariance: a CpG's level is not to be shrunk towards its band's mean.
LEAST_VARIANCE = 1e-5


@dataclass(frozen=True, eq=False)
class Precision:
    """Per band, scaled to a mean diagonal of 1: `matrices` itself, or else `diag(noise) − matricesᵀ matrices`."""

    matrices: Floats  # bands × samples × samples; or bands × factors × samples
    noise: Floats | None
    diagonal: Floats  # bands × samples
    offsets: Floats  # bands × samples: the precision times the samples' means

    def blend(self, position: float) -> Self:
        """The one band that lies at this place between two."""
        lower, share = int(position), np.float32(position % 1)

        def between(bands: Floats) -> Floats:
            below = bands[lower : lower + 1]
            return np.asarray(below + share * (bands[lower + 1] - below)) if share else below

        return type(self)(between(self.matrices), self.noise, between(self.diagonal), between(self.offsets))

    def times(self, vectors: Floats) -> Floats:
        """By the first band. `vectors` is CpGs × samples."""
        product: Floats = vectors @ self.matrices[0].T
        return product if self.noise is None else np.asarray(vectors * self.noise[0] - product @ self.matrices[0])

    @classmethod
    def of(cls, moments: Doubles, basis: Floats | None) -> Self:
        return cls._full(moments) if basis is None else cls._factored(moments.sum(axis=0), basis)

    @classmethod
    def _full(cls, moments: Doubles) -> Self:
        moments = moments + moments.sum(axis=0) * (BORROWED if len(moments) > 1 else 0)
        samples, total = moments.shape[1], np.maximum(moments[:, :1, 0], 1e-9)
        means = moments[..., 1] / total
        covariance = moments[..., 3:] / total[..., None] - means[:, :, None] * means[:, None, :]
        variances = np.einsum("bii->bi", covariance)
        variances[...] = moments[..., 2] / total - np.square(means)
        scatter = variances.mean(axis=1) - covariance.mean(axis=(1, 2))
        variances += _ridge(scatter, samples / total[:, 0])[:, None]
        matrices = np.linalg.inv(covariance + LEVEL_VARIANCE)
        matrices /= np.einsum("bii->b", matrices)[:, None, None] / samples
        diagonal, offsets = np.einsum("bii->bi", matrices), np.matvec(matrices, means + 0.5)
        return cls(matrices.astype(np.float32), None, diagonal.astype(np.float32), offsets.astype(np.float32))

    @classmethod
    def _factored(cls, moments: Doubles, basis: Floats) -> Self:
        total = max(moments[0, 0], 1e-9)
        means = moments[:, 1] / total
        variances = moments[:, 2] / total - np.square(means) + LEVEL_VARIANCE
        product = moments[:, 3:] / total - np.outer(means, means @ basis) + LEVEL_VARIANCE * basis.sum(axis=0)
        eigenvalues, rotation = np.linalg.eigh(basis.T @ product)
        # The weakest direction stands for the noise, which is taken from all of them as in probabilistic PCA.
        floor = max(eigenvalues[0], LEAST_VARIANCE)
        loadings = product @ rotation * (np.sqrt(np.maximum(eigenvalues - floor, 0)) / np.maximum(eigenvalues, floor))
        residual = np.maximum(variances - np.square(loadings).sum(axis=1), 0)
        noise = 1 / (residual + _ridge(residual.mean(), basis.shape[1] / total))
        # Woodbury's identity.
        weighted = loadings.T * noise
        factors = np.linalg.inv(np.linalg.cholesky(np.eye(len(weighted)) + weighted @ loadings)) @ weighted
        diagonal = noise - np.square(factors).sum(axis=0)
        offsets, unit = noise * (means + 0.5) - factors @ (means + 0.5) @ factors, diagonal.mean()
        scaled = (factors / np.sqrt(unit), noise / unit, diagonal / unit, offsets / unit)
        return cls(*(part[None].astype(np.float32) for part in scaled))


def _ridge(scatter: Doubles, parameters_per_cpg: Doubles) -> Doubles:
    """Until CpGs outnumber parameters, shrink towards compound symmetry: one level per CpG, and independent noise."""
    return np.asarray(LEAST_VARIANCE + scatter * np.minimum(parameters_per_cpg, 10) * 0.5)


def factor_basis(deviations: Floats, weight: Floats) -> Floats | None:
    """samples × factors: the constant, and the leading axes of the deviations. None if a full matrix is affordable."""
    if len(deviations) <= MOST_FULL_RANK:
        return None
    rank = int(np.clip(np.count_nonzero(weight) // CPGS_PER_FACTOR, 2, MOST_FACTORS))
    axes = leading_axes(deviations * np.sqrt(weight), rank)
    return np.asarray(np.linalg.qr(np.vstack([np.ones(len(deviations), np.float32), axes]).T).Q)


def moments_of(completed: Floats, residuals: Floats, seen: Mask, weight: Floats, basis: Floats | None) -> Doubles:
    """bands × samples × sums, weighted over CpGs. With x = beta − 0.5 the sums are of 1, x, x², and xxᵀ or xxᵀB."""
    samples = len(completed)
    moments = np.empty((len(weight), samples, 3 + (samples if basis is None else basis.shape[1])))
    for band, its_weight in enumerate(weight):
        cpgs = np.flatnonzero(its_weight)
        # Only a full inverse needs double precision.
        root = np.sqrt(its_weight[cpgs], dtype=np.float64 if basis is None else np.float32)
        rows = (completed.T[cpgs] - 0.5) * root[:, None]
        moments[band, :, 0], moments[band, :, 1] = root @ root, root @ rows
        moments[band, :, 2] = np.einsum("ij,ij->j", rows, rows, dtype=np.float64)
        moments[band, :, 3:] = rows.T @ (rows if basis is None else rows @ basis)
    # A filled cell lacks the noise that a measured one has; without it a gappy sample would look too exact.
    measured = weight @ seen.T.astype(np.float32)
    squares = weight @ np.square(residuals * seen).T
    overall = (squares.sum(axis=1, keepdims=True) + 1e-3) / (measured.sum(axis=1, keepdims=True) + 1)
    variance = (squares + 5 * overall) / (measured + 5)
    moments[..., 2] += variance * np.maximum(weight.sum(axis=1, keepdims=True) - measured, 0)
    return moments

"""Overlapping bands of beta: unmethylated, mixed and methylated CpGs each vary between samples in their own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.numerics import leading_subspace

FOLDS = 5
MOST_BANDS = 7
CPGS_PER_BAND_AND_SAMPLE = 15


def band_count(cpgs: int, samples: int) -> int:
    return int(np.clip(cpgs // (CPGS_PER_BAND_AND_SAMPLE * samples), 1, MOST_BANDS))


def band_position(level: Floats, bands: int) -> Floats:
    """From 0 to bands − 1, linear in arcsin √beta, so that bands are narrow near 0 and 1, where most CpGs lie."""
    angle = np.arcsin(np.sqrt(level.clip(0, 1))) * np.float32(2 / np.pi)
    return np.asarray(((angle - 0.08) / 0.84).clip(0, 1) * (bands - 1))


def band_weights(level: Floats, bands: int) -> Floats:
    """bands × CpGs: a linear B-spline basis, which sums to 1."""
    return np.asarray(
        np.maximum(1 - np.abs(band_position(level, bands) - np.arange(bands, dtype=np.float32)[:, None]), 0)
    )


def leave_each_fold_out(moments: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    """From sums per fold: the sum of all folds, then the sum without each."""
    total = sum(moments[1:], moments[0])
    yield total
    yield from (total - fold for fold in moments)


def leading_axes(values: Floats, count: int) -> Floats:
    """count × samples: an orthonormal basis for most of the variance of samples × CpGs."""
    return leading_subspace(lambda basis: values @ (basis.T @ values).T, len(values), count, np.float32).T


def fold_members(folds: Ints) -> list[Ints]:
    return [np.flatnonzero(folds == fold) for fold in range(FOLDS)]


@dataclass(frozen=True, eq=False)
class CpgSummary:
    """Each CpG's values among the donors: the samples that serve as evidence."""

    seen: Mask
    count: Floats
    mean: Floats  # 0.5 where nothing is seen
    sd: Floats
    deviations: Floats  # 0 where not seen

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None) -> Self:
        seen = values == values
        count = seen.sum(axis=0, dtype=np.float32)
        deviations = np.where(seen, values, np.float32(0))
        if weights is None:
            mean = deviations.sum(axis=0) / np.maximum(count, 1)
        else:
            total = np.maximum(np.einsum("ij,ij->j", weights, seen), 1e-6)
            mean = np.einsum("ij,ij->j", weights, deviations) / total
        mean[count == 0] = 0.5
        deviations -= mean
        deviations *= seen
        if weights is not None:
            # A value from few reads is shrunk towards the CpG's mean.
            deviations *= np.minimum(weights * (count / total), 1)
        sd = np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / np.maximum(count - 1, 1))
        return cls(seen, count, mean, sd, deviations)

    @cached_property
    def scale(self) -> Floats:
        """The unit of residuals: SD + 0.02 + 0.1 / n². The last term allows for an SD from few values."""
        return self.sd + 0.02 + 0.1 / np.square(np.maximum(self.count, 1))

"""The linear estimate of a block gap: in each band, a ridge regression from the donors to each lacking sample.

CpGs are the observations. The predictors are the donors' deviations from their mean, the absolute values of those, the
mean, the SD and, beside a panel, the atlas's profiles.
The response is the lacking sample's deviation from the same mean.
"""

from dataclasses import dataclass

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.filling.boost.bands import (
    CpgSummary,
    band_count,
    band_weights,
    fold_members,
    leading_axes,
    leave_each_fold_out,
)

# Cross-validation picks one: the penalty on the donors' deviations, that on their absolute values, and the share
# of all bands' sums that each band borrows.
PENALTY_GRID = ((0.01, 0.04, 0.002), (0.03, 0.3, 0.01), (0.06, 3.0, 0.05), (0.3, 30.0, 0.2))
CPGS_PER_AXIS = 8
FEW_CPGS = 10_000  # Up to here, each fold's fit gives residuals of its own.
VALIDATION_CPGS = 1000  # Per fold.
MOST_DONORS, MOST_DONORS_WITH_ABSOLUTES = 400, 64


def _design(donors: CpgSummary, axes: Floats | None, profiles: Floats) -> Floats:
    """With the absolute deviations, a donor can count for more when it lies above the others than below."""
    terms = [donors.deviations if axes is None else axes @ donors.deviations]
    if len(donors.deviations) <= MOST_DONORS_WITH_ABSOLUTES:
        terms.append(np.abs(donors.deviations))
        terms[1] -= terms[1].mean(axis=0)
    terms.append(np.nan_to_num(profiles - donors.mean))
    return np.concatenate([*terms, np.stack([donors.mean - 0.5, donors.sd, np.full_like(donors.sd, 0.5)])])


@dataclass(frozen=True, eq=False)
class Ridge:
    axes: Floats | None  # Principal axes, which stand in for the donors where those are very many.
    coefficients: Floats  # bands × lacking samples × terms

    def estimate(self, donors: CpgSummary, profiles: Floats) -> Floats:
        bands = band_weights(donors.mean, len(self.coefficients))
        return _predict(self.coefficients, _design(donors, self.axes, profiles), bands) + donors.mean


def _predict(coefficients: Floats, design: Floats, bands: Floats) -> Floats:
    products = coefficients.reshape(-1, len(design)) @ design
    return np.asarray(np.einsum("bij,bj->ij", products.reshape(*coefficients.shape[:2], design.shape[1]), bands))


def _solve(sums: np.ndarray, donors: int, covariates: int, penalty: tuple[float, float, float]) -> Floats:
    terms, (linear, absolute, shared) = sums.shape[1], penalty
    sums = sums + shared * sums.sum(axis=0)
    gram, cross = sums[..., :terms].copy(), sums[..., terms:]
    diagonal = np.einsum("bii->bi", gram)
    penalties = np.repeat([linear, absolute, 0.01], [donors, terms - donors - covariates, covariates])
    diagonal += 0.05 + diagonal[:, :donors].mean(axis=1, keepdims=True) * penalties
    return np.ascontiguousarray((np.linalg.inv(gram) @ cross).transpose(0, 2, 1), np.float32)


def fit_ridges(
    donors: CpgSummary, profiles: Floats, targets: Floats, seen: Mask, folds: Ints
) -> tuple[list[Ridge], list[Floats]]:
    """Fit on all CpGs, then without each fold. Also gives the residuals, 0 outside the `seen` cells.

    Two rounds of reweighted least squares with winsorised residuals (Huber 1981) approach least absolute deviations.
    """
    size = len(donors.deviations)
    size = size if size <= MOST_DONORS else int(np.clip(seen.shape[1] // CPGS_PER_AXIS, 1, MOST_DONORS))
    axes = leading_axes(donors.deviations / donors.scale, size) if size < len(donors.deviations) else None
    design, truth = _design(donors, axes, profiles), np.where(seen, targets - donors.mean, np.float32(0))
    count = seen.sum(axis=0, dtype=np.float32)
    usable, share = np.flatnonzero(count), count / np.float32(len(targets))
    bands = band_weights(donors.mean, band_count(len(usable), size))

    def moments(response: Floats, error_scale: Floats, parts: list[Ints]) -> list[np.ndarray]:
        terms, weights = np.concatenate([design, response]).T.copy(), bands * (share / error_scale)
        sums = np.empty((len(parts), len(bands), len(design), terms.shape[1]))
        for part, band in np.ndindex(sums.shape[:2]):
            cpgs = parts[part][weights[band, parts[part]] > 0]
            rows = terms.take(cpgs, axis=0)
            sums[part, band] = (rows[:, : len(design)] * weights[band, cpgs, None]).T @ rows
        return list(sums)

    response, error_scale = np.where(seen, truth, truth.sum(axis=0) / np.maximum(count, 1)), donors.sd + 0.02
    penalty = PENALTY_GRID[int(np.digitize(share.sum() / len(design), (100, 5))) + 1]
    for _ in range(2):
        fitted = _predict(
            _solve(moments(response, error_scale, [usable])[0], size, len(profiles) + 3, penalty), design, bands
        )
        residuals = (truth - fitted) * seen
        limit = np.abs(residuals).sum(axis=0) / np.maximum(count, 1) + 0.002
        response, error_scale = fitted + 1.5 * np.maximum(np.minimum(residuals, limit), -limit), limit + 0.008
    members = [cpgs[count[cpgs] > 0] for cpgs in fold_members(folds)]
    sums = list(leave_each_fold_out(moments(response, error_scale, members)))
    checks: list[list[np.ndarray]] = [
        [array.take(cpgs[:VALIDATION_CPGS], axis=1) for array in (design, bands, truth, seen)] for cpgs in members
    ]

    def error(solved: list[Floats]) -> float:
        return sum(
            float((np.abs(its_truth - _predict(coefficients, its_design, its_bands)) * its_seen).sum())
            for coefficients, (its_design, its_bands, its_truth, its_seen) in zip(solved[1:], checks, strict=True)
        )

    best = min(
        ([_solve(each, size, len(profiles) + 3, penalty) for each in sums] for penalty in PENALTY_GRID), key=error
    )
    ridges = [Ridge(axes, coefficients) for coefficients in best]
    if len(usable) > FEW_CPGS:
        return ridges, [residuals]
    return ridges, [(truth - _predict(coefficients, design, bands)) * seen for coefficients in best]

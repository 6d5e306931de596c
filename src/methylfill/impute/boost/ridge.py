"""The linear estimate of a block gap: in each band, a ridge regression from the donors to each lacking sample."""

from dataclasses import dataclass

import numpy as np

from methylfill.grid import Floats, Ints, Mask
from methylfill.impute.boost.bands import Spread, band_count, band_weights, fold_members, leave_each_fold_out

# Cross-validation picks one: the penalty on the donors' deviations, that on their sizes, and what bands share.
CAUTIONS = ((0.01, 0.04, 0.002), (0.03, 0.3, 0.01), (0.06, 3.0, 0.05), (0.2, 30.0, 0.2))
VALIDATION_CPGS = 2000  # Per fold.


def _design(donors: Spread) -> Floats:
    """With the deviations' sizes, a donor can count for more when it lies above the others than below."""
    sizes = np.abs(donors.deviations)
    sizes -= sizes.mean(axis=0)
    return np.concatenate([donors.deviations, sizes, [donors.mean - 0.5, donors.sd, np.full_like(donors.sd, 0.5)]])


@dataclass(frozen=True, eq=False)
class Ridge:
    coefficients: Floats  # bands × lacking samples × terms

    def estimate(self, donors: Spread) -> Floats:
        return self.deviations(_design(donors), band_weights(donors.mean, len(self.coefficients))) + donors.mean

    def deviations(self, design: Floats, bands: Floats) -> Floats:
        return np.asarray(np.einsum("bij,bj->ij", self.coefficients @ design, bands))


def _solve(sums: np.ndarray, caution: tuple[float, float, float]) -> Ridge:
    terms, (linear, sizes, shared) = sums.shape[1], caution
    donors = (terms - 3) // 2
    sums = sums + shared * sums.sum(axis=0)
    gram, cross = sums[..., :terms].copy(), sums[..., terms:]
    diagonal = np.einsum("bii->bi", gram)
    diagonal += 0.05 + diagonal[:, :donors].mean(axis=1, keepdims=True) * np.repeat(
        [linear, sizes, 0.01], [donors, donors, 3]
    )
    return Ridge(np.ascontiguousarray(np.linalg.solve(gram, cross).transpose(0, 2, 1), np.float32))


def fit_ridges(donors: Spread, targets: Floats, seen: Mask, folds: Ints) -> tuple[list[Ridge], Floats]:
    """Fit on all CpGs, then without each fold. Also gives the residuals, 0 outside the `seen` cells.

    Each pass weighs a CpG by the inverse of its error and trims large residuals, which nears least absolute deviations.
    """
    count = seen.sum(axis=0, dtype=np.float32)
    design, truth = _design(donors), np.where(seen, targets - donors.mean, np.float32(0))
    usable = count > 0
    bands = band_weights(donors.mean, band_count(np.count_nonzero(usable), len(donors.deviations)))
    share = count / np.float32(len(targets))

    def moments(aim: Floats, typical: Floats, parts: list[Ints]) -> np.ndarray:
        terms, weights = (
            np.concatenate([design, aim]).T.copy(),
            bands * (share / typical),
        )
        sums = np.empty((len(parts), len(bands), len(design), terms.shape[1]))
        for part, band in np.ndindex(sums.shape[:2]):
            cpgs = parts[part][weights[band, parts[part]] > 0]
            rows = terms[cpgs]
            sums[part, band] = (rows[:, : len(design)] * weights[band, cpgs, None]).T @ rows
        return sums

    aim, typical = np.where(seen, truth, truth.sum(axis=0) / np.maximum(count, 1)), donors.sd + 0.02
    abundant = share.sum() > 100 * len(design)
    for _ in range(2):
        ridge = _solve(moments(aim, typical, [np.flatnonzero(usable)])[0], CAUTIONS[1 if abundant else 2])
        fitted = ridge.deviations(design, bands)
        residuals = (truth - fitted) * seen
        limit = np.abs(residuals).sum(axis=0) / np.maximum(count, 1) + 0.002
        aim, typical = fitted + 1.5 * np.maximum(np.minimum(residuals, limit), -limit), limit + 0.008
    members = fold_members(folds)
    sums = leave_each_fold_out(moments(aim, typical, members))

    def error(ridges: list[Ridge]) -> float:
        total = 0.0
        for ridge, cpgs in zip(ridges[1:], members, strict=True):
            cpgs = cpgs[usable[cpgs]][:VALIDATION_CPGS]
            total += float(
                (np.abs(truth[:, cpgs] - ridge.deviations(design[:, cpgs], bands[:, cpgs])) * seen[:, cpgs]).sum()
            )
        return total

    return min(([_solve(each, caution) for each in sums] for caution in CAUTIONS), key=error), residuals

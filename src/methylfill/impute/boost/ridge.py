"""The linear estimate of a block gap: in each band, a ridge regression from the donors to each lacking sample."""

from dataclasses import dataclass

import numpy as np

from methylfill.grid import Floats, Ints, Mask
from methylfill.impute.boost.bands import Spread, band_count, band_weights, fold_members, leave_each_fold_out

PENALTY = 0.02


def _design(donors: Spread) -> Floats:
    # The level and the constant are scaled to the size of a deviation, so that one penalty suits all.
    extra = np.stack([donors.mean - 0.5, donors.sd, np.full_like(donors.sd, 0.5)])
    return np.concatenate([donors.deviations, extra])


@dataclass(frozen=True, eq=False)
class Ridge:
    coefficients: Floats  # bands × lacking samples × terms

    def estimate(self, donors: Spread) -> Floats:
        return self._deviations(_design(donors), band_weights(donors.mean, len(self.coefficients))) + donors.mean

    def _deviations(self, design: Floats, bands: Floats) -> Floats:
        return np.asarray(np.einsum("bij,bj->ij", self.coefficients @ design, bands))


def fit_ridges(donors: Spread, targets: Floats, usable: Mask, folds: Ints) -> tuple[list[Ridge], Floats]:
    """Fit on all CpGs, then without each fold. Also gives the residuals, 0 where a target is not measured.

    Reweighting each CpG by its error brings the fit near to least absolute deviations.
    """
    seen = (targets == targets) & (donors.count > 0)
    count = seen.sum(axis=0, dtype=np.float32)
    design, truth = _design(donors), np.where(seen, targets - donors.mean, np.float32(0))
    usable = usable & (count > 0)
    bands = band_weights(donors.mean, band_count(np.count_nonzero(usable), len(design)))
    share = usable * count / np.float32(len(targets))
    fitted, typical = truth.sum(axis=0) / np.maximum(count, 1), donors.sd + 0.02

    def moments(cpgs: Ints | slice) -> np.ndarray:
        weight = bands[:, cpgs] * (share / typical)[cpgs]
        terms = np.concatenate([design[:, cpgs], np.where(seen, truth, fitted)[:, cpgs]]).T.copy()
        sums = np.empty((len(bands), len(design), terms.shape[1]))
        for band, its_weight in enumerate(weight):
            inside = np.flatnonzero(its_weight)
            rows = terms[inside]
            sums[band] = (rows[:, : len(design)] * its_weight[inside, None]).T @ rows
        return sums

    def solve(sums: np.ndarray) -> Ridge:
        sums = sums + 0.002 * sums.sum(axis=0)  # A band with few CpGs borrows from all the others.
        gram, cross = sums[..., : len(design)], sums[..., len(design) :]
        variance = np.einsum("bii->bi", gram)[:, :-3].mean(axis=1)
        penalty = variance * (PENALTY + 0.5 * len(design) / max(share.sum(), 1)) + 0.05
        solved = np.linalg.solve(gram + penalty[:, None, None] * np.eye(len(design)), cross)
        return Ridge(np.ascontiguousarray(solved.transpose(0, 2, 1), np.float32))

    for _ in range(2):
        fitted = solve(moments(slice(None)))._deviations(design, bands)
        residuals = (truth - fitted) * seen
        typical = np.abs(residuals).sum(axis=0) / np.maximum(count, 1) + 0.01
    by_fold = np.stack([moments(cpgs) for cpgs in fold_members(folds)])
    return [solve(sums) for sums in leave_each_fold_out(by_fold)], residuals

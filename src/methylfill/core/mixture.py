"""Samples as mixtures of tissue profiles. Profiles are tissues × CpGs, with NaN where a tissue lacks a CpG."""

import numpy as np

from methylfill.core.grid import Floats, spans
from methylfill.core.numerics import mean_of, zeroed

STEPS = 150
RIDGE = 0.01  # In squared betas, summed over CpGs. It matters only where very few are measured.


def tissue_shares(values: Floats, profiles: Floats) -> tuple[Floats, Floats]:
    """Each sample's shares of the tissues, and the RMSE that they leave; NaN if it has none of the profiles' CpGs."""
    completed = complete_profiles(profiles, fit_completion(profiles))
    shares = fit_shares(values, completed)
    rmse = np.sqrt(mean_of(np.square(values - shares @ completed), axis=1))
    return np.where(np.isnan(rmse)[:, None], np.float32(np.nan), shares), rmse


def fit_completion(profiles: Floats) -> Floats:
    """tissues × (tissues + 1): the regression of each profile on those that cover more CpGs, and its intercept."""
    count, covered = len(profiles), np.isfinite(profiles)
    order = np.argsort(-covered.sum(axis=1), kind="stable")
    coefficients = np.zeros((count, count + 1), np.float32)
    for rank, tissue in enumerate(order[1:], 1):
        earlier = order[:rank]
        cpgs = np.flatnonzero(covered[tissue] & covered[earlier].all(axis=0))[:: profiles.shape[1] // 20_000 + 1]
        design = np.vstack([profiles[np.ix_(earlier, cpgs)], np.ones(len(cpgs))])
        # With few CpGs in common, it is shrunk towards the earlier profiles' mean.
        prior, penalty = np.append(np.full(rank, 1 / rank), 0), 0.1 * np.eye(rank + 1)
        step = np.linalg.solve(design @ design.T + penalty, design @ (profiles[tissue, cpgs] - prior @ design))
        coefficients[tissue, [*earlier, count]] = prior + step
    return coefficients


def complete_profiles(profiles: Floats, completion: Floats) -> Floats:
    """Fill each profile's gaps from the others. A CpG that is in none stays NaN."""
    completed, covered = zeroed(profiles)
    widest, *others = np.argsort(np.count_nonzero(completion[:, :-1], axis=1))
    beyond = np.flatnonzero(~covered[widest])
    completed[widest, beyond] = mean_of(profiles.take(beyond, axis=1))
    for tissue in others:
        if not covered[tissue].all():
            predicted = completion[tissue, :-1] @ completed + completion[tissue, -1]
            completed[tissue] += predicted.clip(0, 1) * ~covered[tissue]
    return completed


def fit_shares(values: Floats, completed: Floats) -> Floats:
    """samples × tissues: least squares with shares that are at least 0 and sum to 1 (Houseman et al. 2012)."""
    count, cpgs = len(completed), np.flatnonzero(np.isfinite(completed[0]))
    if count == 1 or not len(cpgs):
        return np.full((len(values), count), 1 / count, np.float32)
    # The shares sum to 1, so the profiles' mean can be taken from both sides, which conditions the problem.
    mean = completed[:, cpgs].mean(axis=0)
    contrasts = completed[:, cpgs] - mean
    grams, targets = np.zeros((len(values), count, count)), np.zeros((len(values), count))
    for span in spans(len(cpgs), 1 << 13):
        (deviations, seen), part = zeroed(values[:, cpgs[span]] - mean[span]), contrasts[:, span]
        grams += (seen.astype(np.float32) @ (part * part[:, None]).reshape(count**2, -1).T).reshape(grams.shape)
        targets += deviations @ part.T
    return _minimise_on_simplex(grams + RIDGE * np.eye(count), targets).astype(np.float32)


def _minimise_on_simplex(grams: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """½ wᵀGw − tᵀw for each sample, by accelerated projected gradient descent (Beck and Teboulle 2009)."""
    rate = 1 / np.linalg.eigvalsh(grams)[:, -1:]
    sizes = np.arange(1, targets.shape[1] + 1)
    shares = ahead = np.full_like(targets, 1 / len(sizes))
    for step in range(STEPS):
        moved = ahead - rate * (np.matvec(grams, ahead) - targets)
        threshold = ((np.sort(moved)[:, ::-1].cumsum(axis=1) - 1) / sizes).max(axis=1, keepdims=True)
        previous, shares = shares, np.maximum(moved - threshold, 0)
        ahead = shares + step / (step + 3) * (shares - previous)
    return shares

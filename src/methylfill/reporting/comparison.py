"""What the report shows of the filled values themselves, gathered in one pass over the matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import GAP_KINDS
from methylfill.core.grid import Floats, Ints, sample_blocks
from methylfill.core.numerics import leading_subspace
from methylfill.core.parallel import thread_map
from methylfill.core.values import BINS, histogram, subsample
from methylfill.quality.check import Quality
from methylfill.reporting.summary import fillings

PCA_CPGS, FEWEST_PCA_CPGS, FEWEST_PCA_SAMPLES = 2000, 20, 4


@dataclass(frozen=True, eq=False)
class Projection:
    """The samples on the first two principal components of some CpGs."""

    scores: NDArray[np.float64]
    explained: NDArray[np.float64]
    cpgs: int
    filled_share: float


@dataclass(frozen=True, eq=False)
class Comparison:
    histograms: dict[str, Ints]  # Of the filled values, by kind of gap.
    measured: Projection | None
    filled: Projection | None
    agreement: list[float]  # The two projections' correlation on PC1, on PC2, and as whole layouts.


def compare(quality: Quality) -> Comparison:
    dataset = quality.dataset
    kinds = [kind for kind in GAP_KINDS if any(f.kind == kind.name.lower() and f.cells for f in fillings(dataset))]
    complete, gappy = _pca_columns(quality)
    columns = np.concatenate([complete, gappy if kinds else gappy[:0]])

    def gather(block: slice) -> tuple[Ints, Floats, NDArray[np.uint8]]:
        values, sources = dataset.betas[block, :], dataset.sources(block)
        counts = np.array([histogram(values[sources == np.uint8(kind)]) for kind in kinds]).reshape(-1, BINS)
        return counts, values.take(columns, axis=1), sources.take(columns, axis=1)

    counts, values, sources = zip(*thread_map(gather, sample_blocks(dataset.shape)), strict=True)
    parts = (np.split(np.concatenate(blocks), [len(complete)], axis=1) for blocks in (values, sources))
    measured, filled = map(_project, *parts, strict=False)
    agreement = []
    if measured and filled:
        for first, second in zip(measured.scores.T, filled.scores.T, strict=True):
            correlation = float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second)))
            second *= np.copysign(1, correlation)  # A component's sign is arbitrary.
            agreement.append(abs(correlation))
        # Components of like variance can swap or turn, which the Procrustes correlation forgives.
        overlap = np.linalg.norm(measured.scores.T @ filled.scores, "nuc")
        agreement.append(float(overlap / (np.linalg.norm(measured.scores) * np.linalg.norm(filled.scores))))
    histograms = {kind.name.lower(): total for kind, total in zip(kinds, np.sum(counts, axis=0), strict=True)}
    return Comparison(histograms, measured, filled, agreement)


def _pca_columns(quality: Quality) -> tuple[Ints, Ints]:
    """CpGs that nearly every sample measured, and others that lean most on filling. Sex would swamp both."""
    samples, sites = quality.dataset.shape[0], quality.sites
    usable = sites.methylation & ~sites.on_x & ~sites.on_y & (samples >= FEWEST_PCA_SAMPLES)
    lacking = quality.missing.by_cpg

    def first_to_suffice(*choices: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return next((choice for choice in choices if np.count_nonzero(choice) >= 5 * FEWEST_PCA_CPGS), choices[-1])

    complete = first_to_suffice(*(usable & (lacking <= share * samples) for share in (0, 0.02, 0.05, 0.15)))
    gappy = first_to_suffice(*(usable & ~complete & (lacking > share * samples) for share in (0.2, 0.1, 0.03, 0)))
    return subsample(complete, PCA_CPGS), subsample(gappy, PCA_CPGS)


def _project(values: Floats, sources: NDArray[np.uint8]) -> Projection | None:
    known = ~np.isnan(values)
    kept = known.any(axis=0)
    if np.count_nonzero(kept) < FEWEST_PCA_CPGS:
        return None
    values, known = values[:, kept], known[:, kept]
    centred = np.where(known, values - np.nanmean(values, axis=0), np.float32(0))
    # Subspace iteration: a full SVD of thousands of samples would take longer than the rest of the report.
    basis = leading_subspace(
        lambda start: centred @ (centred.T @ start), len(centred), min(len(centred), 16), np.float32, 8
    )
    vectors, sizes, _ = np.linalg.svd((basis.T @ centred).astype(np.float64), full_matrices=False)
    if sizes[1] < 1e-4:
        return None
    explained = sizes[:2] ** 2 / np.square(centred).sum(dtype=np.float64)
    share = float(np.count_nonzero(known & (sources[:, kept] != 0)) / np.count_nonzero(known))
    return Projection(basis @ vectors[:, :2] * sizes[:2], explained, centred.shape[1], share)

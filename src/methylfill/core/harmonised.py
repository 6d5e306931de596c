"""A dataset's values on one platform's scale, through the offsets that it carries."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import ALL, Floats, Ints, Mask
from methylfill.core.name_matching import match, probe_names
from methylfill.core.numerics import Doubles
from methylfill.core.offsets import Offsets


def harmonised(dataset: Dataset) -> Dataset:
    """The dataset with corrected betas, which are computed as they are read. Without offsets, the dataset itself."""
    return replace(dataset, betas=_CorrectedGrid(dataset), offsets=()) if dataset.offsets else dataset


def is_corrected(dataset: Dataset) -> Mask:
    """Per sample: whether offsets apply to it."""
    if not dataset.offsets:
        return np.zeros(dataset.shape[0], np.bool_)
    platforms = [offsets.platform for offsets in dataset.offsets]
    return dataset.samples["platform"].is_in(platforms).fill_null(False).to_numpy()


def offset_variance(dataset: Dataset, columns: Ints, gradient: NDArray[np.floating]) -> Doubles:
    """Per sample, the variance that the offsets' errors give a score. `gradient` is samples × these columns."""
    variance = np.zeros(dataset.shape[0])
    gradient = np.broadcast_to(gradient, (dataset.shape[0], len(columns)))
    for offsets, rows, places, probes in _matches(dataset, columns):
        weights = gradient[np.ix_(rows, places)]
        variance[rows] = np.square(weights * offsets.errors[probes]).sum(axis=1)
        variance[rows] += np.square(weights @ offsets.loadings[:, probes].T).sum(axis=1)
    return variance


def _matches(dataset: Dataset, columns: Ints | slice = ALL) -> Iterator[tuple[Offsets, Mask, Ints, Ints]]:
    """For each set of offsets: its samples, its places among the columns, and the probes that those are."""
    for offsets in dataset.offsets:
        rows = (dataset.samples["platform"] == offsets.platform).fill_null(False).to_numpy()
        yield offsets, rows, *match(probe_names(dataset.cpgs[columns]), offsets.probes)


class _CorrectedGrid:
    dtype = np.dtype(np.float32)

    def __init__(self, dataset: Dataset) -> None:
        self.shape, self._dataset, self._matches = dataset.shape, dataset, list(_matches(dataset))

    def __getitem__(self, key: tuple[slice, slice]) -> Floats:
        samples, cpgs = key
        start, stop, _ = cpgs.indices(self.shape[1])
        betas = np.array(self._dataset.betas[samples, cpgs])
        sources = None if self._dataset.source is None else self._dataset.source[samples, cpgs]
        for offsets, rows, places, probes in self._matches:
            inside = slice(*np.searchsorted(places, [start, stop]))
            cells = np.ix_(np.flatnonzero(rows[samples]), places[inside] - start)
            given = betas[cells]
            corrected = offsets.corrected(given, probes[inside])
            if sources is not None:
                # These were filled from other platforms or a reference, so they never had this platform's offset.
                borrowed = (sources[cells] == np.uint8(Source.BLOCK)) | (sources[cells] == np.uint8(Source.UNSHARED))
                corrected = np.where(borrowed, given, corrected)
            betas[cells] = corrected
        return betas

    def __setitem__(self, key: object, value: object) -> None:
        raise TypeError("Harmonised values are computed, and cannot be set.")

    def __array__(self, dtype: None = None, copy: bool | None = None) -> Floats:
        return self[ALL, ALL]

"""One clock's CpGs in some samples: their values, where those came from, and how far off they may be."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Source
from methylfill.core.grid import Floats


@dataclass(frozen=True)
class ErrorScale:
    """Of errors signed by their weights: their squares and their products, against those of the standard errors."""

    square: float = 1.0
    product: float = 0.05
    cohort_share: float = 0.0  # Of an error's variance, the share that is the same in all samples.


@dataclass(frozen=True, eq=False)
class FillingErrors:
    centres: Floats  # The measured values, and the best estimates of the others.
    errors: Floats  # Their standard errors.
    kinds: NDArray[np.uint8]  # The kind of each gap.
    scales: dict[Source, ErrorScale]


@dataclass(frozen=True, eq=False)
class ClockCells:
    values: Floats  # To score.
    sources: NDArray[np.uint8]
    depth: NDArray[np.uint16] | None = None
    filling: FillingErrors | None = None  # None if nothing needed filling.

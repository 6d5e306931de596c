"""What an imputer is given and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Dataset, Source
from methylfill.core.gaps import Gaps
from methylfill.core.grid import ALL, Floats, Ints, Mask
from methylfill.core.panel import Panel
from methylfill.core.sex import MALE
from methylfill.core.sites import Sites
from methylfill.filling.options import FillOptions

type SavedModel = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Problem:
    """Blocks are samples × CpGs and read-only. SNP and control probes, and chrY outside males, read as empty."""

    dataset: Dataset
    sites: Sites
    gaps: Gaps
    kinds: tuple[Source, ...]  # The kinds of gap to fill.
    panel: Panel | None = None
    model: SavedModel | None = None  # One that an earlier run saved.

    @property
    def shape(self) -> tuple[int, int]:
        return self.dataset.shape

    def measured(self, samples: slice = ALL, cpgs: slice = ALL) -> Floats:
        return self._evidence(self.dataset.measured(samples, cpgs), samples, cpgs)

    def known(self, samples: slice = ALL, cpgs: slice = ALL) -> Floats:
        """Measured values and those that earlier stages filled."""
        return self._evidence(self.dataset.betas[samples, cpgs], samples, cpgs)

    def wanted(self, samples: slice = ALL, cpgs: slice = ALL) -> Mask:
        """The cells to fill."""
        kinds = self.gaps.kinds(samples, cpgs)
        wanted: Mask = np.logical_or.reduce([kinds == np.uint8(kind) for kind in self.kinds])
        if self.dataset.source is not None:
            wanted &= self.dataset.sources(samples, cpgs) == np.uint8(Source.MISSING)
        return wanted

    def _evidence(self, values: Floats, samples: slice, cpgs: slice) -> Floats:
        other, on_y, not_male = ~self.sites.methylation[cpgs], self.sites.on_y[cpgs], self.gaps.sex[samples] != MALE
        if other.any() or (on_y.any() and not_male.any()):
            values = values.copy()
            values[:, other] = np.nan
            values[np.ix_(not_male, on_y)] = np.nan
        return values


@dataclass(frozen=True, eq=False)
class Cells:
    """Estimates for some cells. The stage clips them to [0, 1], and ignores NaN and cells that it did not ask for."""

    samples: Ints
    cpgs: Ints
    values: Floats
    errors: Floats | None = None

    @classmethod
    def where(cls, wanted: Mask, estimates: Floats, samples: slice = ALL, cpgs: slice = ALL) -> Self:
        """The wanted cells of a block that lies at `[samples, cpgs]`."""
        flat = np.flatnonzero(wanted)
        rows, columns = np.divmod(flat, wanted.shape[1])
        return cls(rows + (samples.start or 0), columns + (cpgs.start or 0), estimates.take(flat))


@dataclass(frozen=True, eq=False)
class Solution:
    """`cells` may be lazy, and is read once. `details` is JSON for the record, by kind of gap."""

    cells: Iterable[Cells]
    details: dict[str, Any] = field(default_factory=dict)
    model: SavedModel = field(default_factory=dict)  # What --save-model stores.


type Imputer = Callable[[Problem, FillOptions], Solution]

"""Outside samples that have the CpGs a cohort lacks."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.record import ReferenceRecord


@dataclass(frozen=True, eq=False)
class Panel:
    betas: Floats  # donors × the dataset's CpGs; NaN where the panel has none. The blood reference is one donor.
    sex: Ints  # Per donor, in the codes of core.sex; a pooled profile is UNKNOWN.
    name: str
    checksum: str
    age_loadings: pl.DataFrame | None = None  # clock, probe_id, loading: how CpGs move in people of another age.

    def at(self, cpgs: Ints) -> Self:
        return replace(self, betas=self.betas[:, cpgs])

    def concealing(self, cpgs: Mask) -> Self:
        """As if it lacked these CpGs."""
        return replace(self, betas=np.where(cpgs, np.float32(np.nan), self.betas))

    def panel_for(self, dataset: Dataset) -> Self:
        """A panel is a `Reference` for the dataset that it is lined up with."""
        assert dataset.shape[1] == self.betas.shape[1]
        return self

    def record(self) -> ReferenceRecord:
        return {"name": self.name, "sha256": self.checksum, "donors": len(self.betas)}


class Reference(Protocol):
    """Outside samples that a stage has loaded, not yet lined up with any dataset."""

    def panel_for(self, dataset: Dataset) -> Panel | None:
        """None where a bundled reference has none of the dataset's CpGs."""

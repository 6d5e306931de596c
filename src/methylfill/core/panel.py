"""Outside samples and tissue profiles that have the CpGs a cohort lacks."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.record import ReferenceRecord


@dataclass(frozen=True, eq=False)
class Panel:
    betas: Floats  # The donors, then the tissues' profiles, × the dataset's CpGs; NaN where a row has none.
    sex: Ints  # Per row, in the codes of core.sex; a pooled profile is UNKNOWN.
    name: str
    checksum: str
    age_loadings: pl.DataFrame | None = None  # clock, probe_id, loading: how CpGs move in people of another age.
    tissues: tuple[str, ...] = ()  # The names of the last rows.
    absent_tissues: tuple[str, ...] = ()  # Those of the atlas that were not at hand.
    context: NDArray[np.int8] | None = None  # The variables of core.context × the CpGs.

    @property
    def donors(self) -> Floats:
        return self.betas[: len(self.betas) - len(self.tissues)]

    @property
    def profiles(self) -> Floats:
        return self.betas[len(self.betas) - len(self.tissues) :]

    def at(self, cpgs: Ints) -> Self:
        return replace(self, betas=self.betas[:, cpgs], context=None if self.context is None else self.context[:, cpgs])

    def concealing(self, cpgs: Mask) -> Self:
        """As if it lacked these CpGs, given for all rows or for each."""
        return replace(self, betas=np.where(cpgs, np.float32(np.nan), self.betas))

    def joined_by(self, atlas: Self | None) -> Self:
        """These donors, with the atlas's profiles."""
        if atlas is None:
            return self
        betas, sex = np.concatenate([self.betas, atlas.betas]), np.concatenate([self.sex, atlas.sex])
        return replace(atlas, betas=betas, sex=sex, name=self.name, checksum=self.checksum)

    def panel_for(self, dataset: Dataset) -> Self:
        """A panel is a `Reference` for the dataset that it is lined up with."""
        assert dataset.shape[1] == self.betas.shape[1]
        return self

    def record(self) -> ReferenceRecord:
        return {
            "name": self.name,
            "sha256": self.checksum,
            "donors": len(self.donors),
            "tissues": list(self.tissues),
            "absent_tissues": list(self.absent_tissues),
            "genomic_context": self.context is not None,
        }


class Reference(Protocol):
    """Outside samples that a stage has loaded, not yet lined up with any dataset."""

    def panel_for(self, dataset: Dataset) -> Panel | None:
        """None where a bundled reference has none of the dataset's CpGs."""

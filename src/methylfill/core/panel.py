"""Outside samples that have the CpGs a cohort lacks."""

from dataclasses import dataclass

import polars as pl

from methylfill.core.grid import Floats, Ints
from methylfill.core.record import ReferenceRecord


@dataclass(frozen=True, eq=False)
class Panel:
    betas: Floats  # donors × the dataset's CpGs; NaN where the panel has none. The blood reference is one donor.
    sex: Ints  # Per donor, in the codes of qc.sex; a pooled profile is UNKNOWN.
    name: str
    checksum: str
    age_loadings: pl.DataFrame | None = None  # clock, probe_id, loading: how CpGs move in people of another age.

    def record(self) -> ReferenceRecord:
        return {"name": self.name, "sha256": self.checksum, "donors": len(self.betas)}

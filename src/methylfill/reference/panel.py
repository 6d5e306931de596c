"""Outside samples that have the CpGs a cohort lacks."""

from dataclasses import dataclass

from methylfill.grid import Floats, Ints


@dataclass(frozen=True, eq=False)
class Panel:
    betas: Floats  # donors × the dataset's CpGs; NaN where the panel has none. The blood reference is one donor.
    sex: Ints  # Per donor, in the codes of qc.sex; a pooled profile is UNKNOWN.
    name: str
    checksum: str

    def record(self) -> dict[str, str | int]:
        return {"name": self.name, "sha256": self.checksum, "donors": len(self.betas)}

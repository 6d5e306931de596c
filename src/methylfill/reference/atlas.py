"""The atlas: mean profiles of tissues, which stand in for the CpGs that no sample has."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core import grid
from methylfill.core.context import CONTEXT
from methylfill.core.dataset import Dataset
from methylfill.core.grid import Ints
from methylfill.core.name_matching import match_probes, on_probes
from methylfill.core.panel import Panel
from methylfill.core.platforms import PLATFORMS, Platform
from methylfill.core.resource import Resource
from methylfill.core.sex import UNKNOWN
from methylfill.data.bundled import Name, bundled, bundled_checksum

OMNIAGE = "https://raw.githubusercontent.com/Duzhaozhen/OmniAge/cf867fe04637fc484469ce84e33f65271a6645b3"
APSLEY = "https://raw.githubusercontent.com/abnerapsley1/CrossTissueEpiClock/0d28e1dc1671b118bb1744888676d951d426be40"


@dataclass(frozen=True)
class Tissue:
    """Its table has probe_id and beta. One without probe_id has the rows of the blood table, which saves matching."""

    name: str
    source: Name | Resource

    @property
    def checksum(self) -> str:
        return self.source.sha256 if isinstance(self.source, Resource) else bundled_checksum(self.source)


def tabulate_profile(vector: Any) -> pl.DataFrame:
    """From a named vector of R."""
    series = vector.to_series()
    table = pl.DataFrame({"probe_id": series.index.to_list(), "beta": series.to_numpy(np.float32)})
    aligned = bundled("blood").select("probe_id").join(table, "probe_id", "left", maintain_order="left")
    return aligned.select("beta") if aligned["beta"].count() == table.height else table


def _cortex(objects: Any) -> pl.DataFrame:
    return tabulate_profile(objects["CorticalClock_ref"])


def _oral(name: str, sha256: str) -> Resource:
    return Resource(f"{APSLEY}/GoldenStandards/GoldenStandard_{name}_Mean_v3.Rds", sha256, tabulate_profile)


CORTEX = Resource(
    f"{OMNIAGE}/OmniAgeR/inst/extdata/omniager_cortical_clock_coef.rds",
    "7aa611698eab6eedbcfca8a8fddeb8b5032cbf2d8473c51b2f384d99a3832658",
    _cortex,
)
ADULT_BUCCAL = _oral("Buccal_Adults", "947971dc21b73a129629c45d7a58cc12cc202ab2c222c0aaffe4f5f12b538bbb")
CHILD_BUCCAL = _oral("Buccal_Children", "f1023a8cc5fae7687a7cfe5f0c392503f84b26bad918f05b76e194d624ba2a36")
ADULT_SALIVA = _oral("Saliva_Adults", "68ba9b2cf324f826bab92bafcdb4b542553b77e5549b6920689af0c7df7b1d72")
CHILD_SALIVA = _oral("Saliva_Children", "e732130848fc1db2e126ea21c926ba0ee5eb1708e35a78a7f4a34a37778bb9b1")

BLOOD = Tissue("blood", "blood")
TISSUES = (
    BLOOD,
    Tissue("adult liver", "adult_liver"),
    Tissue("fetal liver", "fetal_liver"),
    Tissue("cortex", CORTEX),
    Tissue("adult buccal", ADULT_BUCCAL),
    Tissue("child buccal", CHILD_BUCCAL),
    Tissue("adult saliva", ADULT_SALIVA),
    Tissue("child saliva", CHILD_SALIVA),
)
CONTEXT_PLATFORMS = (PLATFORMS["epicv1"], PLATFORMS["epicv2"])
FEWEST_FOR_CONTEXT = 5000
DOWNLOADS = tuple(tissue.source for tissue in TISSUES if isinstance(tissue.source, Resource))


@dataclass(frozen=True, eq=False)
class Atlas:
    """Nothing is read or downloaded until a dataset with human probes asks for a panel."""

    name: str
    tissues: Sequence[Tissue]
    download: Callable[[Resource], pl.DataFrame | None]  # None if the file is not at hand.
    context_of: Callable[[Platform], pl.DataFrame | None]

    @cached_property
    def _probes(self) -> pl.Series:
        return bundled("blood")["probe_id"]

    @cached_property
    def _tables(self) -> dict[Tissue, pl.DataFrame]:
        tables = {
            tissue: self.download(tissue.source) if isinstance(tissue.source, Resource) else bundled(tissue.source)
            for tissue in self.tissues
            if tissue != BLOOD
        }
        return {BLOOD: bundled("blood", ["beta"])} | {key: table for key, table in tables.items() if table is not None}

    def panel_for(self, dataset: Dataset) -> Panel | None:
        on_450k = match_probes(dataset.cpgs, self._probes)
        if not len(on_450k[0]):
            return None
        # A whole genome has room for only the first few.
        tissues = list(self._tables)[: max(1, grid.MEMORY_CELLS // dataset.shape[1])]
        betas = np.full((len(tissues), dataset.shape[1]), np.nan, np.float32)
        for row, tissue in zip(betas, tissues, strict=True):
            table = self._tables[tissue]
            ours, theirs = match_probes(dataset.cpgs, table["probe_id"]) if "probe_id" in table else on_450k
            row[ours] = table["beta"].to_numpy()[theirs]
        checksums = [tissue.checksum for tissue in tissues]
        checksum = checksums[0] if len(tissues) == 1 else hashlib.sha256("".join(checksums).encode()).hexdigest()
        return Panel(
            betas,
            np.full(len(tissues), UNKNOWN, np.int8),
            self.name,
            checksum,
            bundled("age_loadings"),
            tuple(tissue.name for tissue in tissues),
            tuple(tissue.name for tissue in self.tissues if tissue not in self._tables),
            self._context(dataset, on_450k[0]),
        )

    def _context(self, dataset: Dataset, in_profiles: Ints) -> NDArray[np.int8] | None:
        """From each platform in turn, while many probes have neither a profile nor a context."""
        lacking, context = on_probes(dataset.cpgs).copy(), None
        lacking[in_profiles] = False
        for platform in CONTEXT_PLATFORMS:
            if np.count_nonzero(lacking) >= FEWEST_FOR_CONTEXT and (table := self.context_of(platform)) is not None:
                context = np.full((len(CONTEXT), len(lacking)), -1, np.int8) if context is None else context
                ours, theirs = match_probes(dataset.cpgs, table["probe_id"])
                context[:, ours], lacking[ours] = table.select(*CONTEXT).to_numpy()[theirs].T, False
        return context

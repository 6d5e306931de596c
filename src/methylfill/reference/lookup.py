"""Line a user's panel up with a dataset's CpGs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from methylfill.core import grid
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Ints, sample_blocks
from methylfill.core.name_matching import match, match_probes, on_probes, probe_names
from methylfill.core.panel import Panel
from methylfill.core.sex import sample_sex
from methylfill.core.sites import Sites
from methylfill.data.bundled import bundled
from methylfill.reference.build import PANEL_VERSION, build_panel
from methylfill.reference.options import DONORS


@dataclass(frozen=True, eq=False)
class Donors:
    """A user's panel."""

    panel: Dataset
    path: Path  # For messages and the record.
    checksum: str

    @classmethod
    def of(cls, cohort: Dataset, path: Path, checksum: str) -> Self:
        """From a stored panel, or from any matrix."""
        if "panel" not in cohort.record:
            return cls(build_panel(cohort, DONORS), path, checksum)
        if cohort.record["panel"]["version"] > PANEL_VERSION:
            raise MethylfillError(f"{path}: this panel is in a newer format. Upgrade methylfill, or build it again.")
        return cls(cohort, path, checksum)

    def panel_for(self, dataset: Dataset) -> Panel:
        panel = self.panel
        ours, theirs = _align(self.path, dataset, panel)
        # A whole genome has room for only a few donors, and a panel lists its most typical ones first.
        donors = min(panel.shape[0], max(1, grid.MEMORY_CELLS // dataset.shape[1]))
        betas = np.full((donors, dataset.shape[1]), np.nan, np.float32)
        for block in sample_blocks((donors, panel.shape[1])):
            for row, values in zip(betas[block], panel.measured(block), strict=True):
                row[ours] = values[theirs]
        # The dataset's positions can tell a donor's sex where the panel had none.
        sex = sample_sex(Dataset(betas, panel.samples[:donors], dataset.cpgs), Sites.of(dataset.cpgs))
        return Panel(betas, sex, self.path.name, self.checksum, bundled("age_loadings"))


def _align(path: Path, dataset: Dataset, panel: Dataset) -> tuple[Ints, Ints]:
    """Probes match by name. Sites match by name too unless the builds differ, and match probes by position."""
    builds = dataset.record.get("genome"), panel.record.get("genome")
    named = np.flatnonzero(on_probes(panel.cpgs))
    ours, theirs = match_probes(dataset.cpgs, probe_names(panel.cpgs).gather(named))
    pairs: list[tuple[Ints, Ints]] = [(ours, named[theirs])]
    clash = all(builds) and builds[0] != builds[1]
    if not clash and (len(named) < panel.shape[1] or not on_probes(dataset.cpgs).all()):
        pairs.insert(0, match(*(_site_names(side.cpgs, by_position=all(builds)) for side in (dataset, panel))))
    ours, theirs = (np.concatenate(side) for side in zip(*pairs, strict=True))
    if not len(ours):
        cause = f"it is on {builds[1]} and the data are on {builds[0]}" if clash else "it has none of the data's CpGs"
        raise MethylfillError(
            f"{path}: cannot be the reference: {cause}. Use one with the same probes, or with sites on the same "
            "--genome."
        )
    return ours, theirs


def _site_names(cpgs: pl.DataFrame, *, by_position: bool) -> pl.Series:
    if not by_position or "pos" not in cpgs.columns:
        return cpgs["probe_id"]
    return cpgs.select(pl.coalesce(pl.format("{}:{}", "chrom", "pos"), "probe_id")).to_series()

"""The platforms of a dataset, and which of them the others are compared with."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import Gaps
from methylfill.core.grid import Ints, Mask
from methylfill.core.name_matching import match, probe_names
from methylfill.core.offsets import Offsets
from methylfill.core.phrases import listing
from methylfill.core.platforms import SEQUENCING, platform_named
from methylfill.core.record import PlatformRecord
from methylfill.core.values import subsample

# Most clocks were trained on the first of these.
PREFERRED = ("450k", "epicv1", None, "27k", "epicv2", "msa")
SEQUENCED = re.compile(r"seq|wgbs|rrbs|nanopore|pacbio|\bont\b", re.IGNORECASE)
TELLING_PROBES, FEWEST_TELLING = 500, 10


@dataclass(frozen=True, eq=False)
class Platforms:
    dataset: Dataset
    names: list[str]
    of_sample: Ints
    present: Mask  # platforms × CpGs
    inputs: list[PlatformRecord | None]  # Per platform, the file that its first sample came from.

    @classmethod
    def of(cls, dataset: Dataset, gaps: Gaps) -> Self:
        files = {name: entry for entry in dataset.record.get("platforms", []) for name in entry["samples"]}
        first = np.unique(gaps.groups, return_index=True)[1]
        inputs = [files.get(name) for name in dataset.samples["sample_id"].gather(first)]
        return cls(dataset, gaps.group_names, gaps.groups, gaps.present, inputs)

    def samples(self, platform: int) -> Ints:
        return np.flatnonzero(self.of_sample == platform)

    def shared(self, first: int, second: int) -> Mask:
        return np.asarray(self.present[first] & self.present[second])

    def kind(self, platform: int) -> str | None:
        """The array's name or "sequencing", if its label or its file tells."""
        entry, name = self.inputs[platform], self.names[platform]
        if known := platform_named(name):
            return known.name
        return SEQUENCING if SEQUENCED.search(name) else entry and entry["platform"]

    def suffixed(self, platform: int) -> bool:
        entry = self.inputs[platform]
        return bool(entry and entry["suffixed"])

    def by_preference(self, baseline: str | None) -> list[int]:
        if baseline is not None and baseline not in self.names:
            raise MethylfillError(
                f"--baseline-platform {baseline} is no platform of the data. Choose from: {', '.join(self.names)}."
            )

        def rank(platform: int) -> tuple[bool, int, bool]:
            kind = self.kind(platform)
            place = PREFERRED.index(kind) if kind in PREFERRED else len(PREFERRED)
            return self.names[platform] != baseline, place, self.suffixed(platform)

        return sorted(range(len(self.names)), key=rank)

    def telling_probes(self, having: int, lacking: int) -> pl.Series:
        """Some of the CpGs that one platform has and the other lacks."""
        columns = subsample(self.present[having] & ~self.present[lacking], TELLING_PROBES)
        return probe_names(self.dataset.cpgs[columns])

    def share_of(self, platform: int, probes: pl.Series) -> float:
        columns, _ = match(probe_names(self.dataset.cpgs), probes)
        return int(self.present[platform, columns].sum()) / max(len(probes), 1)


def _fits(platforms: Platforms, platform: int, offsets: Offsets) -> bool:
    """Whether these samples ran on the offsets' platform: by its name, or else by the probes that set it apart."""
    name, kind = platforms.names[platform], platforms.kind(platform)
    if not re.fullmatch(r"(group|array)\d+", name) and name in (offsets.platform, offsets.baseline):
        return name == offsets.platform
    if kind and offsets.kind:
        return kind == offsets.kind
    signs = []
    if len(offsets.lacking) >= FEWEST_TELLING:
        signs.append(platforms.share_of(platform, offsets.lacking) < 0.1)
    if len(offsets.extra) >= FEWEST_TELLING and offsets.kind != SEQUENCING:
        signs.append(platforms.share_of(platform, offsets.extra) > 0.5)
    if not signs and offsets.suffixed:
        signs.append(platforms.suffixed(platform))
    return bool(signs) and all(signs) and platforms.share_of(platform, offsets.probes) > 0.5


def assign_saved(platforms: Platforms, saved: tuple[Offsets, ...], label: str) -> tuple[Offsets, ...]:
    """Saved offsets, under the names that their platforms have in this dataset."""
    assigned = []
    for platform, name in enumerate(platforms.names):
        fitting = [offsets for offsets in saved if _fits(platforms, platform, offsets)]
        if len(fitting) > 1:
            raise MethylfillError(
                f"{label}: the samples of {name} may be from {listing(each.platform for each in fitting)}. Say which "
                "in the column platform of --samples."
            )
        assigned += [replace(offsets, platform=name) for offsets in fitting]
    if not assigned:
        raise MethylfillError(
            f"{label}: these offsets are for {listing(each.platform for each in saved)}, and no sample is known to be "
            "from there. If some are, give them that name in the column platform of --samples."
        )
    return tuple(assigned)

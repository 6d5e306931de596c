"""Which of the clocks' CpGs a dataset has, and where. Only names are looked at."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Ints, Mask
from methylfill.core.name_matching import match, match_probes, on_probes
from methylfill.data.bundled import bundled
from methylfill.scoring.coefficients import read_coefficients
from methylfill.scoring.model import Doubles, Model, bundled_models
from methylfill.scoring.options import ClockOptions

WHOLE_ARRAY = 300_000  # The fewest measured CpGs whose mean and SD can stand for an array's.


@dataclass(frozen=True, eq=False)
class ClockProbes:
    """It covers every bundled clock, chosen or not, so that no score depends on which others were asked for."""

    models: dict[str, Model]
    chosen: list[str]
    min_measured: float
    probes: pl.Series  # Every model's CpGs, once each.
    members: dict[str, Ints]  # Each model's CpGs, as indices into `probes`.
    columns: Ints  # Per probe, its column in the dataset, or -1.
    background: Ints  # The columns of DunedinPACE's background probes, or -1, in the order of `background_means`.
    background_means: Doubles  # Ascending.
    on_array: Mask  # Per column, whether it is an array probe or sits on one.

    @classmethod
    def of(cls, dataset: Dataset, options: ClockOptions) -> Self:
        models, chosen = bundled_models(), options.names()
        if options.coefficients:
            own = read_coefficients(options.coefficients)
            models[own.clock.name] = own
            chosen.append(own.clock.name)
        listed = pl.concat([model.probes for model in models.values()])
        probes = listed.unique(maintain_order=True)
        ends = np.cumsum([len(model.probes) for model in models.values()])
        background = bundled("dunedinpace_means").sort("beta", "probe_id")
        columns = _columns(dataset, pl.concat([probes, background["probe_id"]]))
        return cls(
            models=models,
            chosen=chosen,
            min_measured=options.min_measured,
            probes=probes,
            members=dict(zip(models, np.split(match(listed, probes)[1], ends[:-1]), strict=True)),
            columns=columns[: len(probes)],
            background=columns[len(probes) :],
            background_means=background["beta"].to_numpy(),
            on_array=on_probes(dataset.cpgs),
        )

    def enough(self, measured: Mask) -> Mask:
        """Along the last axis. A score that rests on no measurement would be the reference's, whatever the limit."""
        return np.asarray((measured.mean(axis=-1) >= self.min_measured) & measured.any(axis=-1))

    def possible(self, name: str) -> bool:
        """Whether a sample with no gaps in the dataset would get this clock's score."""
        scaling = self.models[name].clock.scaling
        if scaling == "z-score" and np.count_nonzero(self.on_array) < WHOLE_ARRAY:
            return False
        if scaling == "quantile" and not self.enough(self.background >= 0):
            return False
        return bool(self.enough(self.columns[self.members[name]] >= 0))

    def wants(self, scaling: str) -> bool:
        return any(self.models[name].clock.scaling == scaling and self.possible(name) for name in self.chosen)

    def probes_of(self, names: list[str]) -> Mask:
        used = np.zeros(len(self.probes), np.bool_)
        for name in names:
            used[self.members[name]] = True
        return used

    def absent(self) -> Ints:
        """The probes that the dataset lacks, of the clocks that are possible."""
        return np.flatnonzero(self.probes_of(list(filter(self.possible, self.models))) & (self.columns < 0))


def _columns(dataset: Dataset, probes: pl.Series) -> Ints:
    distinct = probes.unique(maintain_order=True)
    columns = np.full(len(distinct), -1, np.intp)
    ours, theirs = match_probes(dataset.cpgs, distinct)
    columns[theirs] = ours
    if distinct.str.starts_with("chr").any():  # A user's clock may name sites by position.
        ours, theirs = match(dataset.cpgs["probe_id"], distinct)
        columns[theirs] = ours
    return columns[match(probes, distinct)[1]]

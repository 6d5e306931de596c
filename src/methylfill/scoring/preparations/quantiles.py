"""DunedinPACE's step: each sample is quantile-normalised to the published means of 20,000 probes."""

from functools import cached_property, partial

import numpy as np
import polars as pl

from methylfill.core.grid import Floats
from methylfill.core.numerics import Doubles
from methylfill.data.bundled import bundled
from methylfill.scoring.clock import Background, Rescaling

MOST_REPLACED = 0.01


class Quantiles:
    name = "quantile normalisation"
    optional = False

    @cached_property
    def _published(self) -> pl.DataFrame:
        return bundled("dunedinpace_means").sort("beta", "probe_id")

    @property
    def probes(self) -> pl.Series:
        return self._published["probe_id"]

    def shortfall(self, measured: int, min_measured: float) -> str | None:
        enough = measured and measured / len(self.probes) >= min_measured
        return None if enough else f"too few of its {len(self.probes):,} background probes measured"

    def fit(self, background: Background) -> Rescaling:
        """A gap takes the cohort's mean if most samples have the probe, as in the authors' code.

        They put the published mean in place of every other probe. That is followed while those are few, so that scores
        equal theirs. For the 13% that EPICv2 lacks it lowers a score by 0.03, so then they stay empty.
        """
        assert background.usual is not None
        means, rare = self._published["beta"].to_numpy(), np.isnan(background.usual)
        values = np.where(np.isnan(background.values), background.usual, background.values)
        if rare.mean() <= MOST_REPLACED:
            values[rare] = means[rare]
        known = ~np.isnan(values)
        return partial(_at_rank, ranked=np.sort(values[known]), target=means[known])


def _at_rank(betas: Floats, ranked: Floats, target: Doubles) -> Doubles:
    """The target's value at each beta's rank in the background. Ties take their mean rank.

    Both hold only the probes that have a value, so those that a platform lacks need no filling.
    """
    twice_rank = np.searchsorted(ranked, betas) + np.searchsorted(ranked, betas, "right") - 1
    values = target.take([twice_rank // 2, (twice_rank + 1) // 2], mode="clip").mean(axis=0)
    return np.where(np.isnan(betas), np.nan, values)

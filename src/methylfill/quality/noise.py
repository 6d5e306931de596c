"""Arrays whose values are not those of their probes: noise, or a real sample with its rows shuffled.

Most CpGs that are methylated in blood are so in every tissue and tumour. CpGs that were picked for varying are the
exception, so the comparison uses only those of clocks that the matrix has nearly whole, which nobody picked from it.
"""

import numpy as np
import polars as pl

from methylfill.core.grid import Mask
from methylfill.core.name_matching import match
from methylfill.core.values import BINS, Distributions, Landmarks
from methylfill.data.bundled import bundled

FEWEST_CPGS = 2000  # A smaller matrix is an extract or a targeted assay.
WHOLE_CLOCK = 0.7
FEWEST_LANDMARKS = 300
LEAST_CORRELATION = 0.3  # Five standard errors above noise, at the fewest landmarks.
FEWEST_TO_BE_EVEN = 20_000
EVEN = 0.02  # The Kolmogorov distance from a uniform distribution.


def blood_landmarks(cpgs: pl.DataFrame) -> Landmarks | None:
    if cpgs.height < FEWEST_CPGS:
        return None
    clocks = bundled("age_loadings", ["clock", "probe_id"])
    probes = clocks["probe_id"].unique().sort()
    columns, found = match(cpgs["probe_id"], probes)
    present = pl.DataFrame({"probe_id": probes.gather(found), "column": columns})
    clocks = clocks.join(present, "probe_id", "left")
    whole = clocks.filter(pl.col("column").is_not_null().mean().over("clock") >= WHOLE_CLOCK)
    whole = whole.drop_nulls().unique("column")
    if whole.height < FEWEST_LANDMARKS:
        return None
    levels = bundled("blood").join(whole, "probe_id").sort("column")
    return Landmarks(levels["column"].to_numpy(), levels["beta"].to_numpy())


def is_noise(values: Distributions) -> Mask:
    """An even spread from 0 to 1 needs no reference, so it shows in any species."""
    unlike_blood = (values.landmarks_measured >= FEWEST_LANDMARKS) & (values.correlation < LEAST_CORRELATION)
    counted = values.histograms.sum(axis=1)
    cumulative = values.histograms.cumsum(axis=1) / np.maximum(counted, 1)[:, None]
    even = np.abs(cumulative - np.arange(1, BINS + 1) / BINS).max(axis=1) < EVEN
    return np.asarray(unlike_blood | (even & (counted >= FEWEST_TO_BE_EVEN)))

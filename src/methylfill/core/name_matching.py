"""Match a dataset's CpGs to a list of distinct names."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import Ints
from methylfill.core.probes import rows_of


def probe_names(cpgs: pl.DataFrame) -> pl.Series:
    """Each CpG's name, where a sequenced site goes by the array probe that it sits on."""
    if "probe" not in cpgs.columns:
        return cpgs["probe_id"]
    return cpgs.select(pl.coalesce(pl.col("probe").cast(pl.String), "probe_id").alias("probe_id")).to_series()


def on_probes(cpgs: pl.DataFrame) -> NDArray[np.bool_]:
    """False for the sequenced sites that sit on no known probe."""
    named = ~cpgs["probe_id"].str.starts_with("chr")
    return (named | cpgs["probe"].is_not_null() if "probe" in cpgs.columns else named).to_numpy()


def match_probes(cpgs: pl.DataFrame, probes: pl.Series) -> tuple[Ints, Ints]:
    """Like `match`, for array probes: the millions of sites that sit on none are never looked up."""
    named = on_probes(cpgs)
    ours, theirs = match(probe_names(cpgs.select(pl.col("^probe(_id)?$")).filter(named)), probes)
    return np.flatnonzero(named)[ours], theirs


def match(names: pl.Series, among: pl.Series) -> tuple[Ints, Ints]:
    """The indices of the `names` that are in `among`, ascending, and their indices there."""
    rows = rows_of(names, among).cast(pl.Int64)
    return np.flatnonzero(rows.is_not_null().to_numpy()), rows.drop_nulls().to_numpy()

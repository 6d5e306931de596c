"""Match a dataset's CpGs to a list of names."""

import numpy as np
import polars as pl

from methylfill.grid import Ints


def probe_names(cpgs: pl.DataFrame) -> pl.Series:
    """Each CpG's name, where a sequenced site goes by the array probe that it sits on."""
    if "probe" not in cpgs.columns:
        return cpgs["probe_id"]
    return cpgs.select(pl.coalesce(pl.col("probe").cast(pl.String), "probe_id").alias("probe_id")).to_series()


def match(names: pl.Series, among: pl.Series) -> tuple[Ints, Ints]:
    """The indices of the `names` that are in `among`, and their indices there."""
    left = names.rename("name").to_frame().lazy().with_row_index("left")
    right = among.rename("name").to_frame().lazy().with_row_index("right")
    pairs = left.join(right, "name", maintain_order="left").select("left", "right").collect()
    return pairs["left"].to_numpy().astype(np.intp), pairs["right"].to_numpy().astype(np.intp)


def match_probes(cpgs: pl.DataFrame, probes: pl.Series) -> tuple[Ints, Ints]:
    """Like `match`, for array probes: the millions of sequenced sites that sit on none are never looked up."""
    named = ~cpgs["probe_id"].str.starts_with("chr")
    if "probe" in cpgs.columns:
        named |= cpgs["probe"].is_not_null()
    left, right = match(probe_names(cpgs.select(pl.col("^probe(_id)?$")).filter(named)), probes)
    return np.flatnonzero(named.to_numpy())[left], right

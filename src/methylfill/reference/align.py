"""Match a dataset's CpGs to a list of distinct names."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.grid import Ints

INDEX_BITS = 32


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
    """The indices of the `names` that are in `among`, and their indices there, in no set order."""
    (our_numbers, ours, our_rest), (their_numbers, theirs, their_rest) = _split(names), _split(among)
    place = np.searchsorted(their_numbers, our_numbers)
    found = np.append(their_numbers, -1)[place] == our_numbers
    rest = our_rest.join(their_rest, "name", maintain_order="left").cast({"index": pl.Int64, "index_right": pl.Int64})
    return np.append(ours[found], rest["index"].to_numpy()), np.append(
        theirs[place[found]], rest["index_right"].to_numpy()
    )


def _split(names: pl.Series) -> tuple[Ints, Ints, pl.DataFrame]:
    """The sorted numbers of the cg ids with their indices, and the other names. Numbers match 3 times faster."""
    name = pl.col("name")
    is_cg = name.str.starts_with("cg") & (name.str.len_bytes() == len("cg00000029"))
    table = names.rename("name").to_frame().with_row_index()
    table = table.with_columns(number=pl.when(is_cg).then(name.str.slice(2).cast(pl.UInt32, strict=False)))
    numbered = table.drop("name").drop_nulls()
    ordered = numbered["number"].to_numpy().astype(np.int64) << INDEX_BITS | numbered["index"].cast(pl.Int64).to_numpy()
    ordered.sort()
    return ordered >> INDEX_BITS, ordered & (2**INDEX_BITS - 1), table.filter(pl.col("number").is_null())

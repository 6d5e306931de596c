"""Which array probe a sequenced site sits on."""

import numpy as np
import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.core.positions import all_chromosomes, keys_of
from methylfill.core.probes import PROBE

NEAR = 25  # Bases. A read that covers a site this near nearly always covers the probe's CpG too.
FEWEST_NEAR = 100
FEWEST_ONE_SHORT = 3
LEAST_EXACT = 0.2


def match_sites(sites: pl.DataFrame, probes: pl.DataFrame, what: str) -> pl.DataFrame:
    """The `row` of each site that sits on a probe, and its `probe`. Both tables have `chrom` and `pos`.

    Each site and each probe is used once, earlier probes first. Files without a strand leave a lone minus-strand call
    at the G, so a `cg` probe takes the site after its C if there is none at the C.
    """
    probes = probes.filter(pl.col("pos").is_not_null() & pl.col("probe_id").str.contains(PROBE))
    chromosomes = all_chromosomes([sites, probes])
    keys, wanted = keys_of(sites, chromosomes), keys_of(probes, chromosomes)
    order = None if (keys[1:] >= keys[:-1]).all() else np.argsort(keys, kind="stable")
    keys = keys if order is None else keys[order]
    after = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    offset = keys[after] - wanted
    hit = (offset == 0) | ((offset == 1) & probes["probe_id"].str.starts_with("cg").to_numpy())

    behind = wanted - keys[np.maximum(np.searchsorted(keys, wanted) - 1, 0)]
    near = np.minimum(np.abs(offset), np.abs(behind)) <= NEAR
    # No CpG starts one base before another, so a site there is the probe's own, counted from 0.
    one_short = np.count_nonzero((behind == 1) & (offset != 0))
    if one_short >= max(FEWEST_ONE_SHORT, 2 * int(hit.sum()), LEAST_EXACT * int(near.sum())):
        raise MethylfillError(
            f"{what}: {one_short:,} sites lie one base before a probe's CpG, and {hit.sum():,} on one. So the sites "
            "count from 0, as after Bismark's --zero_based. Give --coordinates zero-based."
        )
    if near.sum() >= FEWEST_NEAR and hit.sum() < LEAST_EXACT * near.sum():
        raise MethylfillError(
            f"{what}: of {near.sum():,} probes with a sequenced site within {NEAR} bases, only {hit.sum():,} have one "
            "at their own CpG. So the sites and the probes are on different genome builds, or the sites do not count "
            "from 1. Give the build that the reads were aligned to as --genome, and annotation on that build."
        )
    rows = after if order is None else order[after]
    matches = pl.DataFrame({"row": rows, "probe": probes["probe_id"], "offset": offset}).filter(hit)
    return matches.sort("offset", maintain_order=True).unique("row", keep="first").select("row", "probe").sort("row")

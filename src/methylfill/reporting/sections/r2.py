"""How many CpGs have filled values that follow the differences between samples."""

from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from methylfill.quality.tables import cpg_qc
from methylfill.reporting.subject import Subject

EDGES = (0, 0.2, 0.4, 0.6, 0.8, 1)


def describe(subject: Subject) -> dict[str, Any] | None:
    if "r2" not in subject.dataset.cpgs.columns:
        return None
    cpgs = cpg_qc(subject.quality).filter(pl.col("missing_samples") > 0).drop_nulls("r2")
    kinds = {}
    for (kind,), rated in cpgs.sort("kind", descending=True).partition_by("kind", as_dict=True).items():
        counts = np.histogram(rated["r2"].to_numpy(), EDGES)[0].tolist()
        kinds[kind] = {"cpgs": rated.height, "median": rated["r2"].median(), "counts": counts}
    return {"kinds": kinds, "bands": list(pairwise(EDGES))} if kinds else None

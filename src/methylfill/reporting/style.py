"""The colours and markers that all sections share."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from methylfill.core.grid import Ints
from methylfill.reporting.plot import MARKERS, Plot

INK, MUTED, RULE = "#1c2430", "#5b6675", "#c3cad3"
# Okabe and Ito's colours for the kinds of cell, and Tol's for platforms, which also differ by marker.
KIND_COLOURS = {
    "measured": "#dde3ea",
    "sporadic": "#d55e00",
    "block": "#0072b2",
    "unshared": "#009e73",
    "empty": INK,
}
KIND_DASHES = {"sporadic": "solid", "block": "dashed", "unshared": "dotted"}
PLATFORM_COLOURS = ("#332288", "#c99a1e", "#cc6677", "#44aa99", "#882255", "#6699cc", "#117733")
CROWDED = 200  # Points in one plot.


def platform_style(group: int) -> tuple[str, str]:
    """Colour and marker."""
    return PLATFORM_COLOURS[group % len(PLATFORM_COLOURS)], list(MARKERS)[group % len(MARKERS)]


def along_genome(cpgs: pl.DataFrame) -> pl.DataFrame:
    """Sorted by `chrom` and `pos`: numbered chromosomes first, and CpGs with no position last, as they came."""
    name = pl.col("chrom").cast(pl.String).str.strip_prefix("chr")
    return cpgs.sort(name.cast(pl.Int32, strict=False), name, "pos", nulls_last=True, maintain_order=True)


def mark_samples(plot: Plot, x: ArrayLike, y: ArrayLike, groups: Ints, largest: float = 4) -> None:
    """A point for each sample, in its platform's style."""
    radius = float(np.clip(40 / np.sqrt(len(groups)), 1.3, largest))
    for group in np.unique(groups).tolist():
        among, opacity = groups == group, 0.6 if len(groups) > CROWDED else 0.85
        plot.points(np.compress(among, x), np.compress(among, y), *platform_style(group), radius, opacity)

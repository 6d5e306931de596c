"""The densities of measured and filled values."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import Ints
from methylfill.core.values import BIN_CENTRES, density, subsample
from methylfill.reporting.plot import Axis, Plot
from methylfill.reporting.style import INK, KIND_COLOURS, KIND_DASHES, platform_style
from methylfill.reporting.subject import Subject

MOST_CURVES, MOST_FLAGGED_CURVES = 120, 20


def describe(subject: Subject) -> dict[str, Any]:
    quality, filled = subject.quality, subject.comparison.histograms
    histograms = quality.values.histograms
    flagged = quality.samples.select(pl.col("failed") | pl.col("flat")).to_series().to_numpy()
    has_values = histograms.any(axis=1)
    shown = np.r_[subsample(has_values & ~flagged, MOST_CURVES), subsample(has_values & flagged, MOST_FLAGGED_CURVES)]
    curves = _smooth(histograms[shown])
    plot = _axes(curves.max(initial=1))
    opacity = round(float(np.clip(3 / np.sqrt(len(curves) or 1), 0.2, 1)), 2)
    for sample, curve in zip(shown, curves, strict=True):
        if flagged[sample]:
            plot.lines(BIN_CENTRES, curve, INK, 1.6, "dashed")
        else:
            plot.lines(BIN_CENTRES, curve, platform_style(quality.gaps.groups[sample])[0], opacity=opacity)
    return {
        "curves": len(shown),
        "flagged": bool(flagged[shown].any()),
        "by_sample": plot,
        "by_source": _by_source(histograms.sum(axis=0), filled) if filled else None,
        "filled": {kind: int(counts.sum()) for kind, counts in filled.items()},
        "dashes": KIND_DASHES,
    }


def _by_source(measured: Ints, filled: dict[str, Ints]) -> Plot:
    shade, curves = _smooth(measured), {kind: _smooth(counts) for kind, counts in filled.items()}
    plot = _axes(np.max([shade, *curves.values()], initial=1))
    plot.area(np.pad(BIN_CENTRES, 1, "edge"), np.pad(shade, 1), KIND_COLOURS["measured"])
    for kind, curve in curves.items():
        plot.lines(BIN_CENTRES, curve, KIND_COLOURS[kind], 2.4, KIND_DASHES[kind])
    return plot


def _axes(highest: float) -> Plot:
    return Plot(Axis.between("Beta", 0, 1), Axis.between("Density", 0, 1.05 * highest))


def _smooth(histograms: Ints) -> NDArray[np.float64]:
    """Densities through a Gaussian kernel that widens as values get fewer, so that noise does not pass for peaks."""
    values = histograms.sum(axis=-1).mean() if histograms.size else 0
    width = 0.1 * max(values, 1) ** -0.2
    kernel = np.exp(-0.5 * np.square(np.subtract.outer(BIN_CENTRES, BIN_CENTRES) / width))
    return np.asarray(density(histograms) @ (kernel / kernel.sum(axis=1, keepdims=True)))

"""Figures, as data URIs. Titles and legends are in the page, so no text from a user ever reaches Matplotlib."""

import base64
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from methylfill.core.grid import Ints, Mask
from methylfill.core.values import BIN_CENTRES

Numbers = NDArray[np.floating[Any]]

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
PLATFORM_MARKERS = {"o": "●", "^": "▲", "s": "■", "D": "◆", "v": "▼"}
MOST_VECTOR_POINTS = 200

STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "methylfill",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
}


def platform_style(group: int) -> tuple[str, str]:
    """Colour and marker."""
    return PLATFORM_COLOURS[group % len(PLATFORM_COLOURS)], list(PLATFORM_MARKERS)[group % len(PLATFORM_MARKERS)]


def cell_map(codes: NDArray[np.uint8], colours: list[str]) -> str:
    """A pixel per cell."""
    buffer = io.BytesIO()
    pixels = (to_rgba_array(colours) * 255).round().astype(np.uint8)[codes]
    imsave(buffer, pixels, format="png", origin="upper", metadata={"Software": "methylfill"})
    return _uri("image/png", buffer)


def sample_densities(curves: Numbers, groups: Ints, flagged: Mask) -> str:
    with _axes("Beta", "Density") as axes:
        lines = np.stack(np.broadcast_arrays(BIN_CENTRES, curves), axis=-1).round(3)
        colours = [platform_style(group)[0] for group in groups[~flagged]]
        alpha = float(np.clip(3 / np.sqrt(len(curves) or 1), 0.2, 1))
        axes.add_collection(LineCollection(list(lines[~flagged]), colors=colours, linewidths=1, alpha=alpha))
        axes.add_collection(LineCollection(list(lines[flagged]), colors=INK, linewidths=1.2, linestyles="dashed"))
        axes.set(xlim=(0, 1), ylim=(0, 1.05 * curves.max(initial=1)))
        return _svg(axes)


def source_densities(measured: Numbers, filled: Mapping[str, Numbers]) -> str:
    with _axes("Beta", "Density") as axes:
        axes.fill_between(BIN_CENTRES, measured, color=KIND_COLOURS["measured"], linewidth=0)
        for kind, curve in filled.items():
            axes.plot(BIN_CENTRES, curve, color=KIND_COLOURS[kind], linestyle=KIND_DASHES[kind], linewidth=1.8)
        axes.set(xlim=(0, 1), ylim=(0, None))
        return _svg(axes)


def components(scores: Numbers, explained: Numbers, groups: Ints) -> str:
    with _axes(f"PC1 ({explained[0]:.0%} of variance)", f"PC2 ({explained[1]:.0%} of variance)") as axes:
        _points(axes, scores[:, 0], scores[:, 1], groups)
        return _svg(axes)


def clock(ages: Numbers | None, scores: Numbers, bounds: Numbers, groups: Ints, in_years: bool) -> str:
    """Scores with their intervals (2 × samples), against age or else in rising order."""
    with _axes("Samples, by score" if ages is None else "Age in years", "", size=(2.5, 2.1)) as axes:
        x = np.argsort(np.argsort(scores, kind="stable")) + 1.0 if ages is None else ages
        if ages is not None and in_years:
            axes.plot(*[(ages.min(), ages.max())] * 2, color=MUTED, linewidth=0.8, linestyle="dashed", zorder=3)
        wide, many = bounds[1] > bounds[0], len(x) > MOST_VECTOR_POINTS
        # One path, broken by NaN, is far smaller and quicker than a line for each sample.
        ends = np.c_[bounds.T[wide], np.full(wide.sum(), np.nan)].ravel()
        axes.plot(np.repeat(x[wide], 3), ends, color=RULE if many else MUTED, linewidth=0.8, rasterized=many)
        _points(axes, x, scores, groups, largest=4)
        if ages is None:
            axes.set_xticks([])
        return _svg(axes)


def _points(axes: Axes, x: Numbers, y: Numbers, groups: Ints, largest: float = 6) -> None:
    many = len(x) > MOST_VECTOR_POINTS
    size = float(np.clip(60 / np.sqrt(len(x)), 2, largest))
    for group in np.unique(groups):
        (colour, marker), among = platform_style(int(group)), groups == group
        look: dict[str, Any] = {"color": colour, "markersize": size, "markeredgewidth": 0, "rasterized": many}
        axes.plot(x[among], y[among], marker, alpha=0.6 if many else 0.85, **look)


@contextmanager
def _axes(xlabel: str, ylabel: str, size: tuple[float, float] = (4.6, 3.0)) -> Iterator[Axes]:
    """Margins are fixed, since a layout engine draws every figure twice. A user's matplotlibrc is set aside."""
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE)
        left, bottom = (0.62 if ylabel else 0.45) / size[0], 0.45 / size[1]
        axes = Figure(size).add_axes((left, bottom, 0.97 - left, 0.97 - bottom))
        axes.set(xlabel=xlabel, ylabel=ylabel)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        yield axes


def _svg(axes: Axes) -> str:
    buffer, figure = io.BytesIO(), axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(buffer, format="svg", dpi=160, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return _uri("image/svg+xml", buffer)


def _uri(media_type: str, buffer: io.BytesIO) -> str:
    return f"data:{media_type};base64,{base64.b64encode(buffer.getvalue()).decode()}"

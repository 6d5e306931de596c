"""Lines and points on two axes, as SVG paths for the `plot` macro.

Importing a plotting library and drawing with it would take longer than all the rest of a small run.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

DASHES = {"solid": "none", "dashed": "6 3", "dotted": "2 3"}
# The outline of each marker around its centre, for a radius of r.
MARKERS = {
    "●": "m{r} 0a{r} {r} 0 1 0 0 .01z",
    "▲": "m0 -{r}l{r} {d}h-{d}z",
    "■": "m-{r} -{r}h{d}v{d}h-{d}z",
    "◆": "m0 -{r}l{r} {r}l-{r} {r}l-{r} -{r}z",
    "▼": "m0 {r}l{r} -{d}h-{d}z",
}
MOST_STEPS = 5
CLOUD_STEP = 2  # Pixels.


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()

    @classmethod
    def between(cls, label: str, low: float, high: float) -> Self:
        """With ticks at round numbers."""
        power = 10 ** np.floor(np.log10((high - low) / MOST_STEPS))
        step = next(size * power for size in (1, 2, 5, 10) if size * power * MOST_STEPS >= (high - low) * 0.999)
        places = max(0, -int(np.floor(np.log10(step) + 1e-9)))
        values = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
        return cls(label, low, high, [(value, f"{value:z,.{places}f}".replace("-", "−")) for value in values])

    @classmethod
    def around(cls, label: str, values: ArrayLike) -> Self:
        """With room for every value, and a margin."""
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        margin = 0.05 * (high - low or abs(high) or 1)
        return cls.between(label, low - margin, high + margin)

    def share(self, values: ArrayLike) -> np.ndarray:
        return (np.asarray(values, np.float64) - self.low) / (self.high - self.low)


@dataclass
class Plot:
    """Marks are drawn in the order that they are added. The title and legend belong in the template."""

    x: Axis
    y: Axis
    width: int = 440
    height: int = 288
    paths: list[dict[str, object]] = field(default_factory=list)

    @property
    def left(self) -> int:
        return 58 if self.y.label else 42

    @property
    def bottom(self) -> int:
        return self.height - 42

    def across(self, x: ArrayLike) -> np.ndarray:
        return np.asarray(self.left + self.x.share(x) * (self.width - 12 - self.left)).round(1)

    def down(self, y: ArrayLike) -> np.ndarray:
        return np.asarray(self.bottom - self.y.share(y) * (self.bottom - 8)).round(1)

    def lines(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1.3, dash: str = "solid", opacity: float = 1
    ) -> None:
        """One line, or one for each row of `x` and `y`."""
        rows = zip(*np.broadcast_arrays(*np.atleast_2d(x, y)), strict=True)
        look = {"stroke": colour, "stroke-width": width, "stroke-dasharray": DASHES[dash], "opacity": opacity}
        self.paths.append({"d": "".join("M" + " ".join(self._pixels(*row)) for row in rows), "fill": "none", **look})

    def area(self, x: ArrayLike, y: ArrayLike, colour: str) -> None:
        """A filled polygon."""
        self.paths.append({"d": f"M{' '.join(self._pixels(x, y))}z", "fill": colour})

    def points(
        self, x: ArrayLike, y: ArrayLike, colour: str, marker: str = "●", radius: float = 3, opacity: float = 1
    ) -> None:
        outline = MARKERS[marker].format(r=f"{radius:.1f}", d=f"{2 * round(radius, 1):.1f}")
        path = "".join(f"M{centre}{outline}" for centre in dict.fromkeys(self._pixels(x, y)))
        self.paths.append({"d": path, "fill": colour, "opacity": opacity})

    def cloud(self, x: ArrayLike, y: ArrayLike, colour: str) -> None:
        """Any number of points. Those that touch, one above the other, become one stroke."""
        columns, rows = (np.rint(pixels / CLOUD_STEP).astype(np.int64) for pixels in (self.across(x), self.down(y)))
        cells = np.unique(columns * self.height + rows)
        runs = np.split(cells, np.flatnonzero(np.diff(cells) > 1) + 1) if len(cells) else []
        strokes = (CLOUD_STEP * np.array([*divmod(run[0], self.height), len(run) - 1]) for run in runs)
        path = "".join("M{} {}v{}".format(*stroke) for stroke in strokes)
        self.paths.append({"d": path, "stroke": colour, "stroke-width": 2 * CLOUD_STEP, "stroke-linecap": "round"})

    def _pixels(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        return [f"{a:g} {b:g}" for a, b in zip(self.across(x).tolist(), self.down(y).tolist(), strict=True)]

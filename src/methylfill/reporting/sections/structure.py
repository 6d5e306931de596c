"""The samples on the principal components of measured CpGs, and of filled ones."""

from typing import Any

from methylfill.core.grid import Ints
from methylfill.reporting.comparison import Projection
from methylfill.reporting.plot import Axis, Plot
from methylfill.reporting.style import mark_samples
from methylfill.reporting.subject import Subject


def describe(subject: Subject) -> dict[str, Any] | None:
    comparison, groups = subject.comparison, subject.quality.gaps.groups
    titled = {"Measured CpGs": comparison.measured, "CpGs with filled values": comparison.filled}
    panels = [(title, found, _plot(found, groups)) for title, found in titled.items() if found]
    return {"panels": panels, "agreement": comparison.agreement} if panels else None


def _plot(projection: Projection, groups: Ints) -> Plot:
    x, y = projection.scores.T
    first, second = (f"PC{number} ({share:.0%} of variance)" for number, share in enumerate(projection.explained, 1))
    plot = Plot(Axis.around(first, x), Axis.around(second, y))
    mark_samples(plot, x, y, groups)
    return plot

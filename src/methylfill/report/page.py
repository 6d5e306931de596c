"""report.html: one page that needs no network and runs no script."""

import re
from typing import Any

import numpy as np
import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from threadpoolctl import threadpool_limits

from methylfill import __version__
from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.grid import Ints
from methylfill.core.phrases import count, listing, percent
from methylfill.core.values import BIN_CENTRES, density, subsample
from methylfill.filling.validation.assessment import TIERS
from methylfill.qc import tables
from methylfill.qc.findings import with_findings
from methylfill.qc.quality import Quality
from methylfill.report import figures
from methylfill.report.clocks import clock_section
from methylfill.report.filled import Comparison, compare
from methylfill.report.gap_map import gap_map
from methylfill.report.methods import describe_methods
from methylfill.report.summary import fillings, left_empty, notices
from methylfill.scoring.ages import AgeTables
from methylfill.scoring.registry import CLOCKS, NO_TERMS

MOST_CURVES, MOST_FLAGGED_CURVES, MOST_SAMPLE_ROWS, MOST_OVERLAP_COLUMNS = 120, 20, 200, 8
FLAGGED = pl.col("failed") | pl.col("flat")


def render(quality: Quality, scores: pl.DataFrame | None, ages: AgeTables | None) -> str:
    dataset = with_findings(quality)
    clocks = clock_section(quality, scores, ages) if scores is not None and scores.height else None
    scored = [clock["name"] for clock in clocks.clocks] if clocks else []
    with threadpool_limits(1):
        comparison = compare(quality)
    worst_first = quality.samples.with_columns(group=quality.gaps.groups).sort(
        FLAGGED | pl.col("sex_mismatch"), "dropout", descending=True, maintain_order=True
    )
    page = (
        _environment()
        .get_template("report.html")
        .render(
            version=__version__,
            shape=dataset.shape,
            record=dataset.record,
            notices=notices(dataset),
            fillings=fillings(dataset),
            left_empty=left_empty(dataset),
            gaps=quality.missing.totals,
            composition=_composition(quality),
            platforms=_platforms(quality),
            overlap_columns=MOST_OVERLAP_COLUMNS,
            map=gap_map(quality),
            densities=_densities(quality, comparison),
            comparison=comparison,
            projections=[
                (found, figures.components(found.scores, found.explained, quality.gaps.groups)) if found else None
                for found in (comparison.measured, comparison.filled)
            ],
            clocks=clocks,
            terms=[CLOCKS[name] for name in scored if name in CLOCKS and CLOCKS[name].terms != NO_TERMS],
            samples=worst_first.head(MOST_SAMPLE_ROWS).to_dicts(),
            associations=quality.associations.to_dicts(),
            methods=describe_methods(quality, scored),
            colours=figures.KIND_COLOURS,
            dashes=figures.KIND_DASHES,
            tiers=TIERS,
        )
    )
    return re.sub(r"\n+", "\n", page)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("methylfill.report"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
        optimized=False,  # Each template is rendered once, so compiling is the cost.
    )
    environment.filters.update(
        counted=count, percent=percent, listing=listing, whole="{:,}".format, decimals=_decimals, score=_score
    )
    return environment


def _decimals(value: float | None, places: int = 3) -> str:
    return "–" if value is None else f"{value:z.{places}f}".replace("-", "−")


def _score(value: float | None, unit: str | None) -> str:
    return _decimals(value, 1 if unit in ("years", "weeks") else 3)


def _composition(quality: Quality) -> dict[str, int]:
    """The matrix's cells: measured, filled by kind of gap and empty; or, before any filling, the kinds of gap."""
    cells = quality.dataset.record.get("cells") or quality.missing.totals
    parts = {name: cells.get(name, 0) for kind in (Source.MEASURED, *GAP_KINDS) if (name := kind.name.lower())}
    return parts | {"empty": quality.dataset.shape[0] * quality.dataset.shape[1] - sum(parts.values())}


def _platforms(quality: Quality) -> list[dict[str, Any]]:
    rows = tables.groups(quality).to_dicts()
    for group, (row, shared) in enumerate(zip(rows, tables.shared_cpgs(quality).tolist(), strict=True)):
        colour, marker = figures.platform_style(group)
        row.update(colour=colour, marker=figures.PLATFORM_MARKERS[marker], shared=shared)
    return rows


def _smooth(histograms: Ints) -> figures.Numbers:
    """Densities through a Gaussian kernel that widens as values get fewer, so that noise does not pass for peaks."""
    values = histograms.sum(axis=-1).mean() if histograms.size else 0
    width = 0.1 * max(values, 1) ** -0.2
    kernel = np.exp(-0.5 * np.square(np.subtract.outer(BIN_CENTRES, BIN_CENTRES) / width))
    return np.asarray(density(histograms) @ (kernel / kernel.sum(axis=1, keepdims=True)))


def _densities(quality: Quality, comparison: Comparison) -> dict[str, Any]:
    histograms = quality.values.histograms
    flagged, has_values = quality.samples.select(FLAGGED).to_series().to_numpy(), histograms.any(axis=1)
    shown = np.union1d(
        subsample(has_values & ~flagged, MOST_CURVES), subsample(has_values & flagged, MOST_FLAGGED_CURVES)
    )
    filled = {kind: _smooth(counts) for kind, counts in comparison.histograms.items()}
    return {
        "curves": len(shown),
        "flagged": bool(flagged[shown].any()),
        "samples": figures.sample_densities(_smooth(histograms[shown]), quality.gaps.groups[shown], flagged[shown]),
        "sources": figures.source_densities(_smooth(histograms.sum(axis=0)), filled) if filled else None,
    }

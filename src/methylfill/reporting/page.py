"""report.html: one page that needs no network and runs no script."""

import base64
import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from threadpoolctl import threadpool_limits

from methylfill import __version__
from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.phrases import count, listing, percent
from methylfill.quality import tables
from methylfill.quality.check import Quality
from methylfill.reporting.methods import describe_methods
from methylfill.reporting.registry import SECTIONS
from methylfill.reporting.style import KIND_COLOURS, platform_style
from methylfill.reporting.subject import Subject
from methylfill.reporting.summary import fillings, left_empty, notices


def render(quality: Quality, *results: Any, **named_results: Any) -> str:
    """The arguments are the fields of a Subject."""
    subject = Subject(quality, *results, **named_results)
    dataset, environment, methods = subject.dataset, _environment(), describe_methods(quality)
    # What every template may use.
    environment.globals.update(
        shape=dataset.shape,
        record=dataset.record,
        fillings=fillings(dataset),
        checked=[filling for filling in fillings(dataset) if filling.check],
        gaps=quality.missing.totals,
        platforms=_platforms(quality),
        colours=KIND_COLOURS,
    )
    environment.globals["parts"] = environment.get_template("templates/parts.html").module
    shown = []
    with threadpool_limits(1):
        for section in SECTIONS:
            if (variables := section.describe(subject)) is None:
                continue
            shown.append((section, Markup(environment.get_template(f"sections/{section.name}.html").render(variables))))
            if section.state_methods:
                section.state_methods(subject, methods)
    page = environment.get_template("templates/report.html").render(
        version=__version__,
        first_sample=dataset.samples["sample_id"][0],
        notices=notices(dataset),
        left_empty=left_empty(dataset),
        composition=_composition(quality),
        sections=shown,
        methods=methods,
    )
    return re.sub(r"\n+", "\n", page)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("methylfill.reporting", "."),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
        optimized=False,  # Each template is rendered once, so compiling is the cost.
    )
    environment.filters.update(
        counted=count,
        percent=percent,
        listing=listing,
        whole="{:,}".format,
        decimals=_decimals,
        score=_score,
        svg_uri=_svg_uri,
    )
    return environment


def _svg_uri(svg: str) -> str:
    """Galaxy strips inline SVG from a page, but keeps images."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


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
        colour, marker = platform_style(group)
        row.update(colour=colour, marker=marker, shared=shared)
    return rows

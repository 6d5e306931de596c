"""The missingness map: a band of samples for each platform, over a sample of the CpGs."""

import base64
import io
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from PIL import Image

from methylfill.core.dataset import Source
from methylfill.core.grid import Ints
from methylfill.core.values import subsample
from methylfill.quality.check import Quality
from methylfill.reporting.style import KIND_COLOURS, along_genome
from methylfill.reporting.subject import Subject

MOST_CPGS, MOST_ROWS, MOST_NAMED = 720, 320, 40
MOST_OVERLAP_COLUMNS = 8
NAMED_ROW_PIXELS = 17


@dataclass(frozen=True)
class Band:
    group: int
    samples: int
    names: list[str]  # One for each row, if there is room.
    height: int
    image: str


@dataclass(frozen=True)
class GapMap:
    bands: list[Band]
    stretches: list[tuple[str, int]]  # Labels under the map, each with its number of columns.
    rows: int
    columns: int
    order: str


def describe(subject: Subject) -> dict[str, Any] | None:
    if not subject.quality.missing.by_cpg.any():
        return None
    return {"map": gap_map(subject.quality), "overlap_columns": MOST_OVERLAP_COLUMNS}


def gap_map(quality: Quality) -> GapMap:
    gaps, (total, width) = quality.gaps, quality.dataset.shape
    columns, labels, order = _arrange(quality, subsample(np.ones(width, np.bool_), MOST_CPGS))
    missing = (gaps.missing_bits[:, columns // 8] << (columns % 8).astype(np.uint8)) >= 128
    shown = replace(
        gaps,
        group_kinds=gaps.group_kinds[:, columns],
        missing_bits=np.packbits(missing, axis=1),
        on_y=gaps.on_y[columns],
    )
    kinds, dropout = shown.kinds(), quality.samples["dropout"].to_numpy()
    bands, drawn = [], 0
    for group in range(len(gaps.group_names)):
        members = np.flatnonzero(gaps.groups == group)
        if total <= MOST_NAMED:
            rows, names = members, quality.samples["sample_id"].gather(members).to_list()
            height = NAMED_ROW_PIXELS * len(rows) if total > 1 else 56
        else:
            height = max(32, MOST_ROWS * len(members) // total)
            emptiest_first = members[np.argsort(-dropout[members], kind="stable")]
            steps = np.linspace(0, len(members) - 1, min(height, len(members))).round().astype(np.intp)
            rows, names = emptiest_first[steps], []
        bands.append(Band(group, len(members), names, height, _image(kinds[rows])))
        drawn += len(rows)
    stretches = [(label, len(list(run))) for label, run in groupby(labels)]
    return GapMap(bands, stretches, drawn, len(columns), order)


def _image(kinds: NDArray[np.uint8]) -> str:
    """A pixel for each cell, as a data URI."""
    colours = (KIND_COLOURS.get(code.name.lower(), KIND_COLOURS["empty"]) for code in Source)
    image, png = Image.fromarray(kinds), io.BytesIO()
    image.putpalette(bytes.fromhex("".join(colours).replace("#", "")))
    image.save(png, "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def _arrange(quality: Quality, columns: Ints) -> tuple[Ints, list[str], str]:
    """The columns in order, a label for each, and the order in words."""
    present, sites = quality.gaps.present[:, columns], quality.sites[columns]
    if len(present) > 1:
        having = present.sum(axis=0)
        reach = (having < len(present)).astype(np.intp) + (having == 0)
        order = np.lexsort((*~present[::-1], reach))
        labels = [("on every platform", "on some", "on none")[step] for step in reach[order]]
        return columns[order], labels, "grouped by the platforms that have them"
    if not sites.placed.any():
        return columns, [""] * len(columns), "in the order of the input"
    name = pl.col("chrom").cast(pl.String).str.strip_prefix("chr")
    table = quality.dataset.cpgs[columns].select(name, "pos").with_columns(column=columns)
    table = along_genome(table)
    prefix = "chr" if table["chrom"].n_unique() <= 5 else ""
    labels = (prefix + table["chrom"]).fill_null("unplaced").to_list()
    return table["column"].to_numpy(), labels, "along the chromosomes"

"""Matrices with two rows of column names, such as those of TCGA's Firehose."""

from dataclasses import replace

import polars as pl

from methylfill.core.phrases import listing
from methylfill.formats.matrices.columns import BETA, METHYLATED, P_VALUE, UNMETHYLATED, are_probes
from methylfill.formats.matrices.statistics import find_statistics
from methylfill.text.layout import TableLayout
from methylfill.text.numbers import MISSING, is_number


def with_one_header(layout: TableLayout) -> TableLayout:
    """Where the first row names the samples and the second what each of their columns holds, join the two."""
    if layout.names is None or len(layout.rows) < 2 or not are_probes(layout.cells(0)[1:]):
        return layout
    second = layout.rows[0]
    if are_probes(second[:1]) or any(map(is_number, second)) or set(second[1:]) <= MISSING:
        return layout
    # A spreadsheet's merged cell leaves its name in the first column only.
    samples = pl.Series(layout.names[1:]).replace("", None).forward_fill().fill_null("")
    names = [second[0] or layout.names[0], *map(_joined, samples, second[1:], strict=True)]
    if not any(_is_bare(label) and not P_VALUE.fullmatch(label) for label in second[1:]):
        statistics = sorted(find_statistics(second, range(1, len(second)), lambda number: ()))
        also = f", among them the statistics {listing(second[number] for number in statistics)}" if statistics else ""
        raise layout.source.error(
            f"the table has two rows of column names. The first has {listing(filter(None, layout.names), 4)}, and "
            f"the second has {listing(filter(None, second), 4)}{also}. Remove the row that does not fit the values.",
            layout.start,
        )
    return replace(layout, names=names, rows=layout.rows[1:], start=layout.start + 1)


def _is_bare(label: str) -> bool:
    """Whether it names a measure, and no sample."""
    matches = (pattern.fullmatch(label) for pattern in (BETA, P_VALUE, METHYLATED, UNMETHYLATED))
    return any(match and not match["sample"] for match in matches)


def _joined(sample: str, label: str) -> str:
    if not _is_bare(label):
        return label or sample
    return sample if BETA.fullmatch(label) else f"{sample} {label}"

"""Tables of counts with a row for each site, named by its position, and one or two columns for each sample."""

import re

import polars as pl

from methylfill.formats.matrices.columns import check_names
from methylfill.formats.options import ReadOptions
from methylfill.formats.sequencing.calls import Calls
from methylfill.text.layout import TableLayout
from methylfill.text.numbers import MISSING, clean_text

DNMTOOLS_SITE = r"^(.+):(\d+):([+-]):(\w+)$"


def _counts(number: int) -> tuple[pl.Expr, pl.Expr]:
    pair = clean_text(pl.col(str(number))).fill_null("0,0").str.splitn(",", 2).struct
    methylated, total = (pair[side].str.strip_chars().cast(pl.Int64, strict=False) for side in (0, 1))
    return methylated, total


def count_table(table: TableLayout, options: ReadOptions) -> Calls | None:
    """`chr:pos` rows of `methylated,total` cells."""
    if not table.names or not table.rows or not all(re.fullmatch(r".+:\d+", cell) for cell in table.cells(0)[:5]):
        return None
    cells = [cell for row in table.rows for cell in row[1:] if cell not in MISSING]
    pairs = [(int(pair[1]), int(pair[2])) for cell in cells if (pair := re.fullmatch(r"(\d+), ?([1-9]\d*|0)", cell))]
    # Betas with a decimal comma look the same, but for the first number: it is never above 1, and 1,0 is no count.
    if 10 * len(pairs) < 9 * len(cells) or options.values != "beta" or not any(1 <= m <= total for m, total in pairs):
        return None
    columns = [number for number, name in enumerate(table.names) if number and (name or any(table.cells(number)))]
    names = [table.names[number] for number in columns]
    check_names(table.source.label, names)
    place = pl.col("0").str.strip_chars().str.extract_groups(r"^(.+):(\d+)$").struct
    return Calls(
        "count table",
        table,
        {},
        names,
        chrom=place[0],
        pos=place[1].cast(pl.Int64, strict=False),
        counts=[_counts(number) for number in columns],
        stranded=False,
        expected="chr:pos, then `methylated,total` or NA for each sample, with methylated at most total",
    )


def dnmtools_table(table: TableLayout, options: ReadOptions) -> Calls | None:
    """From `dnmtools merge -t`: `chr:pos:strand:context` rows, and each sample's reads and methylated reads."""
    names = (table.names or [])[1:]
    samples = [name.removesuffix("_R") for name in names[::2]]
    if not table.rows or not samples or names != [f"{sample}_{side}" for sample in samples for side in "RM"]:
        return None
    if not re.fullmatch(DNMTOOLS_SITE, table.rows[0][0]):
        return None
    check_names(table.source.label, samples)
    chrom, pos, strand, context = map(pl.col("0").str.extract_groups(DNMTOOLS_SITE).struct.__getitem__, range(4))
    counts = [pl.col(str(number)).fill_null(0) for number in range(1, table.width)]
    return Calls(
        "dnmtools table",
        table,
        dict.fromkeys(range(1, table.width), pl.Int64),
        samples,
        chrom,
        pos.cast(pl.Int64, strict=False) + (strand == "+").cast(pl.Int64),
        list(zip(counts[1::2], counts[::2], strict=True)),
        stranded=True,
        expected="chr:pos:strand:context, then each sample's reads and methylated reads",
        cpg_rows=lambda frame: frame.filter(context.eq_missing("CpG") | context.is_null()),
        names_contexts=True,
    )

"""The ways in which a row gives its methylated and total reads. A null total marks a row that contradicts itself."""

from collections.abc import Callable

import polars as pl

from methylfill.formats.sequencing.columns import CallColumns

type Counts = list[tuple[pl.Expr, pl.Expr]]  # For each sample.
type CountRule = Callable[[CallColumns], Counts]

ROUNDING = 0.0101  # Some tools cut a percentage down to a whole number.


def agrees(columns: CallColumns, methylated: pl.Expr, total: pl.Expr) -> pl.Expr:
    """Whether the row's level, as a percentage or a fraction, is what these counts give."""
    fits = [(methylated - columns["level"] / scale * total).abs() <= ROUNDING * total for scale in (100, 1)]
    return (fits[0] | fits[1]).fill_null(True) | (total == 0)


def _checked(columns: CallColumns, methylated: pl.Expr, total: pl.Expr) -> Counts:
    """The level is not needed, but shows whether the counts are the ones we take them for."""
    return [(methylated, pl.when(agrees(columns, methylated, total)).then(total) if "level" in columns else total)]


def of_total(columns: CallColumns) -> Counts:
    return _checked(columns, columns["methylated"], columns["total"])


def of_both(columns: CallColumns) -> Counts:
    """Reads with another modification count as not methylated, as they do in modkit."""
    total = columns["methylated"] + columns["unmethylated"]
    return _checked(columns, columns["methylated"], total + columns["other"] if "other" in columns else total)


def of_each_sample(columns: CallColumns) -> Counts:
    """methylKit's coverage, numCs and numTs. The coverage counts other bases too, and `unite` may leave NA."""
    counts: Counts = []
    for coverage, cs, ts in zip(*map(columns.each, ("total", "methylated", "unmethylated")), strict=True):
        possible = cs + ts <= coverage + 2  # Each of the three is rounded when coverage is normalised.
        counts.append((cs.fill_null(0), pl.when(coverage.is_null()).then(0).when(possible).then(cs + ts)))
    return counts


def _reads(share: pl.Expr, total: pl.Expr) -> Counts:
    reads = share * total
    # A share of well under one read is a fraction in a file of percentages.
    whole = pl.when(total == 0).then(0).when(~reads.is_between(0, 0.25, closed="none")).then(reads.round())
    return [(whole, total)]


def from_level(columns: CallColumns, total: pl.Expr | None = None) -> Counts:
    """From a percentage or a fraction. A level of at most 1 is no percentage of fewer than 50 reads."""
    level, total = columns["level"], columns["total"] if total is None else total
    if "rest" in columns:
        return _reads(level / pl.when(level + columns["rest"] <= 1 + 2 * ROUNDING).then(1).otherwise(100), total)
    fractions = not columns.anywhere(level.fill_nan(0) > 1) and columns.anywhere((level > 0) & (total < 50))
    return _reads(level / (1 if fractions else 100), total)


def from_fraction(columns: CallColumns) -> Counts:
    return _reads(columns["level"], columns["total"])


def from_valid_share(columns: CallColumns) -> Counts:
    """modbam2bed's coverage counts filtered reads too, and its score is the valid ones in a thousand."""
    return from_level(columns, (columns["total"] * columns["score"] / 1000).round())


def from_model_score(columns: CallColumns) -> Counts:
    """pb-CpG-tools' score is its estimate. Its counts only round that to whole reads."""
    return [(columns["level"] / 100 * columns["total"], columns["total"])]


def from_corrected_level(columns: CallColumns) -> Counts:
    """rastair corrects its level where a variant reads as methylated, and up to version 2.2 not its counts."""
    level, methylated = columns["level"].fill_nan(None), columns["methylated"]
    total = pl.when(level.is_null()).then(0).otherwise(methylated + columns["unmethylated"])
    corrected = pl.when(agrees(columns, methylated, total)).then(methylated).otherwise(level * total)
    return [(pl.when(level.is_null()).then(0).otherwise(corrected), total)]


def of_group(columns: CallColumns) -> Counts:
    """nanopolish calls close CpGs together, and counts a read once for each of them."""
    return [(columns["methylated"] / columns["group"], columns["total"] / columns["group"])]

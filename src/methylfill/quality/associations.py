"""Whether missingness, or the platform, goes with a column of the sample sheet.

The unit is the sample. Cells of one sample fail together, so a test over cells would find everything significant.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import Ints, Mask, spans

Doubles = NDArray[np.float64]

PERMUTATIONS = 1999
ENOUGH_AS_EXTREME = 150  # Shuffling stops here: the p-value is then known to be large.
MOST_LEVELS = 20  # A column with more names individuals, not groups.
MOST_NUMBER_LEVELS = 6  # A numeric column with more is a quantity.
SCHEMA = {
    "test": pl.String,
    "column": pl.String,
    "samples": pl.Int64,
    "strength": pl.Float64,
    "p_value": pl.Float64,
    "p_adjusted": pl.Float64,
}


@dataclass(frozen=True, eq=False)
class Trait:
    """A column of the sheet, over the samples that have a value: a column per level, or one column of ranks."""

    name: str
    known: Mask
    design: Doubles


def associations(samples: pl.DataFrame, groups: Ints, dropout: Doubles) -> pl.DataFrame:
    """A row for each test that can be made. `strength` runs from 0 to 1; p-values are Holm-adjusted in each test."""
    traits = list(_traits(samples.drop("sample_id", "platform", "pair", strict=False)))
    everyone, unstratified = np.ones(len(groups), np.bool_), np.zeros_like(groups)
    # Platforms lose probes at different rates, so a sheet's column is compared within each platform.
    comparisons = [(Trait("platform", everyone, _indicators(groups)), unstratified)] + [(t, groups) for t in traits]
    missingness = [
        _test(trait, _ranks(dropout[trait.known])[:, None], strata[trait.known]) for trait, strata in comparisons
    ]
    confounding = [_test(trait, _indicators(groups[trait.known]), unstratified[trait.known]) for trait in traits]
    tables = []
    for name, results in (("missingness", missingness), ("platform", confounding)):
        rows = [result for result in results if result]
        adjusted = _holm(np.array([row[-1] for row in rows]))
        tables.append(
            pl.DataFrame(
                [(name, *row, p) for row, p in zip(rows, adjusted.tolist(), strict=True)], SCHEMA, orient="row"
            )
        )
    return pl.concat(tables)


def _traits(sheet: pl.DataFrame) -> Iterator[Trait]:
    for column in sheet.get_columns():
        text = column.cast(pl.String).replace(["", "NaN"], None)
        known, text = text.is_not_null().to_numpy(), text.drop_nulls()
        numbers, levels = text.cast(pl.Float64, strict=False), text.n_unique()
        if not numbers.has_nulls() and levels > (2 if column.name == "age" else MOST_NUMBER_LEVELS):
            if column.name == "age" or not _is_numbering(numbers.to_numpy()):
                yield Trait(column.name, known, _ranks(numbers.to_numpy())[:, None])
        elif 2 <= levels <= min(MOST_LEVELS, max(2, len(text) / 2)):
            yield Trait(column.name, known, _indicators(text.rank("dense").to_numpy()))


def _is_numbering(numbers: Doubles) -> bool:
    """Whether the values only count off people or tubes: 1, 2, 3 and so on."""
    distinct = np.unique(numbers)
    return len(distinct) > min(MOST_LEVELS, len(numbers) / 3) and bool((np.diff(distinct) == 1).all())


def _indicators(codes: Ints) -> Doubles:
    return np.equal.outer(codes, np.unique(codes)).astype(np.float64)


def _ranks(values: Doubles) -> Doubles:
    return pl.Series(values).rank().to_numpy()


def _basis(columns: Doubles, strata: Ints) -> Doubles:
    """An orthonormal basis of the columns' variation within strata."""
    member = _indicators(strata)
    centred = columns - member @ (member.T @ columns / member.sum(axis=0)[:, None])
    vectors, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    return np.asarray(vectors[:, sizes > 1e-6])


def _test(trait: Trait, other: Doubles, strata: Ints) -> tuple[str, int, float, float] | None:
    """A permutation test of the squared canonical correlations, shuffling samples within strata.

    The statistic is Kruskal and Wallis's for ranks against levels, Spearman's for ranks against ranks, and Pearson's
    chi-squared for levels against levels, whose strength is then Cramér's V.
    """
    size = len(strata)
    if size < 2:
        return None
    order = np.argsort(strata, kind="stable")
    first, second = _basis(trait.design, strata)[order], _basis(other, strata)[order]
    if not first.size or not second.size:
        return None
    observed = float(np.square(first.T @ second).sum())
    members = np.split(np.arange(size), np.flatnonzero(np.diff(strata[order])) + 1)
    random, as_extreme = np.random.default_rng(0), 0
    for batch in spans(PERMUTATIONS, 250):
        rounds = (batch.stop - batch.start, 1)
        shuffles = np.hstack([random.permuted(np.tile(stratum, rounds), axis=1) for stratum in members])
        statistics = sum(np.square(column[shuffles] @ first).sum(axis=1) for column in second.T)
        as_extreme += int(np.count_nonzero(statistics >= observed - 1e-9))
        if as_extreme >= ENOUGH_AS_EXTREME:
            break
    strength = float(np.sqrt(observed / min(first.shape[1], second.shape[1])))
    return trait.name, size, round(strength, 4), round((as_extreme + 1) / (batch.stop + 1), 4)


def _holm(p_values: Doubles) -> Doubles:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).round(6)

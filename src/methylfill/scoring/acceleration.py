"""Age acceleration: what is left of a score after regression on age and on other terms."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from methylfill.core.intervals import student_multiplier
from methylfill.core.numerics import Doubles

FEWEST_TO_FIT = 3
SPARE_SAMPLES = 5  # Beyond one for each coefficient. With fewer, the residuals would be mostly fitted away.
KINDS = ("acceleration", "acceleration_plain", "acceleration_adjusted")
SCHEMA = pl.Schema(
    {
        **{f"{kind}{end}": pl.Float64() for kind in KINDS for end in ("", "_lower", "_upper")},
        "adjusted_for": pl.String(),
    }
)


def accelerations(rows: pl.DataFrame, fractions: Doubles) -> pl.DataFrame:
    """For one clock's rows of score, lower, upper, age, platform and sex. `fractions` is rows × cell types, or NaN."""
    age, platform, sex = rows["age"].to_numpy()[:, None], _indicators(rows["platform"]), _indicators(rows["sex"])
    terms = {"age": age, **({"platform": platform} if platform.shape[1] else {})}
    adjusted = dict(terms)
    # The last fraction follows from the others.
    for name, columns in (("sex", sex), ("cells", fractions[:, :-1])):
        known = np.count_nonzero(~np.isnan(columns).any(axis=1))
        coefficients = 1 + sum(block.shape[1] for block in (*adjusted.values(), columns))
        if columns.shape[1] and 2 * known > rows.height and known >= coefficients + SPARE_SAMPLES:
            adjusted[name] = columns
    fits = [_residuals(rows, list(chosen.values())) for chosen in (terms, {"age": age}, adjusted)]
    table = pl.DataFrame(list(np.concatenate(fits)), dict(list(SCHEMA.items())[:-1]), orient="col", nan_to_null=True)
    return table.with_columns(adjusted_for=pl.when(pl.col(KINDS[-1]).is_not_null()).then(pl.lit(", ".join(adjusted))))


def _indicators(levels: pl.Series) -> Doubles:
    """A column for each level but one. An unknown level is a level too."""
    codes = np.unique_inverse(levels.cast(pl.String).fill_null("").to_numpy()).inverse_indices
    return np.equal.outer(codes, np.arange(1, codes.max() + 1)).astype(np.float64)


def _residuals(rows: pl.DataFrame, terms: Sequence[Doubles]) -> Doubles:
    """3 × rows: the residuals and the ends of their intervals, NaN where there are none.

    An interval joins the score's own with the error of the fitted line at that sample, √(leverage) × residual SD.
    """
    found = np.full((3, rows.height), np.nan)
    design = np.column_stack([np.ones(rows.height), *terms])
    used = ~np.isnan(design).any(axis=1)
    if used.sum() < FEWEST_TO_FIT or not np.ptp(design[used, 1]):
        return found
    score, lower, upper = rows.select("score", "lower", "upper").to_numpy()[used].T
    vectors, sizes, _ = np.linalg.svd(design[used], full_matrices=False)
    basis = vectors[:, sizes > 1e-9 * sizes[0]]
    if (df := len(score) - basis.shape[1]) < 1:
        return found
    residuals, leverage = score - basis @ (basis.T @ score), np.square(basis).sum(axis=1)
    line = student_multiplier(df) * np.sqrt(leverage * (residuals @ residuals) / df)
    ends = residuals - np.hypot(score - lower, line), residuals + np.hypot(upper - score, line)
    # The only sample of its platform is fitted exactly, whatever its score.
    found[:, used] = np.where(leverage < 1 - 1e-9, [residuals, *ends], np.nan)
    return found

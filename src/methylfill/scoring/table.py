"""The tidy table of scores."""

import polars as pl

from methylfill.core.phrases import count, listing

SCHEMA = pl.Schema(
    {
        "sample_id": pl.String(),
        "clock": pl.String(),
        "score": pl.Float64(),
        "unit": pl.String(),
        "lower": pl.Float64(),
        "upper": pl.Float64(),
        "n_cpgs": pl.Int64(),
        "n_measured": pl.Int64(),
        "n_imputed": pl.Int64(),
        "note": pl.String(),
        "published_error": pl.String(),
        "preprocessing": pl.String(),
        "tissue": pl.String(),  # The sample's.
    }
)
OPTIONAL = ("published_error", "preprocessing", "tissue")
UNCORRECTED = "score_uncorrected"  # A last column, where bridge samples corrected some values.
MOST_DESCRIBED = 12
NO_SCORE = "no score: "
DECIMALS = 4
FEWEST_DIGITS, MOST_DIGITS = 4, 7  # Significant ones.


def tidy(rows: pl.DataFrame, sample_ids: pl.Series, clocks: list[str]) -> pl.DataFrame:
    """Rows with a score come first. Both parts go by sample, and then by clock."""
    rows = rows.sort(pl.col("score").is_null(), "sample", pl.col("clock").cast(pl.Enum(clocks)))
    value = pl.col(pl.Float64)
    small = pl.when(value.abs() < 0.1).then(value.round_sig_figs(FEWEST_DIGITS))
    rounded = small.otherwise(value.round(DECIMALS).round_sig_figs(MOST_DIGITS))
    return rows.with_columns(rounded).select(sample_ids.gather(rows["sample"]), pl.exclude("sample"))


def with_all_columns(table: pl.DataFrame) -> pl.DataFrame:
    """A table that was read back. Those of earlier versions lack the last columns."""
    lacking = (pl.lit(None, dtype).alias(name) for name, dtype in SCHEMA.items() if name not in table.columns)
    return table.with_columns(lacking).with_columns(pl.col("note", *OPTIONAL).replace("NA", None))


def describe_scores(scores: pl.DataFrame) -> list[str]:
    """A few lines for the end of a command."""
    scored = scores.drop_nulls("score")
    clocks, samples = scored["clock"].n_unique(), scored["sample_id"].n_unique()
    lines = [f"Scored {count(clocks, 'clock')} for {count(samples, 'sample')}."]
    lines += [_describe_clock(rows) for rows in scored.partition_by("clock")[:MOST_DESCRIBED]]
    if clocks > MOST_DESCRIBED:
        lines.append(f"  The table has {clocks - MOST_DESCRIBED} more.")
    if (refused := scores.filter(pl.col("score").is_null())).height:
        names = listing(refused["clock"].unique(maintain_order=True))
        lines.append(f"No score in {count(refused.height, 'row')}, of {names}. Each row's note says why.")
        lines.append(f"The first, {refused['clock'][0]} for {refused['sample_id'][0]}, has {refused['note'][0]}.")
    return lines


def _describe_clock(rows: pl.DataFrame) -> str:
    score, lower, upper = pl.col("score"), pl.col("lower"), pl.col("upper")
    ends = (lower.min(), upper.max()) if rows.height == 1 else (score.min(), score.max())
    middle, low, high = rows.select(pl.concat_list(score.median(), *ends)).item().round_sig_figs(3)
    spread = f" ({'90% interval' if rows.height == 1 else 'range'} {low:,g} to {high:,g})" if low < high else ""
    return f"  {rows['clock'][0]}: {'median ' if rows.height > 1 else ''}{middle:,g} {rows['unit'][0]}{spread}"

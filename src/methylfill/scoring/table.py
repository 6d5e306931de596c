"""The tidy table of scores."""

from pathlib import Path

import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import count, listing
from methylfill.formats.small_tables import read_table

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
REQUIRED = SCHEMA.names()[:10]
UNCORRECTED = "score_uncorrected"  # A last column, where bridge samples corrected some values.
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


def parse_scores(table: pl.DataFrame, label: str) -> pl.DataFrame:
    """From a table of text."""
    remedy = "Give the table that `methylfill clocks` wrote."
    if lacking := [name for name in REQUIRED if name not in table.columns]:
        raise MethylfillError(f"{label}: has no column {lacking[0]!r}. {remedy}")
    schema = {**SCHEMA, UNCORRECTED: pl.Float64()} if UNCORRECTED in table.columns else dict(SCHEMA)
    columns = (
        (pl.col(name) if name in table.columns else pl.lit(None, pl.String).alias(name))
        .replace([] if name in ("sample_id", "clock") else ["", "NA"], None)
        .cast(dtype)
        for name, dtype in schema.items()
    )
    try:
        return table.select(columns)
    except pl.exceptions.InvalidOperationError as fault:
        raise MethylfillError(f"{label}: has text where a number should be. {remedy}") from fault


def describe_scores(scores: pl.DataFrame) -> list[str]:
    """A few lines for the end of a command."""
    scored = scores.drop_nulls("score")
    clocks, samples = scored["clock"].n_unique(), scored["sample_id"].n_unique()
    lines = [f"Scored {count(clocks, 'clock')} for {count(samples, 'sample')}."]
    if (refused := scores.filter(pl.col("score").is_null())).height:
        names = listing(refused["clock"].unique(maintain_order=True))
        lines.append(f"No score in {count(refused.height, 'row')}, of {names}. Each row's note says why.")
        lines.append(f"The first, {refused['clock'][0]} for {refused['sample_id'][0]}, has {refused['note'][0]}.")
    return lines


def read_scores(path: Path) -> pl.DataFrame:
    return parse_scores(read_table(path), str(path))

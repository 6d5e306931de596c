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
    }
)
DECIMALS = 6


def read_scores(path: Path) -> pl.DataFrame:
    table = read_table(path)
    remedy = "Give the table that `methylfill clocks` wrote."
    if lacking := [name for name in SCHEMA if name not in table.columns]:
        raise MethylfillError(f"{path}: has no column {lacking[0]!r}. {remedy}")
    text = pl.col(name for name, dtype in SCHEMA.items() if dtype.is_numeric())
    try:
        return table.select(SCHEMA.names()).with_columns(text.replace(["", "NA"], None)).cast(SCHEMA)
    except pl.exceptions.InvalidOperationError as fault:
        raise MethylfillError(f"{path}: has text where a number should be. {remedy}") from fault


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

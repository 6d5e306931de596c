"""Sites as other tools name them, brought to chr1:10469."""

import re

import polars as pl

from methylfill.formats.options import ReadOptions
from methylfill.text.input_file import InputFile

# methylKit's chr1.10469.10469, and the chr1:10469-10469 of GenomicRanges.
RANGE = r"^(?P<chrom>chr\w+?|\d\d?|[XY]|MT)[.:_](?P<start>\d+)[._:-](?P<end>\d+)$"
# dnmtools counts from 0.
DNMTOOLS = r"^(?P<chrom>[^:]+):(?P<start>\d+):(?P<strand>[+-]):(?P<context>C\w+)$"


def standard_site_names(source: InputFile, ids: pl.Series, options: ReadOptions) -> pl.Series:
    """Names of any other kind stay as they are, and so do regions."""
    pattern = next((pattern for pattern in (RANGE, DNMTOOLS) if re.match(pattern, ids[0])), None)
    if pattern is None:
        return ids
    parts = (
        ids.str.extract_groups(pattern)
        .struct.unnest()
        .with_columns(pl.col("^(start|end)$").cast(pl.Int64, strict=False))
    )
    if parts["start"].has_nulls():
        return ids
    if pattern == DNMTOOLS:
        if len(others := ids.filter(~parts["context"].str.starts_with("CpG"))):
            raise source.error(f"{others[0]} is no CpG. Keep only the CpGs, as `dnmtools sym` does.")
        position = parts["start"] + (parts["strand"] == "+")
    else:
        widths = parts["end"] - parts["start"]
        if not widths.is_between(0, 2).all():
            return ids
        position = parts["start"] + _counts_from_zero(source, ids, widths, options)
    return (parts["chrom"] + ":" + position.cast(pl.String)).alias(ids.name)


def _counts_from_zero(source: InputFile, ids: pl.Series, widths: pl.Series, options: ReadOptions) -> bool:
    if (widths == 0).any() or (widths == 2).any():
        return not (widths == 0).any()
    if options.coordinates == "auto":
        raise source.error(
            f"in a name like {ids[0]}, the C is at the start if positions count from 1, and at the end if they count "
            "from 0. Give --coordinates one-based or --coordinates zero-based."
        )
    return options.coordinates == "zero-based"

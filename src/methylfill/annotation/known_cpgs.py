"""The CpG positions at hand, by which calls without a strand can be placed."""

import polars as pl

from methylfill.annotation.lookup import combine, published
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.renames import OLDER
from methylfill.annotation.tables import Annotation, read_annotation
from methylfill.core.positions import positions_in_names
from methylfill.core.sites import NOT_METHYLATION


def known_cpgs(options: GenomeOptions, target_ids: pl.Series | None) -> list[pl.DataFrame]:
    """Tables of `chrom` and `pos`: from the target's site names, and from the annotation that the sites will get."""
    tables = [] if target_ids is None else [positions_in_names(target_ids)]
    found: Annotation | None
    if options.annotation:
        found = read_annotation(options.annotation, options.build)
    else:
        found = combine(published(OLDER, options, "hg38")) if options.build == "hg38" else None
    if found is not None:
        ids = pl.col("probe_id")
        tables.append(found.table.filter(~ids.str.contains(NOT_METHYLATION) & ~ids.str.starts_with("ch.")))
    return [table.select("chrom", "pos").drop_nulls() for table in tables if table is not None]

"""Positions for the clock CpGs that a matrix lacks, so that their neighbours can help to fill them."""

import polars as pl

from methylfill.clocks.layout import Layout
from methylfill.clocks.options import ClockOptions
from methylfill.dataset import Dataset
from methylfill.genome.annotate import annotate
from methylfill.genome.options import GenomeOptions

COLUMNS = {
    "probe_id": pl.String,
    "chrom": pl.String,
    "pos": pl.Int32,
    "strand": pl.String,
    "island": pl.String,
    "relation": pl.String,
}


def plain_sites(cpgs: pl.DataFrame) -> pl.DataFrame:
    """The annotation's columns, all present and free of categories, so that tables can be stacked."""
    return cpgs.select(
        (pl.col(name) if name in cpgs.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in COLUMNS.items()
    )


def absent_sites(dataset: Dataset, layout: Layout, genome: GenomeOptions) -> pl.DataFrame:
    """A row for each of `layout.absent()`. What `with_clock_sites` noted is not looked up again."""
    absent = layout.probes.gather(layout.absent()).rename("probe_id")
    known = pl.DataFrame(dataset.meta.get("clock_sites"), schema=COLUMNS)
    unknown = absent.filter(~absent.is_in(known["probe_id"].implode()))
    # With no position in the matrix there are no neighbours to find.
    if len(unknown) and "pos" in dataset.cpgs.columns and dataset.cpgs["pos"].is_not_null().any():
        known = pl.concat(
            [
                known,
                plain_sites(
                    annotate(
                        Dataset(dataset.betas, dataset.samples, unknown.to_frame(), meta=dataset.meta), genome
                    ).cpgs
                ),
            ]
        )
    return absent.to_frame().join(known, "probe_id", "left", maintain_order="left")


def with_clock_sites(dataset: Dataset, genome: GenomeOptions, options: ClockOptions | None = None) -> Dataset:
    """Note these positions in the record. Scoring the saved dataset then gives the same table with no annotation."""
    sites = absent_sites(dataset, Layout.of(dataset, options or ClockOptions()), genome)
    return dataset.with_meta(clock_sites=sites.to_dict(as_series=False)) if sites.height else dataset

"""Positions for the clock CpGs that a matrix lacks, so that their neighbours can help to fill them."""

import polars as pl

from methylfill.annotation.annotate import locate
from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset
from methylfill.scoring.layout import ClockProbes
from methylfill.scoring.options import ClockOptions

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


def absent_sites(dataset: Dataset, layout: ClockProbes, genome: GenomeOptions) -> pl.DataFrame:
    """A row for each of `layout.absent()`. What `with_clock_sites` noted holds until the annotation changes."""
    absent = layout.probes.gather(layout.absent()).rename("probe_id")
    noted = dataset.record.get("clock_sites")
    known = pl.DataFrame(noted["sites"] if noted and noted["files"] == _files(dataset) else None, schema=COLUMNS)
    unknown = absent.filter(~absent.is_in(known["probe_id"].implode()))
    # With no position in the matrix there are no neighbours to find.
    if len(unknown) and "pos" in dataset.cpgs.columns and dataset.cpgs["pos"].count():
        known = pl.concat([known, plain_sites(locate(unknown, dataset, genome))])
    return absent.to_frame().join(known, "probe_id", "left", maintain_order="left")


def with_clock_sites(dataset: Dataset, genome: GenomeOptions, options: ClockOptions | None = None) -> Dataset:
    """Note these positions in the record. Scoring the saved dataset then gives the same table with no annotation."""
    sites = absent_sites(dataset, ClockProbes.of(dataset, options or ClockOptions()), genome)
    if sites.is_empty():
        return dataset
    return dataset.with_record(clock_sites={"files": _files(dataset), "sites": sites.to_dict(as_series=False)})


def _files(dataset: Dataset) -> list[str]:
    return sorted({file["sha256"] for file in dataset.record.get("annotation", {}).get("files", [])})

"""Positions for the clock CpGs that a matrix lacks, so that their neighbours can help to fill them."""

import polars as pl

from methylfill.core.dataset import Dataset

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


def noted_sites(dataset: Dataset) -> pl.DataFrame:
    """What `with_sites` noted. It holds until the annotation changes."""
    noted = dataset.record.get("clock_sites")
    return pl.DataFrame(noted["sites"] if noted and noted["files"] == _files(dataset) else None, schema=COLUMNS)


def with_sites(dataset: Dataset, sites: pl.DataFrame) -> Dataset:
    """Note these positions in the record. Scoring the saved dataset then gives the same table with no annotation."""
    if sites.is_empty():
        return dataset
    return dataset.with_record(clock_sites={"files": _files(dataset), "sites": sites.to_dict(as_series=False)})


def _files(dataset: Dataset) -> list[str]:
    return sorted({file["sha256"] for file in dataset.record.get("annotation", {}).get("files", [])})

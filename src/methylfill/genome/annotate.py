"""The annotate stage: give each CpG its position and its place among the islands."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from methylfill.dataset import Dataset
from methylfill.genome.options import GenomeOptions


def annotate(dataset: Dataset, options: GenomeOptions) -> Dataset:
    if options.annotation is None:
        parts = pl.col("probe_id").str.extract_groups(r"^(?<chrom>chr\w+):(?<pos>\d+)$")
        cpgs = dataset.cpgs.select("probe_id", parts.alias("parts")).unnest("parts").cast({"pos": pl.Int32})
        return dataset if "pos" in dataset.cpgs.columns else replace(dataset, cpgs=cpgs)
    table = pl.read_csv(options.annotation, separator="\t").cast({"pos": pl.Int32})
    table = table.with_columns(pl.col(r"^relation$").str.replace("^[NS]_", ""))
    return replace(dataset, cpgs=dataset.cpgs.select("probe_id").join(table, "probe_id", "left", maintain_order="left"))


def write_annotation(dataset: Dataset, path: Path) -> None:
    dataset.cpgs.write_csv(path, separator="\t")

"""The tables in a qc folder."""

import numpy as np
import polars as pl

from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.values import BIN_CENTRES, density
from methylfill.quality.check import Quality
from methylfill.quality.findings import findings


def sheet(quality: Quality) -> pl.DataFrame:
    """A sheet for --samples that changes no result. It must name every sample of the input, filtered out or not."""
    dropped = quality.dataset.record.get("filters", {}).get("dropped_samples", {})
    rest = pl.DataFrame(list(dropped.items()), {"sample_id": pl.String, "platform": pl.String}, orient="row")
    kept = quality.dataset.samples.select("sample_id", "platform", pl.exclude("sample_id", "platform"))
    return pl.concat([kept, rest], how="diagonal")


def gap_kinds(quality: Quality) -> pl.DataFrame:
    return pl.DataFrame(list(quality.missing.totals.items()), ["kind", "cells"], orient="row")


def cpg_qc(quality: Quality) -> pl.DataFrame:
    present, missing = quality.gaps.present.sum(axis=0, dtype=np.int32), quality.missing.by_cpg
    classes = ["not_methylation", "complete", "unshared", "block", "sporadic"]
    cases = [~quality.sites.methylation, missing == 0, present == 0, present < len(quality.gaps.group_names)]
    kind = np.select(cases, np.arange(len(cases), dtype=np.uint8), np.uint8(len(cases)))
    cpgs = quality.dataset.cpgs
    table = cpgs.select("probe_id").with_columns(
        missing_samples=missing, platforms=present, kind=pl.Series(classes, dtype=pl.Enum(classes)).gather(kind)
    )
    return table.with_columns(cpgs["r2"]) if "r2" in cpgs.columns else table


def sample_qc(quality: Quality) -> pl.DataFrame:
    return quality.samples


def associations(quality: Quality) -> pl.DataFrame:
    return quality.associations


def groups(quality: Quality) -> pl.DataFrame:
    counts = [kind.name.lower() for kind in (Source.MEASURED, *GAP_KINDS)]
    table = quality.samples.group_by("platform", maintain_order=True).agg(
        pl.len().alias("samples"),
        pl.col(counts).sum(),
        pl.col("dropout").median().round(6).alias("median_dropout"),
        pl.col("failed").sum(),
    )
    return table.insert_column(2, pl.Series("cpgs", quality.gaps.present.sum(axis=1)))


def shared_cpgs(quality: Quality) -> np.ndarray:
    """groups × groups: CpGs that both have."""
    present = np.packbits(quality.gaps.present, axis=1)
    return np.array([np.bitwise_count(present & row).sum(axis=1, dtype=np.int64) for row in present])


def overlap(quality: Quality) -> pl.DataFrame:
    names = pl.DataFrame({"platform": quality.gaps.group_names})
    pairs = names.join(names.rename({"platform": "other_platform"}), how="cross", maintain_order="left_right")
    return pairs.with_columns(shared_cpgs=shared_cpgs(quality).ravel())


def densities(quality: Quality) -> pl.DataFrame:
    table = pl.DataFrame(density(quality.values.histograms).round(4), [f"{x:.2f}" for x in BIN_CENTRES], orient="row")
    return table.insert_column(0, quality.samples["sample_id"])


def warnings(quality: Quality) -> pl.DataFrame:
    rows = [(level, code, message) for code, message, level in findings(quality)]
    return pl.DataFrame(rows, dict.fromkeys(("level", "code", "message"), pl.String), orient="row")

"""Bring one file's rows to one row per CpG, under the ids that all platforms share."""

from dataclasses import replace

import polars as pl

from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.renames import find_renames, rename
from methylfill.core.dataset import Dataset
from methylfill.core.platforms import SEQUENCING
from methylfill.core.positions import all_sites
from methylfill.core.probes import collapse, detect_platform, without_suffixes
from methylfill.core.sites import NOT_METHYLATION


def prepare(part: Dataset, options: GenomeOptions) -> Dataset:
    """`record["platforms"]` then describes the file: its `platform` (None if unknown), its `samples`, the number of
    methylation `probes` that it lists, and whether its ids were `suffixed`. A prepared dataset comes back as it is.
    """
    if "platforms" in part.record:
        return part
    rows = part.shape[1]
    name: str | None
    if all_sites(part.cpgs["probe_id"]):
        part = part if part.depth is not None and "pos" in part.cpgs.columns else collapse(part)
        name, suffixed, probes = SEQUENCING, False, part.shape[1]
    else:
        ids, suffixed = without_suffixes(part.cpgs["probe_id"])
        part = collapse(replace(part, cpgs=part.cpgs.with_columns(ids)))
        platform = detect_platform(part.cpgs["probe_id"], suffixed)
        name = platform.name if platform else None
        part = _follow_renames(part, name, suffixed, options)
        probes = part.shape[1] - int(part.cpgs["probe_id"].str.contains(NOT_METHYLATION).sum())
    if part.shape[1] < rows:
        message = f"{title(part)}: replicates were averaged, which made {part.shape[1]:,} CpGs of {rows:,} rows."
        part = part.with_notice("replicates", message, "info")
    samples = part.samples["sample_id"].to_list()
    return part.with_record(platforms=[{"platform": name, "samples": samples, "probes": probes, "suffixed": suffixed}])


def title(part: Dataset) -> str:
    files = [str(entry["file"]) for entry in part.record.get("inputs", [])]
    return "The input" if not files else files[0] + (f" and {len(files) - 1} more" if len(files) > 1 else "")


def _follow_renames(part: Dataset, platform: str | None, suffixed: bool, options: GenomeOptions) -> Dataset:
    renames = find_renames(part.cpgs["probe_id"], platform, suffixed, options)
    if renames is None:
        return part.with_notice(
            "renames-unknown",
            "EPICv2 and MSA renamed some older probes. With no annotation at hand they keep their new ids, so clocks "
            "and other platforms do not find them. Give --annotation or --annotation-dir.",
        )
    return with_renames(part, renames)


def with_renames(part: Dataset, renames: pl.DataFrame) -> Dataset:
    cpgs = rename(part.cpgs, renames)
    if cpgs is part.cpgs:
        return part
    changed = cpgs.select("measured_as", "probe_id").drop_nulls()
    message = (
        f"{title(part)}: {changed.height:,} renamed probes go by their older ids, such as {changed.row(0)[1]} for "
        f"{changed.row(0)[0]}. The annotation's measured_as column lists them."
    )
    return collapse(replace(part, cpgs=cpgs)).with_notice("renamed", message, "info")

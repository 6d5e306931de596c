"""Detection p-values in a matrix of their own, as minfi's detectionP gives them."""

from dataclasses import replace

import numpy as np

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Grid, allocate, sample_blocks, take
from methylfill.core.phrases import count, listing
from methylfill.core.positions import all_sites
from methylfill.core.probes import collapse, rows_of
from methylfill.formats.matrices.excerpt import excerpt_of
from methylfill.formats.matrices.zeros import look_like_p_values
from methylfill.formats.options import ReadOptions
from methylfill.formats.samples.sheet import match_names


def note_failures(dataset: Dataset, name: str, failures: int, limit: float) -> Dataset:
    message = f"{count(failures, 'value')} in {name} failed detection (p > {limit:g}): now missing."
    return dataset.with_notice(f"detection:{name}", message, "info") if failures else dataset


def mask_undetected(parts: list[Dataset], p_values: Dataset, options: ReadOptions) -> list[Dataset]:
    """Samples and probes are matched by name. The p-values may be for only some of the inputs."""
    label, listed = str(options.detection_p_values), p_values.samples["sample_id"].to_list()
    if not look_like_p_values(excerpt_of(p_values.betas), named_so=True):
        raise MethylfillError(
            f"{label}: most values are above 0.05, so these are no detection p-values. Check the file."
        )
    matches = [match_names(part.samples["sample_id"].to_list(), listed) for part in parts]
    if not any(matches):
        raise MethylfillError(f"{label}: its samples, {listing(listed)}, are not in the data. Make the names agree.")
    return [
        _masked(label, part, p_values, rows, options) if rows and not all_sites(part.cpgs["probe_id"]) else part
        for part, rows in zip(parts, matches, strict=True)
    ]


def _aligned(label: str, part: Dataset, p_values: Dataset, rows: dict[str, int]) -> Grid:
    names, ids = part.samples["sample_id"], part.cpgs["probe_id"]
    if absent := [name for name in names if name not in rows]:
        raise MethylfillError(f"{label}: there are no p-values for {listing(absent)}. Make the names agree.")
    order = np.array([rows[name] for name in names])
    if ids.equals(p_values.cpgs["probe_id"]):
        return take(p_values.betas, order)
    p_values = collapse(p_values)
    columns = rows_of(ids, p_values.cpgs["probe_id"])
    # minfi lists no SNP probes here.
    if len(untested := ids.filter(columns.is_null() & ~ids.str.starts_with("rs"))):
        raise MethylfillError(f"{label}: there are no p-values for {listing(untested)}. Give those of the same array.")
    aligned = take(p_values.betas, order, columns.fill_null(0).to_numpy())
    for block in sample_blocks(aligned.shape) if columns.has_nulls() else ():
        aligned[block, :] = aligned[block, :] * columns.is_not_null().to_numpy()
    return aligned


def _masked(label: str, part: Dataset, p_values: Dataset, rows: dict[str, int], options: ReadOptions) -> Dataset:
    name, limit = part.record["inputs"][0]["file"], options.detection_limit()
    if part.record.get("stages"):
        raise MethylfillError(f"{name}: it is filled already. Give --detection-p-values with the measured values.")
    aligned, failures = _aligned(label, part, p_values, rows), 0
    betas = allocate(part.shape, np.float32)
    for block in sample_blocks(part.shape):
        values = part.measured(block)
        failed = (aligned[block, :] > np.float32(limit)) & ~np.isnan(values)
        betas[block, :] = np.where(failed, np.float32(np.nan), values)
        failures += int(np.count_nonzero(failed))
    return note_failures(replace(part, betas=betas, source=None), name, failures, limit)

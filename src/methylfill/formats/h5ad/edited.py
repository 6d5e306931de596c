"""A result that was edited, cut or concatenated since we wrote it."""

from dataclasses import replace
from typing import Any

import numpy as np

from methylfill.core.dataset import ESTIMATED, GAP_KINDS, WITH_VALUE, Dataset, Source
from methylfill.core.grid import sample_blocks
from methylfill.core.phrases import count
from methylfill.core.record import FillingRecord
from methylfill.core.watermark import has_watermark
from methylfill.formats.matrices.excerpt import excerpt_of
from methylfill.formats.matrices.marks import without_marks
from methylfill.formats.matrices.zeros import settle_zeros
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.layers import with_multipliers
from methylfill.text.input_file import InputFile

MULTIPLIERS = "interval_multiplier"  # In obsm, which outlasts the concatenation that drops the record.
UNMARKED = 255  # An outer join gives no source to the samples that it adds.
UNRECORDED = "an earlier run"


def reconcile(source: InputFile, dataset: Dataset, multipliers: Any, options: ReadOptions) -> Dataset:
    """A value counts as measured only if the source layer says so, or never knew the cell. Changes the grids."""
    assert dataset.source is not None
    if not dataset.record:  # A concatenation, in which anndata may have put zeros for gaps.
        unfilled = np.where(np.isin(excerpt_of(dataset.source), GAP_KINDS), np.nan, excerpt_of(dataset.betas))
        dataset = settle_zeros(source, dataset, unfilled, "beta", options)
    assert dataset.source is not None
    counts, dropped = np.zeros(len(Source), np.int64), 0
    for block in sample_blocks(dataset.shape):
        betas, origins = dataset.betas[block, :], dataset.source[block, :]
        origins = np.where(origins == UNMARKED, np.uint8(Source.MEASURED), origins)
        if origins.max() >= len(Source):
            raise source.error("the layer `source` does not hold methylfill's codes. Rename or remove it.")
        empty, has_value = np.isnan(betas), np.isin(origins, WITH_VALUE)
        dropped += int(np.count_nonzero(~empty & ~has_value))
        origins = np.where(empty & has_value, np.uint8(Source.MISSING), origins)
        dataset.betas[block, :], dataset.source[block, :] = np.where(has_value, betas, np.float32(np.nan)), origins
        counts += np.bincount(origins.ravel(), minlength=len(Source))
    if has_watermark(np.where(excerpt_of(dataset.source) == Source.MEASURED, excerpt_of(dataset.betas), np.nan)):
        dataset = without_marks(source, dataset, options, "its layer `source` calls some of them measured")
    if "cells" in dataset.record or counts[list(ESTIMATED)].any():
        dataset = dataset.with_record(cells={origin.name.lower(): int(counts[origin]) for origin in Source})
    if dropped:
        message = f"{source.file_name} has {count(dropped, 'value')} where nothing was measured: now missing again."
        dataset = dataset.with_notice(f"unmeasured:{source.file_name}", message)
    return _with_stages(dataset, counts, multipliers)


def _with_stages(dataset: Dataset, counts: np.ndarray, multipliers: Any) -> Dataset:
    """Every kind of gap that is filled gets an entry in the record, even if its method is no longer known."""
    stages = {
        kind.name.lower(): FillingRecord(method=UNRECORDED, options={}, seed=0, reference=None, gaps=int(counts[kind]))
        for kind in GAP_KINDS
        if counts[kind]
    }
    if not stages:
        return dataset
    dataset = replace(dataset, record=dataset.record | {"stages": stages | dataset.record.get("stages", {})})
    fits = multipliers is not None and multipliers.shape == (dataset.shape[0], len(GAP_KINDS))
    return with_multipliers(dataset, np.asarray(multipliers, np.float64)) if fits else dataset

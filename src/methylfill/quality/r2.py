"""How well the filled values of each CpG follow the true differences between samples, as an R².

An estimate that is right on average varies by what it knows, and errs by what it does not. So R² is the filled
values' variance, over that plus their squared standard error. Genotype imputers rate their variants in this way.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.grid import ALL, Floats, Mask, allocate, cpg_blocks, work_blocks
from methylfill.core.intervals import NORMAL_MULTIPLIER
from methylfill.core.numerics import Doubles, ratio
from methylfill.core.parallel import thread_map

FEWEST_SAMPLES = 3


def with_r2(dataset: Dataset) -> Dataset:
    """`r2` is 1 for a CpG with no gap, and null where no value was filled with an error bar."""
    if dataset.error is None or dataset.shape[0] < FEWEST_SAMPLES:
        return dataset
    # A few gross errors inflate a standard error. The width of the 90% interval shows what the errors mostly are.
    scales = np.zeros(len(Source))
    for kind in GAP_KINDS:
        stage = dataset.record.get("stages", {}).get(kind.name.lower())
        scales[kind] = stage.get("interval_multiplier", NORMAL_MULTIPLIER) / NORMAL_MULTIPLIER if stage else 1
    blocks = thread_map(lambda block: _r2(dataset, block, scales), cpg_blocks(dataset.shape))
    r2 = pl.Series("r2", np.concatenate(list(blocks)), nan_to_null=True).round(3)
    if "r2" in dataset.cpgs.columns and dataset.cpgs["r2"].dtype.is_float():
        r2 = r2.fill_null(dataset.cpgs["r2"])  # A CpG that --min-r2 emptied keeps the reason.
    return replace(dataset, cpgs=dataset.cpgs.with_columns(r2))


def _r2(dataset: Dataset, block: slice, scales: Doubles) -> Floats:
    assert dataset.error is not None
    betas, sources, width = dataset.betas[:, block], dataset.sources(ALL, block), block.stop - block.start
    measured = (sources == np.uint8(Source.MEASURED)) | (sources == np.uint8(Source.DENOISED))
    rows, cpgs = np.divmod(np.flatnonzero(~measured), width)
    errors = dataset.error[:, block][rows, cpgs] * scales[sources[rows, cpgs]]
    n_measured = len(betas) - np.bincount(cpgs, minlength=width)
    rows, cpgs, errors = (each[errors > 0] for each in (rows, cpgs, errors))
    values = betas[rows, cpgs].astype(np.float64)
    n_filled, total, squares, squared_errors = (
        np.bincount(cpgs, each, width) for each in (None, values, values**2, errors**2)
    )

    # The step from the measured values' mean is one more difference, and the only one where a single cell was filled.
    mean, has_measured = total / n_filled.clip(1), n_measured > 0
    step = mean - betas.sum(axis=0, where=measured) / n_measured.clip(1)
    signal = ratio((squares - total * mean).clip(0) + step**2 * has_measured, n_filled - 1 + has_measured)
    # The error of the CpG's own level is the same in every sample, and hides no difference.
    noise = ratio(squared_errors, n_filled) * np.where(has_measured, n_measured / (n_measured + 1), 1)
    return np.where(n_measured == len(betas), 1, signal / (signal + noise)).astype(np.float32)


def without_low_r2(dataset: Dataset, least: float) -> Dataset:
    """Empty the filled cells of CpGs below this `r2`. A CpG with gaps that a later stage will fill waits for it."""
    if "r2" not in dataset.cpgs.columns or dataset.error is None:
        return dataset
    low: Mask = (dataset.cpgs["r2"] < least).fill_null(False).to_numpy(writable=True)
    for block in work_blocks(dataset.shape):
        low &= ~(dataset.sources(block) == np.uint8(Source.MISSING)).any(axis=0)
    betas, error, source = (allocate(dataset.shape, dtype) for dtype in (np.float32, np.float32, np.uint8))
    counts = np.zeros(len(Source), np.int64)
    for block in work_blocks(dataset.shape):
        sources = dataset.sources(block)
        emptied = np.isin(sources, GAP_KINDS) & low
        betas[block, :] = np.where(emptied, np.float32(np.nan), dataset.betas[block, :])
        error[block, :] = np.where(emptied, np.float32(0), dataset.error[block, :])
        source[block, :] = sources = np.where(emptied, np.uint8(Source.TOO_UNCERTAIN), sources)
        counts += np.bincount(sources.ravel(), minlength=len(Source))
    cells = {code.name.lower(): int(counts[code]) for code in Source}
    return replace(dataset, betas=betas, error=error, source=source).with_record(cells=cells, min_r2=least)

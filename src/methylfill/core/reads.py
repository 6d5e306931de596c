"""Sequenced values: their read noise, and the raw shares behind denoised ones."""

from dataclasses import replace

import numpy as np

from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import Floats, Ints, allocate, work_blocks


def read_noise(betas: Floats, depth: Ints) -> Floats:
    """The binomial standard error √(p (1 - p) / n) of shares of n reads; 0 where there is no read.

    p = (methylated + ½) / (n + 1), so that a share of 0 or 1 is not taken for exact.
    """
    reads = depth.astype(np.float32)
    share = (betas.clip(0, 1) * reads + 0.5) / (reads + 1)
    return np.where(depth > 0, np.sqrt(share * (1 - share) / np.maximum(reads, 1)), np.float32(0))


def as_sequenced(dataset: Dataset) -> Dataset:
    """The dataset with each denoised cell a measured one again: its own share of methylated reads.

    Denoised values borrow from neighbours and other samples, so nothing may learn from them or test them.
    """
    if dataset.source is None or dataset.depth is None or dataset.methylated is None:
        return dataset
    if not any((dataset.sources(block) == np.uint8(Source.DENOISED)).any() for block in work_blocks(dataset.shape)):
        return dataset
    betas, error, source = (allocate(dataset.shape, dtype) for dtype in (np.float32, np.float32, np.uint8))
    for block in work_blocks(dataset.shape):
        sources, depth = dataset.sources(block), dataset.depth[block, :]
        denoised = sources == np.uint8(Source.DENOISED)
        shares = dataset.methylated[block, :] / np.maximum(depth, 1)
        errors = np.float32(0) if dataset.error is None else dataset.error[block, :]
        betas[block, :] = np.where(denoised, shares, dataset.betas[block, :])
        error[block, :] = np.where(denoised, read_noise(shares, depth), errors)
        source[block, :] = sources * ~denoised
    dataset = replace(dataset, betas=betas, error=error, source=source)
    if counts := dataset.record.get("cells"):
        return dataset.with_record(cells=counts | {"measured": counts["measured"] + counts["denoised"], "denoised": 0})
    return dataset


def with_values_of(denoised: Dataset, later: Dataset) -> Dataset:
    """The reverse of `as_sequenced`, for a dataset whose tables and record have grown since."""
    if "denoised" not in denoised.record:
        return later
    dataset = replace(later, betas=denoised.betas, error=denoised.error, source=denoised.source)
    return dataset.with_record(cells=denoised.record["cells"])

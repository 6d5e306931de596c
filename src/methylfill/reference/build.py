"""Make a panel from a cohort: a dataset of a few nameless donors, stored as an h5ad."""

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import find_gaps
from methylfill.core.grid import Ints, Mask, allocate, sample_blocks
from methylfill.core.record import Record
from methylfill.core.sex import LETTERS, MALE
from methylfill.core.sites import Sites
from methylfill.reference.donors import choose_donors

PANEL_VERSION = 1
KEPT_COLUMNS = ("probe_id", "probe", "chrom", "pos")


def build_panel(dataset: Dataset, most: int) -> Dataset:
    """Only measured methylation is kept: no filled value, no SNP probe, and nothing of the sheet but the sex."""
    sites = Sites.of(dataset.cpgs)
    gaps = find_gaps(dataset, sites)
    donors = choose_donors(dataset, sites, gaps, most)
    male = gaps.sex[donors] == MALE

    def had_by(rows: Ints) -> Mask:
        return ~np.unpackbits(np.bitwise_and.reduce(gaps.missing_bits[rows]), count=dataset.shape[1]).view(np.bool_)

    columns = np.flatnonzero(np.where(sites.on_y, had_by(donors[male]), had_by(donors)) & sites.methylation)
    if not len(columns):
        raise MethylfillError("The cohort has no measured methylation value. Make the panel from one that has.")
    betas = allocate((len(donors), len(columns)), np.float32)
    for block in sample_blocks(dataset.shape):
        if len(rows := np.flatnonzero((donors >= block.start) & (donors < block.stop))):
            values = dataset.measured(block)[donors[rows] - block.start].take(columns, axis=1)
            values[np.ix_(~male[rows], sites.on_y[columns])] = np.nan
            betas[rows, :] = values
    samples = pl.DataFrame(
        {
            "sample_id": [f"donor{number + 1}" for number in range(len(donors))],
            "sex": [LETTERS[code] for code in gaps.sex[donors].tolist()],
        },
        schema={"sample_id": pl.String, "sex": pl.String},
    )
    cpgs = dataset.cpgs.select(name for name in KEPT_COLUMNS if name in dataset.cpgs.columns)[columns]
    record = Record(
        panel={"version": PANEL_VERSION, "cohort_size": dataset.shape[0]}, genome=dataset.record.get("genome")
    )
    return Dataset(betas, samples, cpgs, record=record)

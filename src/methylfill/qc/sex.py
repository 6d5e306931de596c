"""Each sample's sex."""

import numpy as np

from methylfill.dataset import Dataset
from methylfill.genome.sites import Sites
from methylfill.grid import Ints

UNKNOWN, FEMALE, MALE = 0, 1, 2


def sample_sex(dataset: Dataset, sites: Sites) -> Ints:
    """UNKNOWN, FEMALE or MALE per sample."""
    stated = dataset.samples["sex"] if "sex" in dataset.samples.columns else [None] * dataset.shape[0]
    return np.array([{"F": FEMALE, "M": MALE}.get(sex or "", UNKNOWN) for sex in stated], np.int8)

"""Sequenced samples among arrays, with reads drawn from known values."""

import numpy as np
import polars as pl
import pytest

from methylfill.bridging.options import BridgeOptions
from methylfill.core.dataset import Dataset
from methylfill.quality.check import check_quality
from methylfill.stages.bridging import bridge

ARRAYS, CPGS = 30, 2000


def shift_of(sequenced, reads, bias):
    random = np.random.default_rng(0)
    betas = random.uniform(0.15, 0.75, CPGS) + random.normal(0, 0.02, (ARRAYS + sequenced, CPGS))
    depth = np.zeros(betas.shape, np.uint16)
    depth[ARRAYS:] = reads
    betas[ARRAYS:] = random.binomial(reads, betas[ARRAYS:] + bias) / reads
    platforms = ["array"] * ARRAYS + ["reads"] * sequenced
    samples = pl.DataFrame({"sample_id": [f"S{row}" for row in range(len(betas))], "platform": platforms})
    cpgs = pl.DataFrame({"probe_id": [f"cg{number:08}" for number in range(CPGS)]})
    dataset = Dataset(betas.astype(np.float32), samples, cpgs, depth=depth)
    return bridge(check_quality(dataset), BridgeOptions()).record["bridge"]["shifts"][0]


@pytest.mark.parametrize(("sequenced", "reads"), [(1, 12), (3, 12), (3, 2), (10, 1), (40, 12)])
def test_read_noise_is_no_shift(sequenced, reads):
    shift = shift_of(sequenced, reads, bias=0)
    assert not shift["shifted"]
    assert shift["size"] < 0.005


@pytest.mark.parametrize("sequenced", [1, 3, 40])
def test_a_bias_is_found_through_read_noise(sequenced):
    shift = shift_of(sequenced, 12, bias=0.1)
    assert shift["shifted"]
    # Where one library's noise dwarfs the bias, the size is understated.
    assert shift["size"] == pytest.approx(0.1, abs=0.03 if sequenced == 1 else 0.02)

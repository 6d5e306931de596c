"""What many test files share."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from methylfill.core.dataset import Dataset

ROOT = Path(__file__).resolve().parent.parent


def shared(name):
    """A path in the folder of real data beside the checkout. Skips the test where it is absent."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


def methylfill(*arguments, check=True, **options):
    """Run the real command in its own process."""
    command = [sys.executable, "-m", "methylfill", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert not check or done.returncode == 0, done.stderr
    return done


def dataset_of(betas, samples=None, **cpg_columns):
    """A dataset from a samples × CpGs array, with any columns of the sheet and of the annotation."""
    betas = np.array(betas, np.float32)
    sheet = {"sample_id": [f"s{number}" for number in range(len(betas))]} | (samples or {})
    cpgs = {"probe_id": [f"site{number}" for number in range(betas.shape[1])]} | cpg_columns
    return Dataset(betas, pl.DataFrame(sheet), pl.DataFrame(cpgs))

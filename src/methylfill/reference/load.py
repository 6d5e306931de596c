"""Find the reference that an option names, and line it up with a dataset."""

import hashlib
from pathlib import Path

import numpy as np

from methylfill.data.bundled import bundled, bundled_path
from methylfill.dataset import Dataset
from methylfill.qc.sex import UNKNOWN
from methylfill.reference.align import match_probes
from methylfill.reference.panel import Panel


def load_panel(reference: str, dataset: Dataset) -> Panel | None:
    """`reference` is "blood", "none" or a file. Blood gives None too, where it has none of the dataset's CpGs."""
    if reference == "none":
        return None
    blood = bundled("blood")
    ours, theirs = match_probes(dataset.cpgs, blood["probe_id"])
    if not len(ours):
        return None
    betas = np.full((1, dataset.shape[1]), np.nan, np.float32)
    betas[0, ours] = blood["beta"].to_numpy()[theirs]
    return Panel(betas, np.array([UNKNOWN], np.int8), "blood", _checksum(bundled_path("blood")))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

"""Find the reference that an option names, and line it up with a dataset."""

import hashlib
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from methylfill.annotation.options import GenomeOptions
from methylfill.core import grid
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Ints, sample_blocks
from methylfill.core.name_matching import match, match_probes, on_probes, probe_names
from methylfill.core.panel import Panel
from methylfill.core.sex import UNKNOWN, sample_sex
from methylfill.core.sites import Sites
from methylfill.data.bundled import bundled, bundled_path
from methylfill.formats.options import ReadOptions
from methylfill.reference.build import PANEL_VERSION, build_panel
from methylfill.reference.options import DONORS


def load_panel(reference: str, dataset: Dataset) -> Panel | None:
    """`reference` is "blood", "none" or a file. Blood gives None too, where it has none of the dataset's CpGs."""
    if reference == "none":
        return None
    return _blood(dataset) if reference == "blood" else _from_file(Path(reference), dataset)


def check_reference(reference: str) -> None:
    """Cheap, so that a mistyped name fails before any work, and also where no gap turns out to need a reference."""
    if reference not in ("blood", "none") and not Path(reference).is_file():
        raise MethylfillError(
            f"{reference}: there is no such file. Give --reference a panel or a matrix, or 'blood' or 'none'."
        )


def _blood(dataset: Dataset) -> Panel | None:
    blood = bundled("blood")
    ours, theirs = match_probes(dataset.cpgs, blood["probe_id"])
    if not len(ours):
        return None
    betas = np.full((1, dataset.shape[1]), np.nan, np.float32)
    betas[0, ours] = blood["beta"].to_numpy()[theirs]
    return Panel(
        betas, np.array([UNKNOWN], np.int8), "blood", _checksum(bundled_path("blood")), bundled("age_loadings")
    )


def _from_file(path: Path, dataset: Dataset) -> Panel:
    check_reference(str(path))
    status = path.stat()
    panel, checksum = _read(path.absolute(), (status.st_ino, status.st_size, status.st_mtime_ns))
    ours, theirs = _align(path, dataset, panel)
    # A whole genome has room for only a few donors, and a panel lists its most typical ones first.
    donors = min(panel.shape[0], max(1, grid.MEMORY_CELLS // dataset.shape[1]))
    betas = np.full((donors, dataset.shape[1]), np.nan, np.float32)
    for block in sample_blocks((donors, panel.shape[1])):
        for row, values in zip(betas[block], panel.measured(block), strict=True):
            row[ours] = values[theirs]
    # The dataset's positions can tell a donor's sex where the panel had none.
    aligned = Dataset(betas, panel.samples[:donors], dataset.cpgs)
    return Panel(betas, sample_sex(aligned, Sites.of(dataset.cpgs)), path.name, checksum, bundled("age_loadings"))


@lru_cache(maxsize=1)
def _read(path: Path, identity: tuple[int, ...]) -> tuple[Dataset, str]:
    """Kept, since a run asks for the same reference for its matrix and for its clocks."""
    from methylfill.stages.load import load

    panel = load([path], ReadOptions(), GenomeOptions(offline=True))
    if "panel" not in panel.record:
        panel = build_panel(panel, DONORS)
    elif panel.record["panel"]["version"] > PANEL_VERSION:
        raise MethylfillError(f"{path}: this panel is in a newer format. Upgrade methylfill, or build it again.")
    return panel, _checksum(path)


def _align(path: Path, dataset: Dataset, panel: Dataset) -> tuple[Ints, Ints]:
    """Probes match by name. Sites match by name too unless the builds differ, and match probes by position."""
    builds = dataset.record.get("genome"), panel.record.get("genome")
    named = np.flatnonzero(on_probes(panel.cpgs))
    ours, theirs = match_probes(dataset.cpgs, probe_names(panel.cpgs).gather(named))
    pairs: list[tuple[Ints, Ints]] = [(ours, named[theirs])]
    clash = all(builds) and builds[0] != builds[1]
    if not clash and (len(named) < panel.shape[1] or not on_probes(dataset.cpgs).all()):
        pairs.insert(0, match(*(_site_names(side.cpgs, by_position=all(builds)) for side in (dataset, panel))))
    ours, theirs = (np.concatenate(side) for side in zip(*pairs, strict=True))
    if not len(ours):
        cause = f"it is on {builds[1]} and the data are on {builds[0]}" if clash else "it has none of the data's CpGs"
        raise MethylfillError(
            f"{path}: cannot be the reference: {cause}. Use one with the same probes, or with sites on the same "
            "--genome."
        )
    return ours, theirs


def _site_names(cpgs: pl.DataFrame, *, by_position: bool) -> pl.Series:
    if not by_position or "pos" not in cpgs.columns:
        return cpgs["probe_id"]
    return cpgs.select(pl.coalesce(pl.format("{}:{}", "chrom", "pos"), "probe_id")).to_series()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

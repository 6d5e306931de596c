"""The files that filling needs: a reference, and saved networks."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.panel import Panel, Reference
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.formats.model_file import read_model, write_model
from methylfill.formats.options import ReadOptions
from methylfill.reference.lookup import Blood, Donors
from methylfill.stages.load import load

OFFLINE = GenomeOptions(offline=True)


def fill_gaps(
    dataset: Dataset, options: FillOptions, kinds: Sequence[Source] = GAP_KINDS, genome: GenomeOptions = OFFLINE
) -> Dataset:
    """`fill`, with the files that the options name."""
    return fill(
        dataset,
        options,
        kinds,
        reference=load_reference(options.reference, genome),
        model=read_model(options.model) if options.model else None,
        keep_model=partial(write_model, path=options.save_model) if options.save_model else None,
    )


def check_reference(name: str) -> None:
    """Cheap, so that a mistyped name fails before any work, and also where no gap turns out to need a reference."""
    if name not in ("blood", "none") and not Path(name).is_file():
        raise MethylfillError(
            f"{name}: there is no such file. Give --reference a panel or a matrix, or 'blood' or 'none'."
        )


def load_reference(name: str, genome: GenomeOptions = OFFLINE) -> Reference | None:
    """`name` is "blood", "none" or a file."""
    check_reference(name)
    if name == "none":
        return None
    return Blood() if name == "blood" else _ReferenceFile(Path(name))


class _ReferenceFile:
    """Read at its first use, since most stages of a workflow have no gap that needs it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def panel_for(self, dataset: Dataset) -> Panel:
        status = self._path.stat()
        return _read(self._path, (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)).panel_for(dataset)


@lru_cache(maxsize=1)
def _read(path: Path, identity: tuple[int, ...]) -> Donors:
    """Kept, since a run asks for the same reference for its matrix and for its clocks."""
    cohort = load([path], ReadOptions(), OFFLINE)
    with path.open("rb") as file:
        return Donors.of(cohort, path, hashlib.file_digest(file, "sha256").hexdigest())

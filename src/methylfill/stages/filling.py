"""The files that filling needs: a reference, and saved networks."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from pathlib import Path

import polars as pl

from methylfill.annotation.download import DownloadError
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.store import Store
from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.panel import Panel, Reference
from methylfill.core.platforms import Platform
from methylfill.core.reads import as_sequenced
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.formats.model_file import read_model, write_model
from methylfill.formats.options import ReadOptions
from methylfill.reference.atlas import BLOOD, CONTEXT_PLATFORMS, DOWNLOADS, TISSUES, Atlas
from methylfill.reference.lookup import Donors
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
    if name not in ("atlas", "blood", "none") and not Path(name).is_file():
        raise MethylfillError(
            f"{name}: there is no such file. Give --reference a panel or a matrix, or 'atlas', 'blood' or 'none'."
        )


def load_reference(name: str, genome: GenomeOptions = OFFLINE) -> Reference | None:
    """`name` is "atlas", "blood", "none" or a file, which joins the atlas."""
    check_reference(name)
    if name == "none":
        return None
    if name == "blood":
        return Atlas(name, [BLOOD], lambda _: None, lambda _: None)
    store = Store(genome)
    atlas = Atlas("atlas", TISSUES, partial(_if_at_hand, store.resource), partial(_if_at_hand, store.context))
    return atlas if name == "atlas" else _ReferenceFile(Path(name), atlas)


def fetch_atlas(platforms: Collection[Platform], dataset: Dataset | None, genome: GenomeOptions) -> None:
    """Download what the atlas needs for these human platforms, and for this dataset."""
    store = Store(genome)
    for profile in DOWNLOADS if platforms else ():
        _if_at_hand(store.resource, profile)
    # Any array but the two oldest has probes beyond the profiles.
    for platform in CONTEXT_PLATFORMS if {each.name for each in platforms} - {"27k", "450k"} else ():
        _if_at_hand(store.context, platform)
    if dataset and (atlas := load_reference("atlas", genome)):
        atlas.panel_for(dataset)


def _if_at_hand[T](look_up: Callable[[T], pl.DataFrame | None], key: T) -> pl.DataFrame | None:
    """The atlas can do without any download. The record says what it had."""
    try:
        return look_up(key)
    except DownloadError:
        return None


class _ReferenceFile:
    """Read at its first use, since most stages of a workflow have no gap that needs it."""

    def __init__(self, path: Path, atlas: Atlas) -> None:
        self._path, self._atlas = path, atlas

    def panel_for(self, dataset: Dataset) -> Panel:
        status = self._path.stat()
        donors = _read(self._path, (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns))
        return donors.panel_for(dataset).joined_by(self._atlas.panel_for(dataset))


@lru_cache(maxsize=1)
def _read(path: Path, identity: tuple[int, ...]) -> Donors:
    """Kept, since a run asks for the same reference for its matrix and for its clocks."""
    cohort = as_sequenced(load([path], ReadOptions(), OFFLINE))
    with path.open("rb") as file:
        return Donors.of(cohort, path, hashlib.file_digest(file, "sha256").hexdigest())

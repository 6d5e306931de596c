"""`annotation fetch`: put in one folder all that later runs will look up."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from methylfill.annotation.annotate import annotate
from methylfill.annotation.manifests import find_manifests
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.renames import NEWER, OLDER
from methylfill.annotation.store import Preparing, Store
from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import PLATFORMS, Platform, platform_named
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import read_inputs
from methylfill.formats.writing.atomic import atomic_folder
from methylfill.scoring.entry import HUMAN, MOUSE, ClockEntry
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.registry import CLOCKS
from methylfill.scoring.selection import worth_downloading
from methylfill.scoring.subjects import evident_species
from methylfill.stages.alone import without_values
from methylfill.stages.filling import fetch_atlas
from methylfill.stages.load import assemble
from methylfill.stages.scoring import download_weights


def fetch(wanted: Sequence[Path], folder: Path | None, reading: ReadOptions, genome: GenomeOptions) -> Path:
    """`wanted` has data files, platform names or `all`; nothing means all. Returns the folder."""
    options = Preparing(genome, folder)
    store = Store(options)
    if store.destination is None:
        raise MethylfillError("There is no home folder for a cache. Give --output, or set XDG_CACHE_HOME.")
    words = [str(word).split(",") for word in wanted or [Path("all")]]
    named = [not Path(",".join(w)).is_file() and all(n == "all" or platform_named(n) for n in w) for w in words]
    names = [name for word, is_named in zip(words, named, strict=True) if is_named for name in word]
    inputs = [path for path, is_named in zip(wanted, named, strict=False) if not is_named]
    with atomic_folder(store.destination):
        pass  # The folder exists even if nothing is needed, and is known to be writable before any download.
    platforms = list(PLATFORMS.values() if "all" in names else filter(None, map(platform_named, names)))
    for platform in platforms:
        _fetch_platform(platform, store, genome.build, required="all" not in names)
    if names and genome.build:
        store.islands(genome.build)
    resources, species = set(), {MOUSE if platform.name == "mm285" else HUMAN for platform in platforms}
    dataset = None
    if inputs:
        read = read_inputs(inputs, reading, partial(find_manifests, options))
        parts = [without_values(part, str(number)) for number, part in enumerate(read)]
        dataset = annotate(assemble(parts, ReadOptions(), options), options)
        resources = worth_downloading(dataset, _clocks_for({evident_species(dataset)}), ClockOptions())
    resources |= {entry.resource for entry in _clocks_for(species) if entry.resource}
    # A run says which weights it lacks, and scores the other clocks.
    download_weights(resources, options)
    fetch_atlas([platform for platform in platforms if platform.name != "mm285"], dataset, options)
    return store.destination


def _clocks_for(species: Collection[str | None]) -> list[ClockEntry]:
    return [entry for entry in CLOCKS.values() if entry.species in species or None in species]


def _fetch_platform(platform: Platform, store: Store, build: str | None, required: bool) -> None:
    """The older arrays come with the newer ones, whose renamed probes they tell."""
    build = build if build in platform.builds else platform.builds[0]
    for name in (platform.name, *(OLDER if platform.name in NEWER else ())):
        if store.probes(PLATFORMS[name], build) is None and required:
            raise MethylfillError(
                f"The annotation of {name} is not at hand, and nothing is downloaded under --offline or --annotation."
            )
    store.addresses(platform)
    store.islands(build)

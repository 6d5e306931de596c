"""The bead addresses of an array's probes, for reading its intensities."""

from collections.abc import Iterator
from contextlib import suppress
from math import log
from pathlib import Path

from methylfill.annotation.addresses import address_columns, standard_addresses
from methylfill.annotation.columns import plain
from methylfill.annotation.download import DownloadError
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.store import Store
from methylfill.annotation.tables import ZHOU_HALVES, join_zhou_pair, read_columns, zhou_pair
from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import PLATFORMS
from methylfill.formats.reader import Manifest

# About how many addresses a scan has. This only sets the order in which manifests are tried.
SCAN_SIZES = {
    "27k": 55_300, "450k": 622_399, "epicv1": 1_051_943, "epicv2": 1_105_209, "msa": 384_500, "mm285": 361_821,
    "mammal40": 41_000,
}  # fmt: skip
LIKELY = 0.02  # Within this share of its size, a scan is taken to need that manifest.


def _from_file(path: Path, build: str | None) -> Manifest | None:
    if not path.is_file():
        raise MethylfillError(f"{path}: there is no such file. Check the path of the annotation.")
    table = read_columns(path, address_columns)
    if {plain(name) for name in table.columns} in ZHOU_HALVES:
        with suppress(MethylfillError):  # Addresses need no positions.
            table = join_zhou_pair(*zhou_pair(path, build))
    probes = standard_addresses(table)
    return None if probes is None else Manifest(path.name, probes)


def find_manifests(options: GenomeOptions, addresses: int, platform: str | None = None) -> Iterator[Manifest]:
    """Those that a scan with so many addresses may need, the likeliest first. Each is fetched only when asked for."""
    if options.annotation and (own := _from_file(options.annotation, options.build)):
        yield own
    store = Store(options)
    for name in [platform] if platform else sorted(PLATFORMS, key=lambda name: abs(log(SCAN_SIZES[name] / addresses))):
        try:
            probes = store.addresses(PLATFORMS[name])
        except DownloadError:
            if platform or abs(SCAN_SIZES[name] / addresses - 1) < LIKELY:
                raise
            continue
        if probes is not None:
            yield Manifest(PLATFORMS[name].table, probes)

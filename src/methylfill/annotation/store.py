"""Published annotation, from a prepared folder, from the cache, or else downloaded into the cache.

An entry is one Parquet file that appears by a rename, so parallel jobs need no lock and never see half of one.
"""

import io
import json
import logging
import os
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import polars as pl

from methylfill.annotation import columns, pins
from methylfill.annotation.addresses import standard_addresses
from methylfill.annotation.context import context_table
from methylfill.annotation.download import REMEDY, DownloadError, download, is_remote, local_path
from methylfill.annotation.islands import Islands, build_of, read_islands
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.tables import Annotation, describe, join_zhou_pair, one_row_each
from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import Platform
from methylfill.core.record import FileRecord
from methylfill.core.resource import Resource
from methylfill.formats.writing.atomic import atomic_file

Entry = tuple[pl.DataFrame, list[FileRecord]]  # A table, and the files that it was made from.

FORMAT_VERSION = 1
RESOURCES = "resources"  # The subfolder of a mirror, a prepared folder and the cache.


class Preparing(GenomeOptions):
    """Options under which every entry that is used is also put in a folder."""

    def __init__(self, options: GenomeOptions, folder: Path | None) -> None:
        self.__dict__.update(vars(options), folder=folder)


def cache_folder() -> Path | None:
    base = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    return base / "methylfill" if base.is_absolute() else None


class Store:
    """A look-up gives None if the entry is not at hand and may not be downloaded."""

    def __init__(self, options: GenomeOptions) -> None:
        prepared = options.annotation_dir or os.environ.get("METHYLFILL_ANNOTATION_DIR")
        self.prepared = Path(prepared) if prepared else None
        self.cache = cache_folder()
        self.mirror = (options.mirror or os.environ.get("METHYLFILL_MIRROR", "")).rstrip("/")
        offline = options.offline or os.environ.get("METHYLFILL_OFFLINE", "").lower() not in ("", "0", "false", "no")
        local = bool(self.mirror) and not is_remote(self.mirror)
        self.may_download = options.annotation is None and (local or not offline)
        self.has_local_mirror = local
        self.preparing = isinstance(options, Preparing)
        self.destination: Path | None = getattr(options, "folder", None) or self.cache

    def probes(self, platform: Platform, build: str) -> Annotation | None:
        entry = self._entry(
            f"{platform.name}.{build}.{pins.ZHOU_RELEASE}",
            lambda at: self._probes(platform, build, at),
            self.may_download,
        )
        return entry and Annotation(entry[0], build, "zhou", entry[1])

    def addresses(self, platform: Platform) -> pl.DataFrame | None:
        """A mirror on this machine serves these beside --annotation too, since that may have positions only."""

        def make(scratch: Path) -> Entry:
            paths = self._zhou_files(platform, platform.builds[0], scratch)
            probes = standard_addresses(join_zhou_pair(*paths))
            assert probes is not None
            return probes, [describe(path) for path in paths]

        stem = f"{platform.name}.addresses.{pins.ZHOU_RELEASE}"
        entry = self._entry(stem, make, self.may_download or self.has_local_mirror)
        return entry[0] if entry else None

    def context(self, platform: Platform) -> pl.DataFrame | None:
        """The genomic context of its probes. A mirror on this machine serves it beside --annotation too."""

        def make(scratch: Path) -> Entry:
            source = f"{self._zhou_source}/{platform.table}"
            files = {variable: scratch / name for variable, name in pins.CONTEXT_FILES.items()}
            for path, sha256 in zip(files.values(), pins.CONTEXT_SHA256[platform.name], strict=True):
                download([f"{source}/KYCG/{path.name}"], path, sha256)
            ordering = scratch / f"{platform.table}.ordering.tsv.gz"
            download([f"{source}/{ordering.name}"], ordering, pins.ZHOU_SHA256[ordering.name])
            return context_table(ordering, files), [describe(path) for path in (ordering, *files.values())]

        stem = f"{platform.name}.context.{pins.ZHOU_RELEASE}"
        mirrored = self.has_local_mirror and (local_path(self._zhou_source) / platform.table / "KYCG").is_dir()
        entry = self._entry(stem, make, mirrored or (self.may_download and not self.has_local_mirror))
        return entry[0] if entry else None

    def islands(self, build: str) -> Islands | None:
        entry = self._entry(f"islands.{build}", lambda scratch: self._islands(build, scratch), self.may_download)
        return entry and Islands(entry[0], build, entry[1])

    def resource(self, resource: Resource) -> pl.DataFrame | None:
        """Folders on this machine serve these under --offline and beside --annotation too, if they have the file."""
        folders = [self.prepared, local_path(self.mirror) if self.has_local_mirror else None]
        copies = [path for folder in filter(None, folders) if (path := folder / RESOURCES / resource.name).is_file()]
        remote = f"{self.mirror}/{RESOURCES}/{resource.name}" if self.mirror else resource.url

        def make(scratch: Path) -> Entry:
            path = scratch / resource.name
            download([str(copies[0]) if copies else remote], path, resource.sha256)
            return resource.tabulate(_parse(path)), [describe(path)]

        stem = f"{RESOURCES}/{Path(resource.name).stem}.{resource.sha256[:8]}.v{resource.version}"
        entry = self._entry(stem, make, bool(copies) or (self.may_download and not self.has_local_mirror))
        return entry[0] if entry else None

    def _entry(self, stem: str, make: Callable[[Path], Entry], may_make: bool) -> Entry | None:
        if self.prepared and not self.prepared.is_dir():
            raise MethylfillError(
                f"{self.prepared}: there is no such folder of annotation. Check --annotation-dir, or make it with "
                f"`methylfill annotation fetch --output {self.prepared}`."
            )
        name = f"{stem}.{FORMAT_VERSION}.parquet"
        for folder in dict.fromkeys([self.destination if self.preparing else None, self.prepared, self.cache]):
            if folder and os.access(folder / name, os.R_OK):
                entry = _read(folder / name)
                if self.preparing and folder != self.destination:
                    self._keep(entry, name)
                return entry
        if not may_make:
            return None
        with tempfile.TemporaryDirectory(prefix="methylfill-") as scratch:
            entry = make(Path(scratch))
        self._keep(entry, name)
        return entry

    def _keep(self, entry: Entry, name: str) -> None:
        try:
            if self.destination is None:
                raise MethylfillError("There is no home folder for a cache of annotation.")
            content = io.BytesIO()  # So that a full disk raises OSError here, not one of Polars' own errors.
            entry[0].write_parquet(content, metadata={"files": json.dumps(entry[1])})
            with atomic_file(self.destination / name) as partial:
                partial.write_bytes(content.getbuffer())
        except MethylfillError as fault:
            if self.preparing:
                raise
            logging.getLogger("methylfill").warning(f"{fault} The download is not kept: set XDG_CACHE_HOME to keep it.")

    @property
    def _zhou_source(self) -> str:
        return f"{self.mirror}/zhou" if self.mirror else pins.ZHOU_URL

    def _zhou_files(self, platform: Platform, build: str, scratch: Path) -> list[Path]:
        paths = [scratch / f"{platform.table}.{kind}.tsv.gz" for kind in ("ordering", f"{build}.coord")]
        for path in paths:
            download([f"{self._zhou_source}/{platform.table}/{path.name}"], path, pins.ZHOU_SHA256[path.name])
        return paths

    def _probes(self, platform: Platform, build: str, scratch: Path) -> Entry:
        paths = self._zhou_files(platform, build, scratch)
        table, _ = columns.standardise(join_zhou_pair(*paths), paths[1], build)
        return one_row_each(table, paths[1], strict=False), [describe(path) for path in paths]

    def _islands(self, build: str, scratch: Path) -> Entry:
        path = scratch / f"cpgIslandExt.{build}.txt.gz"
        mirrored = [f"{self.mirror}/{name}" for name in (f"cpg_islands.{build}.bed.gz", path.name)]
        address = download(mirrored if self.mirror else [pins.UCSC_URL.format(build=build)], path)
        wrong = f"{address}: the download is not UCSC's islands of {build}, so it was cut off or has changed. {REMEDY}"
        try:
            islands = read_islands(path)
        except MethylfillError as fault:
            raise DownloadError(wrong) from fault
        if build_of(islands.table) != build:
            raise DownloadError(wrong)
        return islands.table, [describe(path) | {"name": address.rpartition("/")[2]}]


def _parse(path: Path) -> object:
    if path.suffix == ".csv":
        return pl.read_csv(path, infer_schema=False, glob=False)
    import rdata

    with warnings.catch_warnings(action="ignore"):  # Of R classes that have no equal in Python.
        return (rdata.read_rds if path.suffix.lower() == ".rds" else rdata.read_rda)(path)


def _read(path: Path) -> Entry:
    try:
        return pl.read_parquet(path, glob=False), json.loads(pl.read_parquet_metadata(path)["files"])
    except (pl.exceptions.PolarsError, OSError, KeyError) as fault:
        raise MethylfillError(f"{path}: this annotation is damaged. Delete the file, and fetch it again.") from fault

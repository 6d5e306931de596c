"""Choose the data files in a folder: the output of nf-core/methylseq, a GDC download, or any mix of inputs."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import listing
from methylfill.formats.containers import unwrap
from methylfill.formats.earlier_results import earlier_results
from methylfill.formats.naming import STATISTICS
from methylfill.formats.options import ReadOptions
from methylfill.formats.reader import DataFile
from methylfill.formats.registry import Format, binary_format_of, format_of
from methylfill.text.layout import COMMENT

OTHER_FOLDERS = {"fastqc", "multiqc", "pipeline_info", "qualimap", "preseq", "trimgalore", "logs", "reference_genome"}
_PACKED = r"(\.(gz|bgz|bz2|xz|zst))?$"
# Not opened at all: reads, indices, pictures, pages, code, backups and GEO's manifests.
NEVER_DATA = re.compile(
    r"(\.([sb]am|cram|[bc]r?ai|csi|tbi|f(ast)?[aq]|fai|[vb]cf|bw|bigwig|bpm|sdf|jpe?g|png|tiff?|svg|pdf|html?|xml|json"
    r"|ya?ml|md5?|log|py|r|rmd|sh|nf|ipynb|npz|docx?|pptx?|bak|orig)|~"
    r"|^GPL\d+_.*)" + _PACKED,
    re.IGNORECASE,
)
# A fault in a file of such a name is an error, since skipping it would lose a sample.
DATA_NAME = re.compile(
    r"(^[^.]+|\.(tsv|csv|txt|tab|tabular|dat|xlsx?|parquet|h5ad|bed|bedmethyl|bedgraph|bdg|cov|methylkit|cytosineReport"
    r"|cgmap|counts|meth|sym|idat|rds|rda|rdata))" + _PACKED,
    re.IGNORECASE,
)
ZIPPED = (".zip", ".7z", ".rar")
MANIFEST = re.compile(rb"AddressA_ID|\taddress_A\t|\tM\tU\tcol\b")
GEO_SAMPLE = re.compile(r"GSM\d+")


@dataclass(frozen=True)
class FolderContents:
    chosen: list[DataFile]
    passed_over: list[Path]  # Those that might have been data come first.


def _walk(folder: Path, unopened: list[Path]) -> Iterator[Path]:
    def fail(fault: OSError) -> None:
        raise MethylfillError(f"{fault.filename}: cannot be read: {fault.strerror}. Check its permissions.")

    seen: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        is_task = ".command.run" in names and bool(seen)  # Nextflow's work folder has copies of inputs and results.
        if is_task or (real := os.path.realpath(parent)) in seen:
            unopened += [Path(parent)] * is_task
            folders.clear()
            continue
        seen.add(real)
        unopened += [Path(parent, name) for name in sorted(OTHER_FOLDERS.intersection(folders))]
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in OTHER_FOLDERS)
        for name in sorted(names):
            if NEVER_DATA.search(name):
                unopened.append(Path(parent, name))
            elif not name.startswith((".", "~$")):
                yield Path(parent, name)


def _has_only_comments(file: DataFile) -> bool:
    return file.encoding is None or not any(line.strip() and not COMMENT.match(line) for line in file.lines())


def _format_if_data(file: DataFile, options: ReadOptions) -> Format | None:
    inside = file.path.with_suffix("")
    if file.path.suffix.lower() in ZIPPED and inside.suffix and DATA_NAME.search(inside.name) and not inside.exists():
        raise file.error("this archive seems to hold data, but its kind cannot be read. Unpack it, or move it away.")
    named_as_data = DATA_NAME.search(file.path.name) and not STATISTICS.search(file.path.name)
    if not named_as_data and not (file.path.is_file() and file.magic.strip()):  # A damaged archive fails even so.
        return None
    try:
        known = binary_format_of(file, options)
        if known is None and not _has_only_comments(file := unwrap(file)):
            known = format_of(file, options)
        if known is None or (known.is_text and MANIFEST.search(file.head[:8192])):
            return None
        return known if known.reader.holds_values(file) else None
    except MethylfillError:
        if named_as_data:
            raise
        return None


def search_folder(folder: Path, names: Mapping[Path, str], options: ReadOptions) -> FolderContents:
    """`names` has what the user calls some of the files."""
    unopened: list[Path] = []
    paths = [path for path in _walk(folder, unopened) if not _is_option(path, options)]
    results, result_matrices = earlier_results(paths)
    chosen = _choose([path for path in paths if path not in results], names, options)
    chosen = chosen or _choose(result_matrices, names, options)  # With nothing else there, a result is what was meant.
    read = {file.path for file in chosen}
    passed_over = [path for path in paths if path not in read] + unopened
    if not chosen:
        seen = listing(str(path.relative_to(folder)) for path in passed_over)
        raise MethylfillError(
            f"{folder}: this folder has no file of methylation values with probe ids or positions. "
            f"Name a file itself to learn why it is not read, or check the path. It holds {seen or 'nothing'}."
        )
    return FolderContents(chosen, passed_over)


def _is_option(path: Path, options: ReadOptions) -> bool:
    """The sample sheet, say, which is read as that."""
    return path.exists() and any(used.exists() and path.samefile(used) for used in options.paths())


def _choose(paths: list[Path], names: Mapping[Path, str], options: ReadOptions) -> list[DataFile]:
    """Files that are each a dataset keep their order, and those of a format that reads several at once follow."""
    found: dict[Format, list[DataFile]] = defaultdict(list)
    alone: list[DataFile] = []
    for path in paths:
        file = DataFile(path, names.get(path.absolute()))
        if known := _format_if_data(file, options):
            (found[known] if known.reader.choose else alone).append(file)
    together = [
        file for known, files in found.items() if (choose := known.reader.choose) for file in choose(files, options)
    ]
    # GEO often has a sample's processed table beside its raw files.
    raw = {named[0] for file in together if (named := GEO_SAMPLE.match(file.file_name))}
    return [file for file in alone if not ((named := GEO_SAMPLE.match(file.file_name)) and named[0] in raw)] + together

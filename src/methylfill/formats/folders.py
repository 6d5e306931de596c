"""Choose the data files in a folder: the output of nf-core/methylseq, a GDC download, or any mix of inputs."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.formats.containers import HDF5, PARQUET, unwrap
from methylfill.formats.naming import sample_name
from methylfill.formats.options import ReadOptions
from methylfill.formats.reader import DataFile
from methylfill.formats.registry import format_of
from methylfill.text.input_file import InputFile
from methylfill.text.layout import COMMENT

# Calls as pipelines name them, the best first: a report knows each call's strand, and a merged file its CpG.
BEST_FIRST = [
    re.compile(pattern + r"(\.gz)?$", re.IGNORECASE)
    for pattern in (
        r"\.CpG_report\.txt",
        r"merged_CpG_evidence\.cov",
        r"(?<!\.GpC)(?<!\.zero)\.cov",
        r"\.zero\.cov",
        r"_CpG\.bedGraph",
        r"_CpG\.targeted\.bedGraph",
        r"(?<!_CH[GH])\.methylKit",
        r"\.CX_report\.txt",
    )
]
# What those pipelines write beside the calls.
BY_PRODUCTS = re.compile(
    r"(_CH[GH](\.targeted)?\.(bedGraph|methylKit)|\.GpC\.cov|(GpC_report|_report|_summary|M-bias|\.mbias|stats?)\.txt)(\.gz)?$"
    r"|^C(pG|HG|HH)_(context|C?T?O[TB])_|^Non_CpG_",
    re.IGNORECASE,
)
OTHER_FOLDERS = {"fastqc", "multiqc", "pipeline_info", "qualimap", "preseq", "trimgalore", "logs", "reference_genome"}
DATA_NAME = re.compile(
    r"(^[^.]+|\.(tsv|csv|txt|tab|tabular|dat|xlsx?|parquet|h5ad|bed|bedmethyl|bedgraph|cytosineReport))(\.(gz|bz2|xz))?$",
    re.IGNORECASE,
)


def _files(folder: Path) -> Iterator[Path]:
    def fail(fault: OSError) -> None:
        raise MethylfillError(f"{fault.filename}: cannot be read: {fault.strerror}. Check its permissions.")

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in OTHER_FOLDERS)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))


def _best_calls(paths: list[Path]) -> list[Path]:
    """For each sample, its files of the best kind. Two of one kind are left to fail as samples of one name."""
    kinds: dict[str, dict[tuple[int, bool], list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        rank = next((rank for rank, pattern in enumerate(BEST_FIRST) if pattern.search(path.name)), None)
        if rank is not None:
            kinds[sample_name(InputFile(path))][rank, "dedup" not in path.name].append(path)
    best = [path for _, found in sorted(kinds.items()) for path in found[min(found)]]
    # methylseq names a report after the sample, and the coverage file that it was made from after the reads.
    reports = [path for path in best if "coverage2cytosine" in path.parts]
    if len(reports) == sum("methylation_coverage" in path.parts for path in paths):
        return [path for path in best if "methylation_coverage" not in path.parts]
    return best


def _holds_data(file: DataFile) -> bool:
    """A damaged or empty file is an error here too: skipping it would lose a sample."""
    file = unwrap(file)
    if not file.head.startswith((HDF5, PARQUET)) and (
        file.encoding is None or not any(line.strip() and not COMMENT.match(line) for line in file.lines())
    ):
        return False
    return format_of(file, ReadOptions(coordinates="one-based")).reader.holds_values(file)


def data_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files to read, and those that might have been data but are not."""
    paths = list(_files(folder))
    calls = _best_calls(paths)
    called = {
        sample_name(InputFile(path)) for path in paths if any(pattern.search(path.name) for pattern in BEST_FIRST)
    }
    rest = [path for path in paths if DATA_NAME.search(path.name)]
    rest = [path for path in rest if not any(pattern.search(path.name) for pattern in BEST_FIRST)]
    rest = [path for path in rest if not (calls and BY_PRODUCTS.search(path.name))]
    rest = [path for path in rest if ".bedgraph" not in path.name.lower() or sample_name(InputFile(path)) not in called]
    is_data = {path: _holds_data(DataFile(path)) for path in rest}
    chosen = [path for path in rest if is_data[path]] + calls
    if not chosen:
        for idat in (path for path in paths if ".idat" in path.name.lower()):
            unwrap(InputFile(idat))
        raise MethylfillError(
            f"{folder}: this folder has no file of methylation values with probe ids or positions. "
            "Name the files themselves, or check the path."
        )
    return chosen, [path for path in rest if not is_data[path] and path.parent == folder]

"""Tell what methylfill itself wrote into a folder, so that it does not come back as more samples."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from methylfill.formats.containers import HDF5
from methylfill.formats.writing.file_list import listed_files

REPORT, REPORT_TITLE, MATRIX = "report.html", b"<title>methylfill report", "betas.h5ad"
# The results of a run that have a row per CpG, from the folder of its report.
RUN_OUTPUT = re.compile(r"betas\.(h5ad|tsv\.gz).*|cpg_tests\.tsv|qc/[^/]+")


def _start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def _made_from(path: Path) -> set[str]:
    """The names of the inputs of an h5ad that methylfill wrote."""
    if not path.is_file() or _start(path, len(HDF5)) != HDF5:
        return set()
    import h5py

    try:
        with h5py.File(path, "r", locking=False) as file:
            return {entry["file"] for entry in json.loads(file["uns/methylfill/record"][()])["inputs"]}
    except OSError, LookupError, ValueError, TypeError:
        return set()  # Another program's, or a damaged one, which its reader will say.


def _unlisted_outputs(run: Path, paths: Sequence[Path], inputs: set[str]) -> set[Path]:
    """By their names, for a run that left no list. A user's own betas.tsv.gz is the input of a run that wrote none."""
    times = Counter(path.name for path in paths)
    inside = (path for path in paths if path.is_relative_to(run))
    named = (path for path in inside if RUN_OUTPUT.fullmatch(path.relative_to(run).as_posix()))
    return {path for path in named if path.name == MATRIX or path.name not in inputs or times[path.name] > 1}


def earlier_results(paths: Sequence[Path]) -> tuple[set[Path], list[Path]]:
    """The files that a run wrote or that were made from others here, and the main matrix of each run."""
    names = {path.name for path in paths}
    made_from = {path: _made_from(path) for path in paths}
    results = {path for path, inputs in made_from.items() if inputs and inputs <= names - {path.name}}
    for folder in dict.fromkeys(path.parent for path in paths):
        if (listed := listed_files(folder)) is not None:
            results |= listed
        elif REPORT_TITLE in _start(folder / REPORT, 4096) or folder / MATRIX in results:
            results |= _unlisted_outputs(folder, paths, made_from.get(folder / MATRIX, set()))
    return results, [path for path in paths if path in results and path.name == MATRIX]

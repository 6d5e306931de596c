"""Which files in an output folder a stage wrote earlier. Only those may be replaced or removed.

A user chooses the name of an output file, but not the names inside an output folder, which may be those of their own
files. A run therefore leaves a list of what it wrote. Where there is no list, the files themselves must tell.
"""

import gzip
import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.formats.writing.file_list import listed_files
from methylfill.formats.writing.write import companion_of
from methylfill.stages.stage import Destination, Output

COMPARED_CPGS = 500


def existing(path: Path) -> list[Path]:
    """The files at a path, or those that fit a pattern."""
    return [found for found in path.parent.glob(path.name) if found.is_file()]


def written_earlier(destination: Destination, folder: Path) -> set[Path]:
    if destination.listed and (listed := listed_files(folder)) is not None:
        return listed
    places = destination.paths(folder)
    found = {output: existing(path) for output, path in places.items()}
    regular = [output for output in found if not output.optional]
    # A user's file may share one or two names with ours, but not most.
    is_result = 2 * sum(bool(found[output]) for output in regular) > len(regular)

    def is_ours(output: Output, path: Path) -> bool:
        if output.heading:
            with path.open("rb") as file:
                return file.readline(4096).startswith(output.heading.encode())
        # Users keep files of their own at the top of a run's folder, but hardly in its subfolders.
        if output.optional and destination.listed and path.parent == folder:
            matrices = [other for each in regular if each.kind == "matrix" for other in found[each]]
            return is_result and output.kind == "matrix" and any(_is_table_of(path, matrix) for matrix in matrices)
        return is_result

    ours = {path for output, paths in found.items() for path in paths if is_ours(output, path)}
    return ours | set(filter(Path.is_file, map(companion_of, ours)))


def _is_table_of(table: Path, matrix: Path) -> bool:
    """Whether a gzipped table starts with the values of an h5ad. The raw input of a run does not."""
    import h5py
    import numpy as np

    try:
        with gzip.open(table, "rt", encoding="utf-8") as lines, h5py.File(matrix) as stored:
            rows = [line.rstrip("\n").split("\t")[1:] for line in islice(lines, 1, COMPARED_CPGS + 1)]
            values = np.array([["nan" if cell == "NA" else cell for cell in row] for row in rows], float).T
            expected = stored["X"][:, :COMPARED_CPGS]
    except OSError, ValueError, KeyError, EOFError:
        return False
    return values.shape == expected.shape and np.allclose(values, expected, atol=1e-4, equal_nan=True)


def refuse_foreign(paths: Iterable[Path], ours: set[Path]) -> None:
    if foreign := [path for path in paths if os.path.lexists(path) and path not in ours]:
        raise MethylfillError(
            f"{foreign[0]}: an output would overwrite this file, which methylfill did not write here, or which has "
            "been changed since. Move it away, or choose another output folder."
        )

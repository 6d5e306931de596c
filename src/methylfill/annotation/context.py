"""The Zhou lab's KnowYourCG tables, which give a category for each row of a platform's `ordering` table."""

import gzip
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from methylfill.core.context import CONTEXT
from methylfill.core.probes import without_suffixes

HEADER_BYTES = 17  # A signature, the format's digit and the length.


def context_table(ordering: Path, files: Mapping[str, Path]) -> pl.DataFrame:
    """probe_id, and the code of each variable of CONTEXT."""
    ids = pl.read_csv(ordering, separator="\t", columns=[0], infer_schema=False, glob=False).to_series()
    codes = {name: _read_categories(path, CONTEXT[name]) for name, path in files.items()}
    table = pl.DataFrame({"probe_id": without_suffixes(ids)[0], **codes})
    return table.unique("probe_id", keep="first", maintain_order=True)


def _read_categories(path: Path, categories: Sequence[str]) -> np.ndarray:
    """YAME's format 2: names that end in a zero byte, another zero, the width of a code, then (code, count) runs."""
    names, _, rest = gzip.decompress(path.read_bytes())[HEADER_BYTES:].partition(b"\0\0")
    runs = np.frombuffer(rest[1:], [("code", f"<u{rest[0]}"), ("count", "<u2")])
    codes = [categories.index(name) if name in categories else -1 for name in names.decode().split("\0")]
    return np.repeat(np.array(codes, np.int8)[runs["code"]], runs["count"])

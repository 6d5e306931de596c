"""A file of calls, read as the position and the counts of each cytosine."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.positions import chromosome_name
from methylfill.formats.sequencing.counts import Counts
from methylfill.text.layout import TableLayout
from methylfill.text.rows import Types, fault_where, parse_rows

LAST_POSITION = np.iinfo(np.int32).max - 2

# One chromosome's covered calls: positions, and reads as samples × (methylated, total) × calls.
type Run = tuple[str, NDArray[np.int32], NDArray[np.float32]]


@dataclass(frozen=True)
class Calls:
    """How to read one file."""

    form: str
    table: TableLayout
    types: Types
    samples: list[str]
    chrom: pl.Expr
    pos: pl.Expr  # 1-based
    counts: Counts
    stranded: bool  # Whether `pos` is already the C of the plus strand.
    expected: str  # What a row must hold, for the message about one that does not.
    cpg_rows: Callable[[pl.DataFrame], pl.DataFrame] = lambda frame: frame
    names_contexts: bool = False  # Whether the file itself says which calls are at CpGs.
    labels: tuple[int, ...] = ()  # Columns that say whose calls a row holds.
    if_empty: str = "no CpG in it has any reads. Check the step that made the file."

    def read(self) -> Iterator[Run]:
        for runs in parse_rows(self.table, self.types, self._convert):
            yield from runs

    def _refuse_stacked(self, frame: pl.DataFrame) -> None:
        for number in self.labels:
            name, first = (self.table.names or [])[number], self.table.cells(number)[0]
            message = (
                f"the column {name} is no longer {first}, so the rows are of several samples, whose reads would be "
                f"added up. Save a file for each. If they are all one sample, remove the column."
            )
            fault_where(frame, pl.col(str(number)).str.strip_chars() != first, message)

    def _convert(self, frame: pl.DataFrame) -> list[Run]:
        self._refuse_stacked(frame)
        counts = {f"{side}{n}": pair[side == "t"] for n, pair in enumerate(self.counts) for side in "mt"}
        frame = self.cpg_rows(frame).select("line", chrom=self.chrom, pos=self.pos, **counts)
        right = [pl.col(f"m{n}").is_between(0, pl.col(f"t{n}")) for n in range(len(self.counts))]
        right += [pl.col("pos").is_between(1, LAST_POSITION), pl.col("chrom").is_not_null()]
        wrong = ~pl.all_horizontal(right).fill_null(False)
        fault_where(frame, wrong, f"a row of a {self.form} needs {self.expected}. Correct it, or copy the file again.")
        frame = frame.filter(pl.any_horizontal(pl.col(r"^t\d+$") > 0))
        runs, one_chromosome = [], frame.height and (frame["chrom"] == frame["chrom"][0]).all()
        for rows in [frame] if one_chromosome else frame.partition_by("chrom"):
            if chrom := chromosome_name(rows["chrom"][0]):
                values = rows[list(counts)].cast(pl.Float32).to_numpy().T
                runs.append((chrom, rows["pos"].to_numpy().astype(np.int32), values.reshape(-1, 2, rows.height)))
        return runs


@dataclass(frozen=True)
class Unreadable:
    """A file that holds calls, but cannot be used."""

    reason: str
    other_context: bool = False  # They are calls, but not of CpGs.

"""Find the table in a text file: its separator, its header and where its rows start."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import polars as pl

from methylfill.text.formulas import unguard
from methylfill.text.input_file import InputFile
from methylfill.text.numbers import MISSING, is_fraction, is_number

PROBE_ID = re.compile(
    r"((cg|CG)\d{5,}|rs\d{3,}|ch\.\w+\.\d+[FR]?|ctl_\S+|nv-\S+|(mu|rp|uk)\d{6,})(_\w+)?"
    r"|(chr[\w.]+|\d\d?|[XY]|MT):\d+(-\d+|:[+-]:CpGx?)?|chr(\d+|[XYM])([._]\d+){1,2}"
)
COMMENT = re.compile(r'"?(#|!(?i:series|sample)_|```|track\s+\w+=|browser\s|sep=.\s*$)')
HEAD_ROWS, HEAD_CHARACTERS, MOST_COMMENTS = 200, 1 << 17, 20_000


class Row(NamedTuple):
    line: int
    end: int  # The line after it: a quoted cell may hold line breaks.
    cells: list[str]


@dataclass(frozen=True)
class TableLayout:
    source: InputFile
    separator: str
    names: list[str] | None  # None where the first row is already data.
    rows: list[list[str]]  # The first rows of data that have the table's width.
    width: int
    start: int  # The line at which the data start.
    above: list[str]  # The lines before it.
    short_header: bool = False  # R leaves out the name of the first column.
    empty: bool = False  # Nothing follows the header.
    prepare: Callable[[bytes], bytes] = bytes  # Sees each block of lines before it is parsed.

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def ragged(self, cells: list[str]) -> str | None:
        """What is wrong with a row's length. Empty cells past the last named column are harmless."""
        needed = self.width - (self.names is not None and not self.names[-1])
        if len(cells) >= needed and not any(map(str.strip, cells[self.width :])):
            return None
        return (
            f"this row has {len(cells)} cells, and the table has {self.width} columns. "
            "Mend the row, or copy the file again if it was cut off."
        )


def split_rows(
    lines: Iterable[str], separator: str, start: int, error: Callable[[str, int], Exception]
) -> Iterator[Row]:
    """The rows that hold anything, with their cells as written."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = start
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, start + reader.line_num, cells)
            line = start + reader.line_num
    except csv.Error as fault:
        raise error(f"this row cannot be split into cells ({fault}). Look for a stray quote.", line) from fault


def is_comment(cells: Sequence[str], width: int) -> bool:
    """A row of the table may start with a # too, but then it has the table's width and other values."""
    if not COMMENT.match(cells[0]):
        return False
    return len(cells) != width or not any(map(str.strip, cells[1:]))


def _head(source: InputFile) -> list[str]:
    lines: list[str] = []
    rows = size = 0
    with closing(source.lines()) as every_line:
        for line in every_line:
            # Series tags are never part of a table, whatever their width.
            lines.append("\n" if line.lstrip('"').startswith("!S") and COMMENT.match(line) else line)
            if line.strip() and not COMMENT.match(line):
                rows, size = rows + 1, size + len(line)
            if rows >= HEAD_ROWS or (rows > 8 and size > HEAD_CHARACTERS) or len(lines) > MOST_COMMENTS:
                break
    return lines


def _common_width(rows: Iterable[Sequence[str]]) -> tuple[int, float]:
    """The most common number of cells in a row, and the share of rows that have it."""
    widths = Counter(len(cells) for cells in rows)
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return width, widths[width] / max(1, widths.total())


def _separator(lines: list[str]) -> str:
    table = [line for line in lines if line.strip() and not COMMENT.match(line)] or lines

    def agreement(separator: str) -> float:
        if not any(separator in line for line in table):
            return 0
        try:
            rows = list(csv.reader(table, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return 0
        split = [cells for cells in rows if len(cells) > 1]
        return _common_width(split)[1] * len(split) / len(table)  # Of the lines: a stray quote swallows some.

    scores = {separator: agreement(separator) for separator in "\t;,"}
    best = max(scores, key=scores.__getitem__)
    return " " if scores[best] < 0.5 and agreement(" ") >= max(0.5, 2 * scores[best]) else best


def _is_data(cells: list[str]) -> bool:
    """Whether a row is one of a matrix or of a file of sequencing calls, and so cannot be a header."""
    probes = sum(PROBE_ID.fullmatch(cell) is not None for cell in cells[:50])
    if probes in (1, 2) and any(map(is_number, cells)):
        return True
    if probes == 1:
        return sum(cell not in MISSING for cell in cells) == 1
    return False


def _has_values(cells: list[str]) -> bool:
    return _is_data(cells) or (len(cells) > 2 and any(map(is_number, cells)) and not COMMENT.match(cells[0]))


def _find_header(rows: list[Row], width: int, known: re.Pattern[str]) -> Row | None:
    data = next((at for at, row in enumerate(rows) if _is_data(row.cells) and not known.fullmatch(row.cells[0])), None)
    before = rows[:data]
    fitting = [row for row in before if len(row.cells) >= width - 1]
    for row in fitting:
        words = takewhile(lambda cell: not is_number(cell), row.cells[:50])  # After a number, CpG is a call's context.
        if (width == 1 or len(row.cells) > 1) and any(known.fullmatch(cell.lstrip("# ")) for cell in words):
            return row
        if sum(PROBE_ID.fullmatch(cell) is not None for cell in row.cells[:50]) > 2:  # The samples are in rows.
            return row

    def distinct(row: Row) -> int:
        return len(set(row.cells[1 - width :]) - {""})

    used = max(sum(map(bool, row.cells)) for row in rows)
    full = [
        row
        for row in fitting
        if sum(map(bool, row.cells)) >= max(min(2, used), used / 2) and not COMMENT.match(row.cells[0])
    ]
    if not full:
        if data is None:
            return rows[0]
        # A lone sample's name, or a header written as a comment, stands right above the data.
        last = before[-1] if before and before[-1].end == rows[data].line else None
        return last if last and len(last.cells) >= width - (not COMMENT.match(last.cells[0])) else None
    header = full[0]
    if data is not None:
        # Export details and rows of group names come before the sample names.
        for row in full[1:]:
            apart = not any(other.line == header.end for other in rows)
            if not any(map(is_fraction, row.cells)) and (distinct(row) > distinct(header) or apart):
                header = row
    return header


def _is_subheading(row: Row, below: Row, known: re.Pattern[str]) -> bool:
    """A second header line, such as units or TCGA's `Composite Element REF`: one word, and probes below it.

    Several different words may be the samples' real names, and must not be dropped.
    """
    label, *cells = row.cells
    labelled = not label or label.lower() in ("unit", "units") or known.fullmatch(label) is not None
    words = set(cells) - MISSING
    wordy = len(words) == 1 and not any(is_number(word) or PROBE_ID.fullmatch(word) for word in words)
    return labelled and wordy and _is_data(below.cells)


def header_names(written: list[str], text: str) -> list[str]:
    """Spaces round a name are padding, unless they are inside its quotes."""
    names = [
        name if name == name.strip() or '"' + name.replace('"', '""') + '"' in text else name.strip()
        for name in written
    ]
    if "'" in text:
        names = pl.DataFrame([pl.Series(names)]).select(unguard(pl.first())).to_series().to_list()
    return [name.replace("\0", "") for name in names]


def find_layout(source: InputFile, header: str, *, headed: bool = True) -> TableLayout:
    """`header` matches a column name that marks the header row. Without `headed`, the first full row is data."""
    lines = _head(source)
    separator = _separator(lines)
    written = {row.line: row for row in split_rows(lines, separator, 1, source.error)}
    rows = [row._replace(cells=[cell.strip() for cell in row.cells]) for row in written.values()]
    width, _ = _common_width([row.cells for row in rows if not COMMENT.match(row.cells[0])] or [r.cells for r in rows])
    rows = [row for row in rows if not is_comment(row.cells, width)]
    if not rows:
        raise source.error("there is no table here, only comments. Check the step that made the file.")
    known = re.compile(header, re.IGNORECASE)
    top = _find_header(rows, width, known) if headed else None
    if top is None:
        body = [row for row in rows if len(row.cells) == width and not COMMENT.match(row.cells[0])] or rows
        first = next((row.line for row in rows if _has_values(row.cells)), body[0].line)
        cells = [row.cells for row in body if row.line >= first]
        return TableLayout(source, separator, None, cells, width, first, lines[: first - 1])

    names = header_names(written[top.line].cells, "".join(lines[top.line - 1 : top.end - 1]))
    names[0] = names[0].lstrip("# ") if len(names) == width else names[0]
    while len(names) > width and not names[-1]:
        names.pop()
    width = max(width, len(names))
    below = [row for row in rows if row.line > top.line]
    start = below[0].end if len(below) > 1 and _is_subheading(below[0], below[1], known) else top.end
    cells = [row.cells for row in below if row.line >= start and len(row.cells) == width]
    short = len(names) < width and any(row[-1] for row in cells)
    names = ["", *names] if short else names + [""] * (width - len(names))
    return TableLayout(source, separator, names, cells, width, start, lines[: start - 1], short, not below)

"""Parse the rows of a text table, block by block. A clean block is parsed once, straight to its types."""

import io
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

import numpy as np
import polars as pl

from methylfill.core.parallel import thread_map
from methylfill.text.layout import TableLayout, is_comment, split_rows
from methylfill.text.numbers import MISSING, clean_text, to_integer, to_number

T = TypeVar("T")
Types = Mapping[int, type[pl.DataType]]  # By column number. Any other column is text.


class _Fault(Exception):
    """A fault at a line counted from the start of its block."""

    def __init__(self, message: str, line: int) -> None:
        self.line, self.message = line, message


def fault_where(frame: pl.DataFrame, wrong: pl.Expr, message: str) -> None:
    """For the `convert` of `parse_rows`: stop at the first row that is wrong."""
    lines = frame.select(pl.col("line").filter(wrong)).to_series()
    if len(lines):
        raise _Fault(message, lines[0])


def _count(block: bytes, character: str) -> int:
    data, step = np.frombuffer(block, np.uint8), 1 << 18
    return sum(int(np.count_nonzero(data[at : at + step] == ord(character))) for at in range(0, len(data), step))


def _by_polars(block: bytes, layout: TableLayout, types: Types, missing: list[str]) -> pl.DataFrame | None:
    try:
        frame = pl.read_csv(
            block,
            has_header=False,
            separator=layout.separator,
            schema={str(number): types.get(number, pl.String) for number in range(layout.width)},
            null_values=missing or None,
            quote_char='"' if b'"' in block else None,
            decimal_comma=layout.separator != "," and bool(types) and any("," in row[-1] for row in layout.rows),
        )
    except pl.exceptions.PolarsError:
        return None
    # Polars pads a short row with nulls, which would shift values into the wrong samples.
    if _count(block, layout.separator) != frame.height * (layout.width - 1):
        return None
    return frame.with_row_index("line")


def _line_by_line(block: bytes, layout: TableLayout) -> pl.DataFrame:
    try:
        text = block.decode()
    except UnicodeDecodeError as fault:
        line = block.count(b"\n", 0, fault.start)
        raise _Fault("this is not UTF-8 text. Save the file again as UTF-8.", line) from fault
    width, lines, cells = layout.width, [], []
    for row in split_rows(io.StringIO(text, newline="\n"), layout.separator, 0, _Fault):
        if is_comment(row.cells, width):
            continue
        if problem := layout.ragged(row.cells):
            raise _Fault(problem, row.line)
        lines.append(row.line)
        cells += [*row.cells, ""][:width]
    flat = pl.Series(cells, dtype=pl.String)
    columns = {str(number): flat.gather_every(width, number) for number in range(width)}
    return pl.DataFrame({"line": pl.Series(lines, dtype=pl.UInt32), **columns})


def parse_numbers(text: pl.Series, dtype: type[pl.DataType]) -> tuple[pl.Series, pl.Series]:
    """The numbers, and the indices of cells that are neither a number nor missing."""
    numbers = text.cast(dtype, strict=False)
    unusual = (numbers.is_null() & text.is_not_null()).arg_true()
    cell = clean_text(pl.first(), MISSING)
    parsed = (to_integer if dtype.is_integer() else to_number)(cell).cast(dtype, strict=False)
    again = text.gather(unusual).to_frame().select(value=parsed, wrong=parsed.is_null() & cell.is_not_null())
    return numbers.scatter(unusual, again["value"]), unusual.filter(again["wrong"])


def _typed(frame: pl.DataFrame, layout: TableLayout, types: Types) -> pl.DataFrame:
    columns, height = {column.name: column for column in frame}, frame.height
    for dtype in dict.fromkeys(types.values()):
        which = [number for number in types if types[number] == dtype]
        text = pl.concat([columns[str(number)] for number in which])
        numbers, wrong = parse_numbers(text, dtype)
        if len(wrong):
            cell = wrong[int((wrong % height).arg_min() or 0)]
            number = which[cell // height]
            name = layout.names[number] if layout.names else number + 1
            raise _Fault(
                f"{text[cell][:60]!r} in column {name} is not a {'whole ' * dtype.is_integer()}number in range. "
                "Correct it, or write NA for a missing value.",
                frame["line"][cell % height],
            )
        columns |= {str(number): numbers.slice(place * height, height) for place, number in enumerate(which)}
    return pl.DataFrame(columns)


def _without_fillers(frame: pl.DataFrame) -> pl.DataFrame:
    """Drop rows of bare separators, and comments that a spreadsheet padded with them."""
    first = pl.col("0").cast(pl.String).str.strip_chars()
    blank = first.is_null() | (first == "") | first.str.contains(r"^(#|!(?i:series)_)")
    last = frame.to_series(-1)
    suspects = frame["0"] if last.dtype == pl.String else frame["0"].filter(last.is_null())
    if not suspects.to_frame().select(blank.any()).item():
        return frame
    rest = [pl.col(name).cast(pl.String).str.strip_chars().fill_null("") == "" for name in frame.columns[2:]]
    return frame.filter(~pl.all_horizontal(blank, *rest))


def _quoted_blocks(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Join a block to the next where it ends inside a quoted cell."""
    for block in blocks:
        yield block + next(blocks, b"") if b'"' in block and _count(block, '"') % 2 else block


def parse_rows[T](layout: TableLayout, types: Types, convert: Callable[[pl.DataFrame], T]) -> Iterator[T]:
    """Convert each block of rows. Its columns are `line`, then "0", "1" and so on; its text is as written."""
    seen = {row[number] for row in layout.rows for number in types}
    missing = sorted((seen & MISSING | {"NA"}) - {"", "NaN", "nan"}) if types else []

    def parse(block: bytes) -> tuple[T | _Fault, int]:
        block = layout.prepare(block)
        frame = _by_polars(block, layout, types, missing) if types else None
        lines = _count(block, "\n") if frame is None else frame.height
        try:
            if frame is None:
                text = _by_polars(block, layout, {}, missing)
                frame = _typed(_without_fillers(_line_by_line(block, layout) if text is None else text), layout, types)
            return convert(_without_fillers(frame)), lines
        except _Fault as fault:
            return fault, lines

    line = layout.start
    for result, lines in thread_map(parse, _quoted_blocks(layout.source.blocks(layout.start))):
        if isinstance(result, _Fault):
            raise layout.source.error(result.message, line + result.line)
        yield result
        line += lines

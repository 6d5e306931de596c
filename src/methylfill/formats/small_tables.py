"""Small tables, such as sample sheets, as people save them."""

import re
from collections import Counter
from pathlib import Path

import polars as pl

from methylfill.formats.containers import PARQUET, unwrap
from methylfill.text.formulas import unguard
from methylfill.text.input_file import InputFile
from methylfill.text.layout import find_layout
from methylfill.text.numbers import clean_text
from methylfill.text.rows import parse_rows

COMMON_HEADERS = r"(probe|sample|cpg|ilmn)[\W_]*(id|name)|id_ref"
NO_NAME = re.compile(r"|\*|\^.*\$")  # Polars would take the last two for patterns.


def _from_text(source: InputFile, header: str) -> tuple[list[str], pl.DataFrame]:
    layout = find_layout(source, header)
    empty = pl.DataFrame(schema={str(number): pl.String for number in range(layout.width)})
    blocks = parse_rows(layout, {}, lambda frame: frame.drop("line"))
    return layout.names or [""] * layout.width, pl.concat([empty, *blocks])


def read_table(path: Path | InputFile, header: str | None = None) -> pl.DataFrame:
    """Every cell as stripped text, or null. `header` is a pattern for a column name that marks the header row.

    A column with no name is called `column_N`, and left out if it is empty too.
    """
    header = header or COMMON_HEADERS
    source = unwrap(path if isinstance(path, InputFile) else InputFile(path), header)
    if source.head.startswith(PARQUET):
        from methylfill.formats.matrices.frames import parquet_faults

        with parquet_faults(source):
            frame = pl.read_parquet(source.path, glob=False).cast(pl.String)
        names = frame.columns
    else:
        names, frame = _from_text(source, header)
    frame.columns = [str(number) for number in range(frame.width)]
    columns = [
        column.alias(f"column_{number}" if NO_NAME.fullmatch(name.strip()) else name.strip())
        for number, (name, column) in enumerate(zip(names, frame.select(unguard(clean_text(pl.all()))), strict=True), 1)
        if name.strip() or column.count()
    ]
    for name, times in Counter(column.name for column in columns).items():
        if times > 1:
            raise source.error(f"{times} columns are named {name}. Rename or remove all but one.")
    return pl.DataFrame(columns)

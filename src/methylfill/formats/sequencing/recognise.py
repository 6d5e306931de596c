"""Find the layout of a table of calls, and from it how to read the file."""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from methylfill.core.phrases import listing
from methylfill.formats.matrices.columns import are_probes, check_names
from methylfill.formats.matrices.long_form import SAMPLE_COLUMN
from methylfill.formats.naming import sample_name
from methylfill.formats.options import ReadOptions
from methylfill.formats.sequencing.calls import Calls, Unreadable
from methylfill.formats.sequencing.columns import WHOLE, CallColumns, by_name, by_place
from methylfill.formats.sequencing.count_table import count_table, dnmtools_table
from methylfill.formats.sequencing.layouts import LAYOUTS, CallLayout, always
from methylfill.formats.sequencing.unknown import looks_like_calls
from methylfill.text.layout import TableLayout, find_layout

# As tools mark them. A sample may well be called CHH_01, so the bare word is not enough.
OTHER_CONTEXT_NAME = re.compile(
    r"ch[gh]_context|non_cpg_|\.gpc[._]|[._]ch[gh](\.targeted|\.meth|\.counts)?\.(bedgraph|methylkit|counts|meth|bed)\b"
)
GROUP_COLUMN = re.compile(
    r"\.id|file[\W_]?(name)?|source|group|condition|treatment|rep(licate)?|cell([\W_]?(id|type|line))?|barcode|tissue"
    r"|time[\W_]?point|visit|library|variable",
    re.IGNORECASE,
)
MINUS = ["-", "R", "G"]  # G is the plus strand's base where the cytosine is on the other.
# Narrower tables fit too much by chance to be read by place under a header of the user's own.
LEAST_WIDTH_UNDER_HEADER = 6


def _without_header(table: TableLayout) -> TableLayout:
    """The table from its first row of numbers, which may have been taken for a header."""
    numbered = table.names and any(re.fullmatch(WHOLE, name) for name in table.names[1:3])
    if numbered and not are_probes(table.cells(0)):
        table = find_layout(table.source, "(?!)", headed=False)
    if table.width == 10 and table.separator == "\t" and any(" " in cell for cell in table.cells(9)):
        rows = [[*row[:9], *row[9].split()] for row in table.rows]  # Older modkit puts spaces between the counts.
        width = max(map(len, rows))
        rows = [row for row in rows if len(row) == width]
        table = replace(table, rows=rows, width=width, prepare=lambda block: block.replace(b" ", b"\t"))
    return table


def _fitting(table: TableLayout, options: ReadOptions) -> Iterator[tuple[CallLayout, CallColumns]]:
    placed = table.width >= (4 if table.names is None else LEAST_WIDTH_UNDER_HEADER) and not are_probes(table.cells(0))
    for layout in LAYOUTS:
        if (layout.named or placed) and (roles := (by_name if layout.named else by_place)(table, layout.columns)):
            yield layout, CallColumns(table, roles, options)


def _first_base(layout: CallLayout, columns: CallColumns) -> int:
    if layout.first_base is not None:
        return layout.first_base
    if columns.options.coordinates == "auto":
        return int(not re.search(r"\.zero\.|zero[_-]?based", columns.file_name))
    return int(columns.options.coordinates == "one-based")


def _samples(columns: CallColumns, number: int) -> list[str]:
    """methylKit's tabix files name their samples. Its other tables only number them."""
    source, stated = columns.table.source, (columns.comment("#SI:") or "").split(";")
    if len(stated) == number and all(stated) and not (number == 1 and source.name):
        check_names(source.label, stated)
        return stated
    name = sample_name(source)
    return [name] if number == 1 else [f"{name}_{sample + 1}" for sample in range(number)]


def _split_groups(frame: pl.DataFrame, columns: CallColumns) -> pl.DataFrame:
    """A row for each CpG in a group of nanopolish's, whose start is that of the first CG in its sequence."""
    found = columns["sequence"].str.find_many(["CG"]).cast(pl.List(pl.Int64))
    offsets = pl.when((columns["group"] > 1) & (found.list.len() > 0)).then(found - found.list.first()).otherwise([0])
    return frame.with_columns(offset=offsets).explode("offset").with_columns(columns["start"] + pl.col("offset"))


def _labels(columns: CallColumns) -> tuple[int, ...]:
    """The spare columns that name a sample, or that tell the first rows for one cytosine apart."""
    table, used = columns.table, {number for numbers in columns.roles.values() for number in numbers}
    places = list(zip(*(columns.cells(role) for role in ("chrom", "start", "strand") if role in columns), strict=True))
    is_stacked = 2 * len(set(places)) <= len(places)
    return tuple(
        number
        for number, name in enumerate(table.names or [])
        if number not in used
        and any(table.cells(number)[:1])
        and (
            SAMPLE_COLUMN.fullmatch(name)
            or GROUP_COLUMN.fullmatch(name)
            or (is_stacked and len(places) == len(set(zip(places, table.cells(number), strict=True))))
        )
    )


def _calls(layout: CallLayout, columns: CallColumns) -> Calls:
    pos, expected = columns["start"] + (1 - _first_base(layout, columns)), "a chromosome and a position"
    stranded = layout.merged
    if "strand" in columns:
        pos -= columns["strand"].str.strip_chars().is_in(MINUS).fill_null(False).cast(pl.Int64)
        stranded = set(columns.cells("strand")) != {"*"}
    elif "end" in columns and layout.when is not always:
        pos = pl.when(columns["end"] - columns["start"] == columns.span).then(pos)
        expected = f"end = start + {columns.span}"
    both = "level" in columns and "methylated" in columns
    expected += ", then a percentage and the read counts that give it" if both else ", then read counts that agree"
    counts = layout.counts(columns)
    calls = Calls(
        layout.name,
        columns.table,
        columns.types,
        _samples(columns, len(counts)),
        columns["chrom"],
        pos,
        counts,
        stranded,
        expected,
        labels=_labels(columns) if layout.named else (),
    )
    if "sequence" in columns:
        return replace(calls, cpg_rows=lambda frame: _split_groups(frame, columns))
    if layout.kept and ("context" in columns or "code" in columns):
        (pattern, needed), role = layout.kept, "context" if "context" in columns else "code"
        kept, found = columns[role].str.strip_chars().str.contains(pattern), set(columns.cells(role))
        calls = replace(calls, cpg_rows=lambda frame: frame.filter(kept), names_contexts="context" in columns)
        if not any(re.search(pattern, cell) for cell in found):
            codes = listing((f"`{cell}`" for cell in sorted(found)), 8)
            return replace(calls, if_empty=f"its calls are marked {codes}. Those of methylation at CpGs are {needed}.")
    return calls


def _unread_counts(columns: CallColumns, calls: Calls) -> list[str]:
    """Columns of more samples, as a join of their tables leaves them: N, X, N.1, X.1."""
    names = columns.table.names or []
    if len(calls.samples) > 1 or "total" not in columns or not names:
        return []
    first = columns.roles["total"][0]
    again = re.compile(rf"{re.escape(names[first])}([._]*\d+|[._][xy]|_right)?", re.IGNORECASE)
    return [name for number, name in enumerate(names) if number != first and again.fullmatch(name)]


def _other_context(columns: CallColumns) -> bool:
    stated = re.search(r"\bCH[GH] ", columns.comment("track") or "") or columns.comment("#CT:") in ("CHG", "CHH")
    return bool(stated or OTHER_CONTEXT_NAME.search(columns.file_name))


def recognise_calls(table: TableLayout, options: ReadOptions) -> Calls | Unreadable | None:
    if calls := count_table(table, options) or dnmtools_table(table, options):
        return calls
    if are_probes(table.names or []):  # A matrix with its samples in rows, and perhaps a million columns.
        return None
    table = _without_header(table)
    for layout, columns in _fitting(table, options):
        if not layout.when(columns):
            continue
        if _other_context(columns):
            reason = "by its name or its header, these calls are not at CpGs. Give the file of the CpG context."
            return Unreadable(reason, other_context=True)
        if layout.refusal:
            return Unreadable(layout.refusal)
        if "end" in columns and columns.span not in (0, 1, 2):
            return Unreadable("these calls are of regions, and not at single CpGs. Give a file with a row per CpG.")
        calls = _calls(layout, columns)
        if layout.named and (unread := _unread_counts(columns, calls)):
            return Unreadable(f"there are more samples' reads in {listing(unread)}. Save a file for each sample.")
        return calls
    if looks_like_calls(table, options):
        names = [*(each.name for each in LAYOUTS if not each.refusal), "count table", "dnmtools table"]
        known = listing(dict.fromkeys(names), len(names))
        return Unreadable(
            "this looks like sequencing calls, but in no known layout. Save it with the header `chr pos N X`: the "
            f"1-based position, all reads and the methylated reads. The known layouts are: {known}."
        )
    return None

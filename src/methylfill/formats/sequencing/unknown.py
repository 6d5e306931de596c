"""Tell a table of calls in an unknown layout from a matrix whose rows are sites."""

import re
from collections.abc import Sequence

from methylfill.formats.options import ReadOptions
from methylfill.text.layout import PROBE_ID, TableLayout
from methylfill.text.numbers import MISSING

CHROMOSOME = re.compile(r"(?i:chr)[\w.]+|\d\d?|[XY]|MT|N[CTW]_[\d.]+")
NUMBERS = re.compile(r"\d+")
SITE = re.compile(r"(chr\w+|\d\d?|[XY]|MT)[:._]\d+.*")
NO_COUNT = re.compile(r"end|stop|width|length|index|mapinfo|.*(_id|distance.*|_hg\d+)|", re.IGNORECASE)
COUNT = re.compile(r"(.*[\W_])?(cov(erage)?|depth|reads?|counts?|total|num[ct]s)([\W_].*|\d+)?", re.IGNORECASE)
UNNAMED = "column"
WIDEST = 60  # Columns that are looked at.


def _mostly(cells: Sequence[str], pattern: re.Pattern[str]) -> bool:
    return 2 * sum(pattern.fullmatch(cell) is not None for cell in cells) > len(cells)


def _holds_chromosomes(name: str, cells: Sequence[str]) -> bool:
    """Under a header, bare numbers may as well count the rows of a sample sheet."""
    said_so = name == UNNAMED or re.match("chr|seq|contig|ref", name, re.IGNORECASE) or not _mostly(cells, NUMBERS)
    return bool(said_so) and _mostly(cells, CHROMOSOME)


def _whole(cells: Sequence[str]) -> list[int] | None:
    present = [cell for cell in cells if cell not in MISSING]
    return list(map(int, present)) if present and all(re.fullmatch(r"[0-9]{1,12}", cell) for cell in present) else None


def looks_like_calls(table: TableLayout, options: ReadOptions) -> bool:
    """Whether the rows are single sites, and a column holds what can only be numbers of reads."""
    columns = [table.cells(number) for number in range(min(WIDEST, table.width))]
    names = table.names or [UNNAMED] * table.width
    if any(_mostly(cells, PROBE_ID) and not _mostly(cells, SITE) for cells in columns):
        return False
    whole = {number: values for number, cells in enumerate(columns) if (values := _whole(cells))}
    chrom = next((number for number, cells in enumerate(columns[:3]) if _holds_chromosomes(names[number], cells)), None)
    start = None if chrom is None else next((n for n in (chrom + 1, chrom + 2) if max(whole.get(n, [0])) > 100), None)
    if start is not None:
        spans = sorted(end - first for first, end in zip(whole[start], whole.get(start + 1, []), strict=False))
        has_end = bool(spans) and spans[0] >= 0
        if has_end and spans[len(spans) // 2] > 2:
            return False
        whole = {number: values for number, values in whole.items() if number > start + has_end}
    elif not any(_mostly(cells, SITE) for cells in columns[:2]):
        return False
    counts = [
        names[number] for number, values in whole.items() if max(values) > 1 and not NO_COUNT.fullmatch(names[number])
    ]
    # Whole percentages look like counts too, so the user's word is taken for them.
    unexplained = start is not None and options.values == "beta"
    return any(unexplained or COUNT.fullmatch(name) for name in counts)

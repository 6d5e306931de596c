"""The columns of a table of calls, by what each holds, and how to find them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle

import polars as pl

from methylfill.formats.options import ReadOptions
from methylfill.text.layout import TableLayout
from methylfill.text.numbers import GROUPED, to_integer, to_number
from methylfill.text.rows import Types

WHOLE = rf"(\d+|{GROUPED})([.,]0+)?|\d(\.\d+)?e\+\d+"
NUMBER = r"[\d.,eE+-]*|(?i:nan?)"
WHOLE_ROLES = ("start", "end", "methylated", "unmethylated", "total", "score", "other", "group")
NUMBER_ROLES = ("level", "rest")  # The methylated share and the unmethylated one, as fractions or percentages.
# What the cells of a role look like, unless a layout says more. Any other role is text.
SHAPES = dict.fromkeys(WHOLE_ROLES, WHOLE) | dict.fromkeys(NUMBER_ROLES, NUMBER) | {"strand": r"[+.*FR-]"}


@dataclass(frozen=True)
class CallColumns:
    table: TableLayout
    roles: dict[str, list[int]]  # The numbers of the columns. Counts have one for each sample.
    options: ReadOptions

    def __getitem__(self, role: str) -> pl.Expr:
        return self.each(role)[0]

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def each(self, role: str) -> list[pl.Expr]:
        return [pl.col(str(number)) for number in self.roles[role]]

    def cells(self, role: str) -> list[str]:
        return self.table.cells(self.roles[role][0])

    @property
    def types(self) -> Types:
        types = dict.fromkeys(WHOLE_ROLES, pl.Int64) | dict.fromkeys(NUMBER_ROLES, pl.Float64)
        return {number: types[role] for role, numbers in self.roles.items() if role in types for number in numbers}

    @cached_property
    def head(self) -> pl.DataFrame:
        """The numbers in the first rows, for the expressions that will read the whole file."""
        text = pl.DataFrame([pl.Series(str(number), self.table.cells(number), pl.String) for number in self.types])
        return text.select(
            (to_integer if dtype.is_integer() else to_number)(pl.col(str(number))).alias(str(number))
            for number, dtype in self.types.items()
        )

    def anywhere(self, condition: pl.Expr) -> bool:
        return bool(self.head.select(condition.any()).item())

    def mostly(self, condition: pl.Expr) -> bool:
        return bool(2 * self.head.select(condition.sum()).item() > self.head.height)

    @cached_property
    def span(self) -> int:
        """The most common end − start."""
        spans = self.head.select(self["end"] - self["start"]).to_series().drop_nulls().to_list()
        return int(max(set(spans), key=spans.count, default=0))

    @property
    def file_name(self) -> str:
        return self.table.source.file_name.lower()

    def comment(self, start: str) -> str | None:
        """The rest of the line above the table that starts like this."""
        return next((line.removeprefix(start).strip() for line in self.table.above if line.startswith(start)), None)


def by_name(table: TableLayout, wanted: str) -> dict[str, list[int]] | None:
    """`wanted` has a `role=pattern` for each role, and `role?=pattern` for one that may be absent."""
    roles = {}
    for role, _, pattern in (word.partition("=") for word in wanted.split()):
        name = re.compile(pattern, re.IGNORECASE)
        if numbers := [number for number, written in enumerate(table.names or []) if name.fullmatch(written)]:
            roles[role.rstrip("?")] = numbers
        elif not role.endswith("?"):
            return None
    return roles


def by_place(table: TableLayout, wanted: str) -> dict[str, list[int]] | None:
    """`wanted` has a `role` or `role=pattern` for each column, and `_` for one that is not needed.

    A last word `...` allows further columns, and the roles after a `|` repeat for each sample. Most of the first rows
    must fit: the reader names the line of any other.
    """
    fixed, _, repeated = (part.split() for part in wanted.removesuffix("...").partition(" | "))
    width = next((number for number in range(table.width, 0, -1) if any(table.cells(number - 1))), 0)
    extra = width - len(fixed)
    if extra < len(repeated) or (extra % len(repeated) if repeated else extra and not wanted.endswith("...")):
        return None
    roles = defaultdict(list)
    for number, word in enumerate(fixed + [word for word, _ in zip(cycle(repeated), range(extra), strict=False)]):
        role, _, pattern = word.partition("=")
        shape = re.compile(pattern or SHAPES.get(role, ".*"))
        cells = [cell for cell in table.cells(number) if number < len(fixed) or cell != "NA"]
        if 2 * sum(shape.fullmatch(cell) is None for cell in cells) >= max(1, len(cells)):
            return None
        roles[role].append(number)
    return dict(roles)

"""R's matrices and data frames, as the columns that every typed table is read through."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.grid import Floats
from methylfill.core.limits import MAX_SITES
from methylfill.formats.matrices.frames import Columns
from methylfill.formats.r.objects import RValue
from methylfill.text.input_file import InputFile

DATA_FRAMES = {"DataFrame", "DFrame"}  # Bioconductor's.


@dataclass(frozen=True, eq=False)
class Matrix:
    height: int
    width: int
    columns: Callable[[slice], Floats]  # A row for each of these columns, as R stores them.
    row_names: RValue
    column_names: RValue

    @classmethod
    def of(cls, value: RValue) -> Self | None:
        """A named vector is one column."""
        numbers, shape = value.numbers, value.attribute("dim")
        if numbers is None or (len(shape) != 2 and not value.attribute("names")) or len(numbers) == 0:
            return None
        height, width = shape.series().to_list() if len(shape) == 2 else (len(numbers), 1)
        names = [each for _, each in value.attribute("dimnames").items()]
        rows, columns = names if len(names) == 2 else (value.attribute("names"), RValue())
        if (
            height < 1
            or height * width != len(numbers)
            or len(rows) not in (0, height)
            or len(columns) not in (0, width)
        ):
            raise ValueError("a matrix does not have its stated size")

        def read(span: slice) -> Floats:
            with np.errstate(over="ignore"):
                return numbers.read(span.start * height, span.stop * height).astype(np.float32).reshape(-1, height)

        return cls(height, width, read, rows, columns)


class MatrixColumns(Columns):
    """The row names, and then the matrix."""

    def __init__(self, source: InputFile, ids: pl.Series, names: list[str], columns: Callable[[slice], Floats]) -> None:
        self.source, self.names, self.height = source, ["", *names], len(ids)
        self._ids, self._columns = ids, columns

    def _column(self, number: int) -> pl.Series:
        values = pl.Series(self._columns(slice(number - 1, number))[0], nan_to_null=True) if number else self._ids
        return values.alias(str(number))

    def _first(self, number: int) -> pl.Series:
        return self._column(number).head(self._head_rows)

    def read(self, numbers: list[int]) -> pl.DataFrame:
        return pl.DataFrame([self._column(number) for number in numbers])

    def numbers(self, numbers: list[int]) -> Floats:
        if 0 in numbers or numbers != list(range(numbers[0], numbers[-1] + 1)):
            return super().numbers(numbers)
        return self._columns(slice(numbers[0] - 1, numbers[-1]))


class FrameColumns(Columns):
    """The row names, unless they only count the rows, and then each column that is a plain vector."""

    def __init__(self, source: InputFile, row_names: RValue, columns: list[tuple[str, RValue]]) -> None:
        columns = [("", row_names)] * row_names.is_text + columns
        columns = [(name, each) for name, each in columns if len(each) and not each.attribute("dim")]
        self.source, self.names, self._columns = source, [name for name, _ in columns], [each for _, each in columns]
        heights = set(map(len, self._columns))
        if len(heights) > 1 or max(heights, default=0) > MAX_SITES:
            raise ValueError("the columns of a data frame differ in length")
        self.height = max(heights, default=0)

    @classmethod
    def of(cls, source: InputFile, value: RValue) -> Self | None:
        if DATA_FRAMES & set(value.classes):
            return cls(source, value.attribute("rownames"), value.attribute("listData").items())
        return cls(source, value.attribute("row.names"), value.items()) if "data.frame" in value.classes else None

    def _first(self, number: int) -> pl.Series:
        return self._columns[number].series(self._head_rows)

    def read(self, numbers: list[int]) -> pl.DataFrame:
        return pl.DataFrame([self._columns[number].series().alias(str(number)) for number in numbers])

    def described(self) -> pl.DataFrame:
        """The named columns, as those of a sample table."""
        columns = {name: each.series() for name, each in zip(self.names, self._columns, strict=True) if name}
        return pl.DataFrame(columns).cast({pl.Boolean: pl.String})

"""Read a column of the sample sheet as numbers or as levels."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Mask
from methylfill.core.numerics import Doubles
from methylfill.core.phrases import listing
from methylfill.formats.samples.traits import TRAIT_NAMES, stated, words

NUMBERED = re.compile(r"(\w+ )*(batch|plate|slide|chip|sentrix|array|site|cent(er|re)|cohort|study|run)( ?(id|no))?")
CONTROL = re.compile(r"controls?|ctrl?|ctl|normal|healthy|no|false|never|none|un(exposed|treated|affected)|placebo")
FEWEST_QUANTITIES = 5  # Different numbers in a column, for a word among them to be a slip and not a level.


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: pl.Series  # Numbers or text; null where the sheet does not say.

    @property
    def known(self) -> Mask:
        return self.values.is_not_null().to_numpy()

    def levels(self, among: Mask, baseline: str | None = None) -> list[str]:
        """The baseline first. A column of numbers has none."""
        if self.values.dtype != pl.String:
            return []
        levels = sorted(
            self.values.filter(among).unique(),
            key=lambda level: (not CONTROL.fullmatch(words(level)), level.casefold()),
        )
        if baseline is not None and baseline.casefold() not in map(str.casefold, levels):
            raise MethylfillError(
                f"--baseline is {baseline!r}, but the levels of {self.name} are {listing(levels, 10)}."
            )
        return sorted(levels, key=lambda level: level.casefold() != (baseline or "").casefold())

    def regressors(self, among: Mask, baseline: str | None = None) -> Doubles:
        """The numbers, or an indicator of each level but the baseline."""
        values = self.values.filter(among).to_numpy()
        levels = self.levels(among, baseline)
        return np.asarray(values[:, None] == np.array(levels[1:], object) if levels else values[:, None], np.float64)


def find_column(sheet: pl.DataFrame, name: str, flag: str) -> str:
    """Reading a sheet renames such columns as Gender and Age (years), so these are found under their old names too."""
    renamed = [trait for trait, names in TRAIT_NAMES.items() if any(re.fullmatch(old, words(name)) for old in names)]
    alike = [column for column in sheet.columns if words(column) == words(name)]
    for candidate in (name, *(alike if len(alike) == 1 else []), *renamed):
        if candidate in sheet.columns:
            return candidate
    others = sheet.columns[1:]
    remedy = f"Choose from {listing(others, 20)}." if others else "Give a sheet that has it as --samples."
    raise MethylfillError(f"{flag} names {name!r}, which is no column of the sample sheet. {remedy}")


def read_column(sheet: pl.DataFrame, name: str, categorical: bool) -> Column:
    text = stated(sheet[name])
    if not text.count():
        raise MethylfillError(f"The sample sheet's column {name} is empty. Fill it in, or leave it out of the test.")
    numbers = text.str.replace(r"^([-+]?\d*),(\d+)$", "$1.$2").cast(pl.Float64, strict=False)
    numbers = numbers.set(numbers.is_infinite().fill_null(False), None)
    if categorical or (NUMBERED.fullmatch(words(name)) and (numbers.drop_nulls() % 1 == 0).all()):
        return Column(name, _spelled_alike(text))
    if numbers.count() == text.count():
        return Column(name, numbers)
    if numbers.drop_nulls().n_unique() >= FEWEST_QUANTITIES and 2 * numbers.count() > text.count():
        row = (numbers.is_null() & text.is_not_null()).arg_true()[0]
        raise MethylfillError(
            f"The sample sheet's column {name} holds numbers, but for {sheet['sample_id'][row]} it says {text[row]!r}. "
            "Write a number or leave it empty. If the column names groups, give it as --categorical."
        )
    return Column(name, _spelled_alike(text))


def _spelled_alike(text: pl.Series) -> pl.Series:
    """Case and case are one level."""
    return text.to_frame("text").select(pl.col("text").first().over(pl.col("text").str.to_lowercase())).to_series()

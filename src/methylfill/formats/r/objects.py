"""A parsed R object, by what R would call its parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from zoneinfo import available_timezones

import numpy as np
import polars as pl
from rdata.parser import RObjectType

from methylfill.core.limits import check_size
from methylfill.formats.r.parser import Numbers, NumbersAsText

NULL_SLOT = b"\x01NULL\x01"  # The symbol that stands for NULL in an S4 slot.
EXACT_INTEGERS, NA_INTEGER64 = 1 << 53, -(1 << 63)


@dataclass(frozen=True, eq=False)
class RValue:
    """A part that is absent is NULL, so that a path into an object needs no checks on the way."""

    parsed: Any = None

    @classmethod
    def of(cls, parsed: Any) -> Self:
        parsed = parsed and (parsed.referenced_object or parsed)
        if parsed is None or parsed.info.type is RObjectType.NILVALUE:
            return cls()
        return cls() if parsed.info.type is RObjectType.SYM and parsed.value.value == NULL_SLOT else cls(parsed)

    def __bool__(self) -> bool:
        return self.parsed is not None

    def _is(self, *kinds: RObjectType) -> bool:
        return bool(self) and self.parsed.info.type in kinds

    def _pairs(self) -> Iterator[tuple[str, RValue]]:
        rest = self
        while rest._is(RObjectType.LIST):
            value, following = rest.parsed.value
            if tag := RValue.of(rest.parsed.tag):
                yield tag.parsed.value.value.decode(errors="replace"), RValue.of(value)
            rest = RValue(following)

    @cached_property
    def _attributes(self) -> dict[str, RValue]:
        return dict(RValue.of(self.parsed and self.parsed.attributes)._pairs())

    def attribute(self, *path: str) -> RValue:
        """Or an S4 object's slot."""
        found = self._attributes.get(path[0], RValue())
        return found.attribute(*path[1:]) if path[1:] else found

    @property
    def classes(self) -> list[str]:
        return [name for name in self.attribute("class").strings() if name]

    @property
    def numbers(self) -> Numbers | None:
        return self.parsed.value if self._is(RObjectType.REAL, RObjectType.INT, RObjectType.LGL) else None

    @property
    def is_text(self) -> bool:
        return self._is(RObjectType.STR)

    @property
    def is_environment(self) -> bool:
        return self._is(RObjectType.ENV)

    def __len__(self) -> int:
        return len(self.parsed.value) if self.is_text or self.numbers is not None else 0

    def items(self) -> list[tuple[str, RValue]]:
        """Of a list, a pair list or an environment."""
        if self._is(RObjectType.VEC):
            names = self.attribute("names").strings() or [None] * len(self.parsed.value)
            return [(name or "", RValue.of(each)) for name, each in zip(names, self.parsed.value, strict=True)]
        if self.is_environment:
            table = RValue.of(self.parsed.value.hash_table)
            chains = [self.parsed.value.frame, *(table.parsed.value if table else [])]
            return [pair for chain in chains for pair in RValue.of(chain)._pairs()]
        return list(self._pairs())

    def strings(self) -> list[str | None]:
        return self.series().to_list() if self.is_text else []

    def series(self, rows: int | None = None) -> pl.Series:
        """The first rows of a vector, a factor or a run-length encoding."""
        check_size("An R vector", sites=min(len(self), rows or len(self)))
        if "Rle" in self.classes:
            runs = pl.DataFrame({name: self.attribute(name).series() for name in ("values", "lengths")})
            check_size("An R vector", sites=int(runs["lengths"].sum()))
            return runs.select(pl.col("values").repeat_by("lengths").explode()).to_series()[:rows]
        stored = self.parsed.value
        if self.is_text and not isinstance(stored, NumbersAsText):
            return pl.Series(stored[:rows], dtype=pl.String)
        if "integer64" in self.classes:  # As data.table reads a slide's barcode: integers in the bits of doubles.
            bits = stored.between(0, min(len(self), rows or len(self))).view(np.int64)
            return pl.Series(bits).replace(NA_INTEGER64, None)
        series = pl.Series((stored.numbers if self.is_text else stored).read(0, rows), nan_to_null=True)
        if levels := self.attribute("levels"):
            return levels.series().gather(series.cast(pl.Int64) - 1)
        if self._is(RObjectType.LGL):
            return series.cast(pl.Boolean)
        if "Date" in self.classes:
            return series.cast(pl.Int32).cast(pl.Date).cast(pl.String)
        if "POSIXct" in self.classes:  # With no zone of its own, R shows it in that of whoever looks.
            zone = next(filter(None, self.attribute("tzone").strings()), "UTC")
            times = (series * 1000).cast(pl.Int64).cast(pl.Datetime("ms", "UTC"))
            return times.dt.convert_time_zone(zone if zone in available_timezones() else "UTC").dt.strftime("%F %T")
        whole = ((series == series.round()) & (series.abs() < EXACT_INTEGERS)).all()
        series = series.cast(pl.Int64) if whole else series
        return series.cast(pl.String) if self.is_text else series

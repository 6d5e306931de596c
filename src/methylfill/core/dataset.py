"""The matrix that stages hand each other, with what is known of its samples, CpGs and cells."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Literal, Self, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import ALL, Floats, Grid, Ints, Mask, take
from methylfill.core.offsets import Offsets
from methylfill.core.record import Record


class Source(IntEnum):
    """Where a cell's value came from, or why it has none. The codes are stored in results: never renumber them."""

    MEASURED = 0
    SPORADIC = 1
    BLOCK = 2
    UNSHARED = 3
    MISSING = 4  # No stage has dealt with it yet.
    FEMALE_CHRY = 5
    NOT_METHYLATION = 6
    TOO_UNCERTAIN = 7
    NO_EVIDENCE = 8
    UNKNOWN_SEX_CHRY = 9
    DENOISED = 10  # Measured, and replaced by its best estimate.


GAP_KINDS = (Source.SPORADIC, Source.BLOCK, Source.UNSHARED)
ESTIMATED = (*GAP_KINDS, Source.DENOISED)
WITH_VALUE = (Source.MEASURED, *ESTIMATED)


def is_estimated(sources: NDArray[np.uint8]) -> Mask:
    """Whether each code is one of ESTIMATED. Several times as fast as np.isin."""
    in_gap = sources - np.uint8(min(GAP_KINDS)) < len(GAP_KINDS)
    return np.asarray(in_gap | (sources == np.uint8(Source.DENOISED)))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Grids are samples × CpGs. Nothing changes a dataset: a stage returns a new one, sharing what it left alone.

    `samples` starts with `sample_id`, and may have `platform`, `age` (years), `sex` ("F" or "M") and the user's
    columns. `cpgs` starts with `probe_id`, and may have `chrom` ("chr1"), `pos` (1-based C), `strand` ("+" or "-"),
    `island` and `relation` ("Island", "Shore", "Shelf" or "OpenSea"). Unknown values are null.
    """

    betas: Grid  # float32; NaN where empty
    samples: pl.DataFrame
    cpgs: pl.DataFrame
    source: Grid | None = None  # uint8 Source codes; None while every value is a measured one
    error: Grid | None = None  # float32 standard error of estimates and of sequenced values; 0 where there is none
    depth: Grid | None = None  # uint16 reads; 0 for arrays
    record: Record = field(default_factory=Record)
    offsets: tuple[Offsets, ...] = ()  # From bridge samples, by platform. `betas` stays as measured.
    methylated: Grid | None = None  # float32: how many of those reads, under --min-depth too; NaN if not known

    @property
    def shape(self) -> tuple[int, int]:
        return self.samples.height, self.cpgs.height

    def sources(self, samples: slice = ALL, cpgs: slice = ALL) -> NDArray[np.uint8]:
        if self.source is None:
            return np.asarray(np.isnan(self.betas[samples, cpgs]).view(np.uint8) * np.uint8(Source.MISSING))
        return np.asarray(self.source[samples, cpgs])

    def measured(self, samples: slice = ALL, cpgs: slice = ALL) -> Floats:
        """Betas with every filled cell empty again. Read-only: it may be a view."""
        values: Floats = self.betas[samples, cpgs]
        if self.source is None:
            return values
        return np.where(self.source[samples, cpgs] == 0, values, np.float32(np.nan))

    def take(self, samples: Ints | None = None, cpgs: Ints | None = None) -> Self:
        def layer(grid: Grid | None) -> Grid | None:
            return None if grid is None else take(grid, samples, cpgs)

        return replace(
            self,
            betas=take(self.betas, samples, cpgs),
            samples=self.samples if samples is None else self.samples[samples],
            cpgs=self.cpgs if cpgs is None else self.cpgs[cpgs],
            source=layer(self.source),
            error=layer(self.error),
            depth=layer(self.depth),
            methylated=layer(self.methylated),
        )

    def with_record(self, **entries: Unpack[Record]) -> Self:
        return replace(self, record=self.record | entries)

    def with_notice(self, code: str, message: str, level: Literal["warning", "info"] = "warning") -> Self:
        """Tell the user something, in the summary and the report. A later notice replaces one with the same code."""
        others = [notice for notice in self.record.get("notices", []) if notice["code"] != code]
        return self.with_record(notices=[*others, {"code": code, "level": level, "message": message}])

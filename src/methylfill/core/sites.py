"""CpG annotation as plain arrays, for the imputers."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import Ints, Mask

RELATIONS = ("Island", "Shore", "Shelf", "OpenSea")
NOT_METHYLATION = r"^(rs\d|nv[-_\d]|ctl_)"


def _codes(column: pl.Series, names: Any, dtype: type[pl.DataType]) -> Ints:
    return column.cast(pl.Enum(names), strict=False).to_physical().cast(dtype).fill_null(-1).to_numpy()


def _distinct(column: pl.Series) -> pl.Series:
    return column.drop_nulls().unique().cast(pl.String).sort()


def _island_shapes(names: pl.Series, island: Ints, pos: Ints) -> tuple[Ints, Ints]:
    """From names like chr1:28735-29737. One that lies far from its CpG is of another build, and gives only a length."""
    offset, length = np.full((2, len(pos)), -1, np.int16)
    starts, ends = (
        names.str.extract(r":(\d+)-(\d+)$", part).cast(pl.Int32, strict=False).fill_null(-1).to_numpy()
        for part in (1, 2)
    )
    named = np.flatnonzero(island >= 0)
    named = named[ends[island[named]] >= 0]
    start, end = starts[island[named]], ends[island[named]]
    distance = np.minimum(np.abs(pos[named] - start), np.abs(pos[named] - end))
    offset[named], length[named] = np.where(distance < 10_000, distance, -1), (end - start).clip(0, 30_000)
    return offset, length


@dataclass(frozen=True, eq=False)
class Sites:
    """One entry per CpG. An unknown value is -1."""

    chrom: Ints
    pos: Ints
    strand: Ints  # 0 for "+", 1 for "-"
    island: Ints  # Set only inside an island.
    relation: Ints  # Index into RELATIONS.
    island_offset: Ints  # bp to the edge of the island that is named, on either side of it.
    island_length: Ints
    on_x: Mask
    on_y: Mask
    methylation: Mask  # False for SNP and control probes.
    non_cpg: Mask  # ch. probes: cytosines outside CpGs, which are rarely methylated.

    @classmethod
    def of(cls, cpgs: pl.DataFrame) -> Self:
        def column(name: str) -> pl.Series:
            return cpgs[name] if name in cpgs.columns else pl.repeat(None, cpgs.height, dtype=pl.Enum([]), eager=True)

        names = _distinct(column("chrom"))
        chrom = _codes(column("chrom"), names, pl.Int32)
        relation = _codes(column("relation"), RELATIONS, pl.Int8)
        islands = _distinct(column("island"))
        island = _codes(column("island"), islands, pl.Int32)
        pos = column("pos").to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        offset, length = _island_shapes(islands, island, pos)
        return cls(
            chrom=chrom,
            pos=pos,
            strand=_codes(column("strand"), ["+", "-"], pl.Int8),
            island=np.where(relation <= 0, island, np.int32(-1)),
            relation=relation,
            island_offset=offset,
            island_length=length,
            on_x=np.isin(chrom, (names == "chrX").arg_true().to_numpy()),
            on_y=np.isin(chrom, (names == "chrY").arg_true().to_numpy()),
            methylation=~cpgs["probe_id"].str.contains(NOT_METHYLATION).to_numpy(),
            non_cpg=cpgs["probe_id"].str.starts_with("ch.").to_numpy(),
        )

    def __len__(self) -> int:
        return len(self.pos)

    def __getitem__(self, which: slice | Ints) -> Self:
        return type(self)(*(getattr(self, declared.name)[which] for declared in fields(self)))

    @property
    def placed(self) -> Mask:
        return (self.chrom >= 0) & (self.pos >= 0)

    def coordinates(self) -> NDArray[np.int64]:
        """Positions on one axis, with chromosomes too far apart to be neighbours. Unplaced CpGs are -1."""
        return np.asarray(np.where(self.placed, (self.chrom.astype(np.int64) << 34) + self.pos, -1))

    def genome_order(self) -> Ints:
        """CpG indices along the genome, with the unplaced ones first."""
        return np.argsort(self.coordinates(), kind="stable")

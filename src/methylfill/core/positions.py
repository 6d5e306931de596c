"""Chromosome names and positions, in the one spelling that the rest of the package uses."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import spans

Keys = NDArray[np.int64]

NAMES_AT_ONCE = 1 << 20
POSITION_BITS = 32
_DOTTED = r"^(chr\w+)[._](\d+)$"
_NOWHERE = {"", "0", "*", "-", ".", "NA", "NAN", "N/A", "NULL", "NONE", "MULTI"}


def chromosome_name(text: str) -> str | None:
    """`1`, `Chr1` and `chr1` are one chromosome, and `chr0` is none. Other contigs keep their names."""
    text = text.strip()
    bare = text.upper().removeprefix("CHR").removesuffix(".0")
    if bare in _NOWHERE:
        return None
    if bare.isdecimal():
        return f"chr{int(bare)}"
    return {"X": "chrX", "Y": "chrY", "M": "chrM", "MT": "chrM"}.get(bare, text)


def recode(column: pl.Series, rename: Callable[[str], str | None], categories: Sequence[str] = ()) -> pl.Series:
    """A column of few distinct values as an Enum, with `rename` called once for each."""
    if not isinstance(column.dtype, pl.Enum):
        column = column.cast(pl.String)
        column = column.cast(pl.Enum(column.unique().drop_nulls()))
    names = [rename(name) for name in categories_of(column)]
    enum = pl.Enum(categories or sorted({name for name in names if name is not None}))
    return pl.Series(column.name, [*names, None], enum).gather(column.to_physical())


def categories_of(column: pl.Series) -> list[str]:
    assert isinstance(column.dtype, pl.Enum)
    return column.dtype.categories.to_list()


def all_chromosomes(frames: Iterable[pl.DataFrame]) -> list[str]:
    """The chromosomes of these frames, with chr2 before chr10."""
    names = {name for frame in frames for name in categories_of(frame["chrom"])}
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda number: number[0].zfill(12), name), name))


def placed_only(frame: pl.DataFrame) -> pl.DataFrame:
    """Empty both `chrom` and `pos` where either is unknown."""
    placed = pl.col("chrom").is_not_null() & (pl.col("pos") > 0)
    return frame.with_columns(pl.when(placed).then(pl.col("chrom", "pos")))


def all_sites(ids: pl.Series) -> bool:
    """Whether the names are positions rather than probes, judged by a thousand spread over the list and both ends."""
    sample = pl.concat([ids.gather_every(1 + len(ids) // 1000), ids.tail(1)])
    places = positions_in_names(sample)
    return places is not None and not places["pos"].has_nulls()


def _dotted(ids: pl.Series) -> bool:
    return bool(len(ids) and re.match(_DOTTED, ids[0]))


def positions_in_names(ids: pl.Series) -> pl.DataFrame | None:
    """`chrom` and `pos` from names like `chr1:10469`, `chr1.10469` or `chr1_10469`. None if no name is like that."""
    if _dotted(ids):
        parts = pl.first().str.extract_groups(_DOTTED)
    elif ids.str.contains(":", literal=True).any():
        parts = pl.first().str.splitn(":", 2)
    else:
        return None
    pieces = []
    for span in spans(len(ids), NAMES_AT_ONCE):
        piece = ids[span].to_frame().select(parts.struct.rename_fields(["chrom", "pos"]).struct.unnest())
        piece = piece.with_columns(pl.col("pos").cast(pl.Int32, strict=False))
        piece = piece.with_columns(pl.when(pl.col("pos").is_not_null()).then("chrom"))
        pieces.append(piece.with_columns(recode(piece["chrom"], chromosome_name)))
    enum = pl.Enum(all_chromosomes(pieces))
    places = placed_only(pl.concat([piece.cast({"chrom": enum}) for piece in pieces]))
    return places if places["pos"].count() else None


def keys_of(places: pl.DataFrame, chromosomes: Sequence[str]) -> Keys:
    """Positions on one axis, in the order of `chromosomes`. Any other place is -1."""
    code = recode(places["chrom"], lambda name: name if name in chromosomes else None, chromosomes).to_physical()
    keys: Keys = np.left_shift(code.fill_null(0).to_numpy(), POSITION_BITS, dtype=np.int64)
    keys += places["pos"].fill_null(0).to_numpy()
    keys[(code.is_null() | places["pos"].is_null()).to_numpy()] = -1
    return keys


def places_of(keys: Keys, chromosomes: Sequence[str]) -> pl.DataFrame:
    chrom = pl.Series(chromosomes, dtype=pl.Enum(chromosomes)).gather(keys >> POSITION_BITS)
    return pl.DataFrame({"chrom": chrom, "pos": keys.astype(np.int32)})

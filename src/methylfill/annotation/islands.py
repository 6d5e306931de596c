"""CpG islands: reading them, and each CpG's place among them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from methylfill.annotation.builds import MAIN_CHROMOSOME
from methylfill.annotation.pins import ISLAND_DIGESTS
from methylfill.annotation.tables import build_in_name, describe, read_bed
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Ints, spans
from methylfill.core.positions import Keys, all_chromosomes, chromosome_name, keys_of, recode
from methylfill.core.record import FileRecord
from methylfill.core.sites import RELATIONS

SHORE, SHELF = 2_000, 4_000
SITES_AT_ONCE = 1 << 21

CHECKED_SITES = 400_000
WINDOW_BITS = 20
SHIFTS = (-50_000, -20_000, 20_000, 50_000)
# With at least so many decisive windows, a share of wins below this is a mismatch.
VERDICTS = ((50, 0.75), (20, 0.62))


@dataclass(frozen=True, eq=False)
class Islands:
    table: pl.DataFrame  # chrom, start, end: 0-based and half-open
    build: str | None
    files: list[FileRecord]


def read_islands(path: Path) -> Islands:
    """UCSC's table, with or without its header, or any BED file."""
    if not path.is_file():
        raise MethylfillError(f"{path}: there is no such file. Check the path of the islands.")
    fields = read_bed(path, ("a", "b", "c", "d"))
    if fields.height and not fields["c"].head(1).str.contains(r"^\d+$").fill_null(False).all():
        fields = fields[1:]  # A header.
    has_bin = fields.height and not fields["b"].head(1).str.contains(r"^\d+$").fill_null(True).all()
    chrom, start, end = fields.columns[1:] if has_bin else fields.columns[:3]
    numbers = pl.col(start, end).str.strip_chars().cast(pl.Int32, strict=False)
    table = fields.select(recode(fields[chrom], chromosome_name), numbers)
    table.columns = ["chrom", "start", "end"]
    good = table.select((pl.col("start") >= 0) & (pl.col("end") > pl.col("start"))).to_series().fill_null(False)
    if table.is_empty() or not good.all():
        place = f"the row {' '.join(filter(None, fields.filter(~good).row(0)))[:80]!r}" if table.height else "the file"
        raise MethylfillError(
            f"{path}: {place} holds no island. Give UCSC's cpgIslandExt table, or a BED file: chromosome, start, end."
        )
    table = table.drop_nulls()
    return Islands(table, build_of(table) or build_in_name(path), [describe(path)])


def build_of(table: pl.DataFrame) -> str | None:
    """The build for which these are UCSC's islands. Patch contigs, which UCSC adds now and then, do not count."""
    main = table.cast({"chrom": pl.String}).filter(pl.col("chrom").str.contains(MAIN_CHROMOSOME)).sort("chrom", "start")
    digest = hashlib.sha256(main.write_csv(separator="\t", include_header=False).encode()).hexdigest()
    return next((build for build, pinned in ISLAND_DIGESTS.items() if digest == pinned), None)


class IslandIndex:
    """Islands on the axis of `keys_of`, as their first and last bases. Overlapping ones are joined."""

    def __init__(self, islands: Islands, places: pl.DataFrame) -> None:
        self.chromosomes = all_chromosomes([islands.table, places])
        table = islands.table.unique()
        first = keys_of(table.select("chrom", pos=pl.col("start") + 1), self.chromosomes)
        order = np.argsort(first, kind="stable")
        table, first = table[order], first[order]
        reach = np.maximum.accumulate(first + (table["end"] - table["start"] - 1).to_numpy())
        opens = np.flatnonzero(np.append(True, first[1:] > reach[:-1]))
        self.first: Keys = first[opens]
        self.last: Keys = reach[np.append(opens[1:], len(first)) - 1]
        joined = table[opens].with_columns(end=self.last.astype(np.int32))
        self.names = joined.select(pl.format("{}:{}-{}", "chrom", "start", "end")).to_series()

    def nearest(self, keys: Keys) -> tuple[Ints, Ints]:
        """The nearest island of each position, and the distance to it: 0 inside."""
        after = np.searchsorted(self.first, keys, side="right")
        before, after = np.maximum(after - 1, 0), np.minimum(after, len(self.first) - 1)
        left, right = (np.maximum(np.maximum(self.first[i] - keys, keys - self.last[i]), 0) for i in (before, after))
        return np.where(right < left, after, before), np.minimum(left, right)

    def relate(self, places: pl.DataFrame) -> pl.DataFrame:
        """`island` (for shores and shelves too) and `relation`."""
        islands = pl.concat([self.names, pl.Series([None], dtype=pl.String)]).cast(pl.Enum(self.names))
        relations = pl.Series([*RELATIONS, None], dtype=pl.Enum(RELATIONS))
        pieces = []
        for span in spans(places.height, SITES_AT_ONCE):
            keys = keys_of(places[span], self.chromosomes)
            island, distance = self.nearest(keys)
            relation = np.where(keys < 0, len(RELATIONS), np.searchsorted([0, SHORE, SHELF], distance))
            island[relation >= RELATIONS.index("OpenSea")] = len(self.names)
            pieces.append(pl.DataFrame({"island": islands.gather(island), "relation": relations.gather(relation)}))
        return pl.concat(pieces)

    def check_build(self, places: pl.DataFrame, what: str) -> None:
        """CpGs crowd into islands. On the right build that shows in nearly every megabase: more of them lie in an
        island than if they are all moved a little. On another build it is a toss-up, but for the few stretches that
        kept their coordinates. A set of CpGs chosen to avoid islands loses nearly everywhere, and passes.
        """
        keys = keys_of(places.select("chrom", "pos").gather_every(1 + places.height // CHECKED_SITES), self.chromosomes)
        keys = keys[keys >= 0]
        window = np.unique(keys >> WINDOW_BITS, return_inverse=True)[1]
        inside, *moved = (np.bincount(window, self.nearest(keys + shift)[1] == 0) for shift in (0, *SHIFTS))
        wins, losses = int(np.sum(inside > moved)), int(np.sum(inside < moved))
        decisive, share = (wins + losses) / len(SHIFTS), wins / max(wins + losses, 1)
        if any(decisive >= windows and 0.2 < share < bound for windows, bound in VERDICTS):
            raise MethylfillError(
                f"{what} are not on the genome build of the CpG positions: {inside.sum() / len(keys):.1%} of the CpGs "
                f"lie in an island, where chance alone gives {np.mean(moved, axis=0).sum() / len(keys):.1%}. Give the "
                "positions' own build as --genome, or its islands as --islands."
            )

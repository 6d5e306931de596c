"""Find the CpG that each call belongs to, for files that do not give the strand.

The calls of one CpG lie at its C and, for the minus strand, one base on. So neighbouring positions alternate between
the strands, and an unbroken run of even length is whole CpGs. A run of odd length, such as a lone call, may start on
either strand: only the genome can tell.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import Mask
from methylfill.core.positions import chromosome_name
from methylfill.text.input_file import InputFile

Positions = NDArray[np.int32]
Bases = NDArray[np.uint8]
C, G = b"CG"


def distinct(*parts: Positions) -> Positions:
    # A stable sort only has to merge what is mostly in order already.
    merged = np.sort(np.concatenate(parts), kind="stable")
    return np.asarray(merged[np.diff(merged, prepend=np.int32(-1)) != 0])


def _among(positions: Positions, known: Positions) -> Mask:
    return np.asarray(np.append(known, np.int32(-1))[np.searchsorted(known, positions)] == positions)


def unbroken_runs(calls: Positions) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each run of consecutive positions starts among sorted calls, and its length."""
    starts = np.flatnonzero(np.diff(calls, prepend=np.int32(-2)) != 1)
    return starts, np.diff(starts, append=len(calls))


def by_neighbours(calls: Positions, known: Positions) -> tuple[Positions, NDArray[np.intp]]:
    """The site of each sorted call, and the lengths of the unresolved runs, whose calls stay where they are.

    `known` has the CpGs of files that do give the strand.
    """
    sites, rest = calls.copy(), np.ones(len(calls), bool)
    if len(known):
        minus = _among(calls - 1, known)
        sites, rest = calls - minus, ~minus & ~_among(calls, known)
    open_calls = calls[rest]
    starts, lengths = unbroken_runs(open_calls)
    offsets = np.arange(len(open_calls), dtype=np.int32) - np.repeat(starts.astype(np.int32), lengths)
    even = lengths % 2 == 0
    sites[rest] = open_calls - (offsets & np.repeat(even, lengths))
    return sites, lengths[~even]


def by_chromosome(tables: list[pl.DataFrame]) -> dict[str, Positions]:
    """The distinct positions in tables of `chrom` and `pos`."""
    found: dict[str, Positions] = {}
    for table in tables:
        for (chrom,), rows in table.group_by("chrom"):
            positions = rows["pos"].to_numpy().astype(np.int32)
            found[str(chrom)] = distinct(found.get(str(chrom), positions[:0]), positions)
    return found


def with_listed(known: Positions, listed: Positions, calls: Positions) -> Positions:
    """The CpGs of stranded files, with those of an annotation if the calls fit it.

    They fit if they lie one base after its CpGs far more often than one base before, which they do not on another
    build or when counted from 0. Calls whose strands were merged already fit if they lie at its CpGs, and not before.
    """
    listed = distinct(by_neighbours(listed, known)[0])  # It may list both strands.
    listed = listed[~_among(listed + 1, known)]
    before, at, after = (np.count_nonzero(_among(listed + step, calls)) for step in (-1, 0, 1))
    return distinct(known, listed) if after > 2 * before or at > 10 * before else known


def by_genome(calls: Positions, bases: Bases) -> tuple[Positions, int]:
    """The site of each call, or 0 for one that is at no CpG; and how many calls are at no cytosine at all."""
    at = np.minimum(calls, len(bases) - 2)
    before, here, after = bases[at - 1], bases[at], bases[at + 1]
    sites = np.where((here == C) & (after == G), calls, np.where((before == C) & (here == G), calls - 1, 0))
    # A minus-strand call may have been moved back by one already.
    return sites.astype(np.int32), int(np.count_nonzero((here != C) & (here != G) & (after != G)))


def _bases(parts: list[bytes]) -> Bases:
    return np.frombuffer(b"".join([b"N", *parts, b"NNN"]), np.uint8)  # Padded, so that positions count from 1.


def read_genome(path: Path, wanted: set[str]) -> Iterator[tuple[str, Bases]]:
    """The wanted chromosomes of a FASTA file, one at a time."""
    source = InputFile(path)
    if not source.head.startswith(b">"):
        raise source.error("--fasta must be a FASTA file, which starts with >.")
    upper = bytes(range(256)).upper()
    chrom: str | None = None
    parts: list[bytes] = []
    for block in source.blocks(1):
        for number, record in enumerate(block.split(b">")):
            if number:
                if chrom in wanted:
                    yield str(chrom), _bases(parts)
                title, _, record = record.partition(b"\n")
                chrom, parts = chromosome_name((title.decode(errors="replace").split() or [""])[0]), []
            if chrom in wanted:
                parts.append(record.translate(upper, b"\r\n "))
    if chrom in wanted:
        yield str(chrom), _bases(parts)

"""Turn files of sequencing calls into one dataset: pool the strands, then apply the minimum depth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core import grid, progress
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Grid, allocate, spans
from methylfill.core.limits import check_size
from methylfill.core.phrases import count, listing, percent
from methylfill.core.platforms import SEQUENCING
from methylfill.core.positions import NAMES_AT_ONCE, all_chromosomes
from methylfill.core.record import InputRecord
from methylfill.core.spool import Piece, Spool
from methylfill.formats.matrices.columns import check_names
from methylfill.formats.options import ReadOptions
from methylfill.formats.reader import CpGLookup
from methylfill.formats.sequencing.calls import Calls
from methylfill.formats.sequencing.spacing import TOO_CLOSE, Spacing, in_odd_runs, is_crowded, one_base_apart
from methylfill.formats.sequencing.strands import (
    Positions,
    by_chromosome,
    by_genome,
    by_neighbours,
    distinct,
    read_genome,
    with_listed,
)

Notes = dict[str, str]
Totals = NDArray[np.number[Any]]

LEAST_KEPT = 0.05  # Of a file's covered sites, after the depth cut.
LEAST_REPEATED = 0.3  # The share with two reads or more: 0.4 in a library of one read a site, and 0.2 in a single cell.
MOST_OFF_CYTOSINES = 0.1  # On the wrong genome, nearly half of the calls are.
DEEPEST = np.iinfo(np.uint16).max


@dataclass
class _File:
    calls: Calls
    runs: dict[str, list[tuple[Piece, Piece]]] = field(default_factory=lambda: defaultdict(list))

    def positions(self, chrom: str) -> Positions:
        return np.concatenate([np.empty(0, np.int32), *(pos.read() for pos, _ in self.runs.get(chrom, []))])


@dataclass
class _Chromosome:
    sites: Piece
    calls: Piece  # The distinct positions of the calls,
    columns: Piece  # and the index of each one's site, or -1.


def _load(calls: Calls, spool: Spool, check_context: bool) -> _File:
    file, source, rows, spacing = _File(calls), calls.table.source, 0, Spacing(calls.stranded)
    with progress.step(f"Reading {source.file_name}"):
        for chrom, pos, counts in calls.read():
            file.runs[chrom].append((spool.keep(pos), spool.keep(counts)))
            rows += len(pos)
            check_size(source.label, sites=rows)
            if check_context and not calls.names_contexts:
                spacing.add(pos, counts)
    if not rows:
        raise source.error(calls.if_empty)
    if spacing.too_close():
        raise source.error(TOO_CLOSE)
    return file


def _calls_on(chrom: str, files: Iterable[_File]) -> Positions:
    calls = np.empty(0, np.int32)
    for file in files:
        calls = distinct(calls, file.positions(chrom))
    return calls


def _chromosome(calls: Positions, sites: Positions, spool: Spool) -> _Chromosome:
    kept = distinct(sites[sites > 0])
    columns = np.where(sites > 0, np.searchsorted(kept, sites), -1).astype(np.int32)
    return _Chromosome(spool.keep(kept), spool.keep(calls), spool.keep(columns))


def _place_by_neighbours(
    label: str, files: Sequence[_File], spool: Spool, known_cpgs: CpGLookup
) -> tuple[dict[str, _Chromosome], Notes]:
    """Every file counts as evidence for the others, so that a CpG has the same name in all samples."""
    placed, total, unresolved, crowded = {}, 0, 0, 0
    listed = cache(lambda: by_chromosome(known_cpgs()))  # Only looked up if a call needs it.
    for chrom in {chrom for file in files for chrom in file.runs}:
        known = _calls_on(chrom, (file for file in files if file.calls.stranded))
        calls = distinct(known, _calls_on(chrom, (file for file in files if not file.calls.stranded)))
        sites, odd = by_neighbours(calls, known)
        crowded += in_odd_runs(odd) + one_base_apart(known)
        if len(odd) and chrom in listed():
            sites, odd = by_neighbours(calls, with_listed(known, listed()[chrom], calls))
        placed[chrom] = _chromosome(calls, sites, spool)
        total, unresolved = total + len(calls), unresolved + int(odd.sum())
    # Shallow files show their spacing only together, and so do files that count from different bases.
    if is_crowded(crowded, total):
        raise MethylfillError(f"{label}: {TOO_CLOSE}")
    note = (
        f"{count(unresolved, 'call')} ({percent(unresolved / total)}) in {label} had no partner to show the strand. "
        "Those on the minus strand stand one base after their CpG; to place them exactly, give --fasta, "
        "or all CpGs' positions as --annotation."
    )
    return placed, {"unknown-strand": note} if unresolved else {}


def _place_by_genome(
    label: str, files: Sequence[_File], spool: Spool, fasta: Path
) -> tuple[dict[str, _Chromosome], Notes]:
    wanted, placed, total, kept, astray = {chrom for file in files for chrom in file.runs}, {}, 0, 0, 0
    for chrom, bases in read_genome(fasta, wanted):
        calls = _calls_on(chrom, files)
        sites, off_cytosines = by_genome(calls, bases)
        placed[chrom] = _chromosome(calls, sites, spool)
        total, kept, astray = total + len(calls), kept + int(np.count_nonzero(sites)), astray + off_cytosines
    if not kept or astray > MOST_OFF_CYTOSINES * total:
        raise MethylfillError(
            f"{fasta}: the calls of {label} are not at this genome's CpGs. Give the one the reads were aligned to. "
            "For a report that Bismark wrote with --zero_based, give --coordinates zero-based."
        )
    notes = {}
    if kept < total:
        notes["not-cpg"] = f"Left out {count(total - kept, 'call')} that {fasta.name} has no CpG for."
    if absent := sorted(wanted - set(placed)):
        notes["not-in-fasta"] = f"Left out the calls on {listing(absent)}, which {fasta.name} does not have."
    return placed, notes


def _pooled(file: _File, chrom: str, chromosome: _Chromosome) -> Iterator[tuple[Totals, Totals]]:
    """Each sample's methylated and total reads at every site of a chromosome."""
    pos, sites = file.positions(chrom), chromosome.sites.read()
    columns = chromosome.columns.read()[np.searchsorted(chromosome.calls.read(), pos)]
    if file.calls.stranded and len(sites):
        columns[sites[columns] != pos] = -1
    bins = columns.astype(np.intp) + 1  # The first bin takes what belongs to no site.
    for sample in range(len(file.calls.samples)):
        counts = np.concatenate([piece.read(slice(sample, sample + 1))[0] for _, piece in file.runs[chrom]], axis=1)
        yield np.bincount(bins, counts[0], len(sites) + 1)[1:], np.bincount(bins, counts[1], len(sites) + 1)[1:]


def _cpgs(placed: dict[str, _Chromosome], order: list[str]) -> pl.DataFrame:
    frames = []
    for chrom in order:
        sites = placed[chrom].sites.read()
        for span in spans(len(sites), NAMES_AT_ONCE):
            frames.append(
                pl.DataFrame({"pos": sites[span]}).select(
                    probe_id=pl.lit(f"{chrom}:") + pl.col("pos").cast(pl.String),
                    chrom=pl.repeat(chrom, pl.len(), dtype=pl.Enum(order)),
                    pos="pos",
                )
            )
    return pl.concat(frames, rechunk=False)


def _grids(
    files: Sequence[_File], placed: dict[str, _Chromosome], order: list[str], min_depth: int
) -> tuple[Grid, Grid, Grid]:
    """The betas, the depth and the methylated reads."""
    edges = np.cumsum([0, *(placed[chrom].sites.shape[0] for chrom in order)]).tolist()
    shape = sum(len(file.calls.samples) for file in files), edges[-1]
    check_size(files[0].calls.table.source.label, *shape)
    betas, depth, first = allocate(shape, np.float32, np.nan), allocate(shape, np.uint16), 0
    methylated_reads = allocate(shape, np.float32)
    for file in files:
        covered = kept = repeated = 0
        for chrom, (start, stop) in zip(order, pairwise(edges), strict=True):
            if chrom not in file.runs or start == stop:
                continue
            for row, (methylated, total) in enumerate(_pooled(file, chrom, placed[chrom]), first):
                deep = total >= min_depth
                cells = np.s_[row : row + 1, start:stop]
                betas[cells] = np.where(deep, methylated / np.maximum(total, 1), np.nan).astype(np.float32)[None]
                depth[cells] = np.minimum(total, DEEPEST).astype(np.uint16)[None]
                methylated_reads[cells] = (methylated * (DEEPEST / np.maximum(total, DEEPEST))).astype(np.float32)[None]
                repeated += int(np.count_nonzero(total > 1))
                covered, kept = covered + int(np.count_nonzero(total)), kept + int(np.count_nonzero(deep))
        # Reads under the usual cut still count, if enough sites have two to show how far reads agree.
        informative = kept and repeated >= LEAST_REPEATED * covered and min_depth <= ReadOptions.min_depth
        if kept < LEAST_KEPT * covered and not informative:
            raise file.calls.table.source.error(
                f"only {kept:,} of its {count(covered, 'covered site')} have {min_depth} reads or more, so the depth "
                "cut would discard nearly everything. For single cells or shallow sequencing, give --min-depth 1."
            )
        first += len(file.calls.samples)
    return betas, depth, methylated_reads


def _refuse_namesakes(inputs: Sequence[Calls]) -> None:
    files = defaultdict(list)
    for calls in inputs:
        for name in calls.samples:
            files[name].append(calls.table.source.label)
    for name, labels in files.items():
        if len(labels) > 1:
            raise MethylfillError(
                f"{listing(labels)}: more than one sample is named {name}, after its file. Rename the files, give "
                "each a name with --names, or give only one if they are the same sample."
            )


def read_sequencing(inputs: Sequence[Calls], options: ReadOptions, known_cpgs: CpGLookup = list) -> Dataset:
    """The sites are those that any of the files covers, in the order of the genome."""
    label = listing([calls.table.source.file_name for calls in inputs], 3)
    names = [name for calls in inputs for name in calls.samples]
    _refuse_namesakes(inputs)
    check_names(label, names)
    with Spool(grid.MEMORY_CELLS) as spool:
        files = [_load(calls, spool, check_context=not options.fasta) for calls in inputs]
        if options.fasta:
            placed, notes = _place_by_genome(label, files, spool, options.fasta)
        else:
            placed, notes = _place_by_neighbours(label, files, spool, known_cpgs)
        order = all_chromosomes([pl.DataFrame(schema={"chrom": pl.Enum(list(placed))})])
        betas, depth, methylated = _grids(files, placed, order, options.min_depth)
        cpgs = _cpgs(placed, order)
    described: list[InputRecord] = [
        {"file": calls.table.source.file_name, "format": calls.form, "samples": len(calls.samples)} for calls in inputs
    ]
    samples = pl.DataFrame({"sample_id": names, "platform": SEQUENCING})
    dataset = Dataset(
        betas,
        samples,
        cpgs,
        depth=depth,
        methylated=methylated,
        record={"inputs": described, "min_depth": options.min_depth},
    )
    for code, message in notes.items():
        dataset = dataset.with_notice(code, message)
    return dataset

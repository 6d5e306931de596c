"""How much each sample and CpG lacks, counted from the packed mask alone."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.dataset import Dataset, Source
from methylfill.core.gaps import Gaps
from methylfill.core.grid import Ints, sample_blocks
from methylfill.core.parallel import thread_map

KINDS = (
    Source.MEASURED,
    Source.SPORADIC,
    Source.BLOCK,
    Source.UNSHARED,
    Source.FEMALE_CHRY,
    Source.NOT_METHYLATION,
    Source.NO_EVIDENCE,
    Source.UNKNOWN_SEX_CHRY,
)


@dataclass(frozen=True, eq=False)
class Missingness:
    by_sample: Ints  # samples × Source codes: cells of each kind.
    by_cpg: Ints  # Samples that lack each CpG.

    @property
    def totals(self) -> dict[str, int]:
        return {kind.name.lower(): int(self.by_sample[:, kind].sum()) for kind in KINDS}


def count_codes(codes: NDArray[np.uint8], wanted: tuple[Source, ...] = tuple(Source)) -> Ints:
    """rows × Source codes. Faster than bincount, which would widen every cell to 64 bits."""
    counts = np.zeros((len(codes), len(Source)), np.int64)
    for code in wanted:
        counts[:, code] = [np.count_nonzero(row) for row in codes == np.uint8(code)]
    return counts


def count_missing(gaps: Gaps) -> Missingness:
    def count(block: slice) -> tuple[Ints, Ints]:
        kinds = gaps.kinds(block)
        return count_codes(kinds, KINDS), (kinds != 0).sum(axis=0, dtype=np.int32)

    by_sample, by_cpg = [], np.zeros(len(gaps.on_y), np.int32)
    for samples, cpgs in thread_map(count, sample_blocks((len(gaps.groups), len(gaps.on_y)))):
        by_sample.append(samples)
        by_cpg += cpgs
    return Missingness(np.concatenate(by_sample), by_cpg)


def dropout(gaps: Gaps) -> NDArray[np.float64]:
    """The share of its own group's CpGs that each sample lacks.

    Design masks and other platforms' CpGs are thus no fault of the sample. Nor is chrY, whatever its sex.
    """
    expected = np.packbits(gaps.present & ~gaps.on_y, axis=1)
    sizes = np.bitwise_count(expected).sum(axis=1)[gaps.groups]
    lacking = [
        np.bitwise_count(bits & expected[group]).sum()
        for bits, group in zip(gaps.missing_bits, gaps.groups, strict=True)
    ]
    return np.where(sizes > 0, np.divide(lacking, np.maximum(sizes, 1)), 1.0)


def with_groups(dataset: Dataset, gaps: Gaps) -> Dataset:
    """The dataset with its groups written down as `platform`, so that later stages find the same ones."""
    platform = pl.Series("platform", gaps.group_names).gather(gaps.groups)
    return replace(dataset, samples=dataset.samples.with_columns(platform))

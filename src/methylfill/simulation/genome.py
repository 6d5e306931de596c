"""An invented genome: CpGs in co-methylated regions, some of which are islands."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import Floats, Mask
from methylfill.core.sites import RELATIONS

CHROMOSOMES = [f"chr{number}" for number in range(1, 23)]
CHROMOSOME_LENGTH = 45_000_000  # Shorter than every human autosome.
CPGS_PER_CHROMOSOME = 500  # At least, so that a small cohort still has neighbours.
CPGS_PER_REGION = 5
# By relation, in the order of RELATIONS.
REGION_SHARE = np.array([0.31, 0.23, 0.10, 0.36])
SPACING = np.array([60, 250, 400, 700], np.float32)
TYPICAL_LOGIT = np.array([-2.4, -0.6, 1.5, 1.5], np.float32)


@dataclass(frozen=True, eq=False)
class SimulatedGenome:
    """One entry per CpG, along the genome."""

    chrom: NDArray[np.uint8]
    pos: NDArray[np.int32]
    minus: Mask
    region: NDArray[np.uint32]
    relation: NDArray[np.uint8]
    logit: Floats  # Of the typical beta.

    def table(self) -> pl.DataFrame:
        table = pl.DataFrame({"chrom": _named(self.chrom, CHROMOSOMES), "pos": self.pos})
        island = pl.when(pl.Series(self.relation) == 0).then(pl.Series(self.region))
        return table.with_columns(
            strand=_named(self.minus.view(np.uint8), ["+", "-"]),
            island=island,
            relation=_named(self.relation, list(RELATIONS)),
        )


def _named(codes: NDArray[np.uint8], names: list[str]) -> pl.Series:
    return pl.Series(names, dtype=pl.Enum(names)).gather(codes)


def invent_genome(count: int, random: np.random.Generator) -> SimulatedGenome:
    chromosomes = min(len(CHROMOSOMES), max(1, count // CPGS_PER_CHROMOSOME))
    edges = np.arange(chromosomes + 1) * count // chromosomes
    opens = random.random(count, np.float32) < 1 / CPGS_PER_REGION
    opens[edges[:-1]] = True
    region = np.cumsum(opens, dtype=np.uint32) - np.uint32(1)
    kinds = random.choice(len(RELATIONS), int(region[-1]) + 1, p=REGION_SHARE).astype(np.uint8)
    relation = kinds[region]

    logit = (TYPICAL_LOGIT[kinds] + 1.2 * random.standard_normal(len(kinds), np.float32))[region]
    logit += 0.7 * random.standard_normal(count, np.float32)
    steps = random.standard_exponential(count, np.float32) * np.where(opens, np.float32(20_000), SPACING[relation])
    pos = np.empty(count, np.int32)
    for start, stop in pairwise(edges):
        along = np.cumsum(steps[start:stop], dtype=np.float64)
        # A dense set is squeezed to fit. Three bases apart, no two CpGs read as the strands of one.
        spare = CHROMOSOME_LENGTH - 3 * (stop - start)
        pos[start:stop] = 10_000 + along * min(1, spare / along[-1]) + 3 * np.arange(stop - start)
    chrom = np.repeat(np.arange(chromosomes, dtype=np.uint8), np.diff(edges))
    return SimulatedGenome(chrom, pos, random.integers(2, size=count, dtype=np.bool_), region, relation, logit)

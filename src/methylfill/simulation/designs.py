"""Simulated studies with a known answer: two visits on two platforms, and shallow sequencing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import ALL, Floats
from methylfill.simulation.cohort import DECIMALS, Cohort
from methylfill.simulation.options import SimulateOptions

YEARS_BETWEEN_VISITS = 2
BRIDGE_PEOPLE = 12
# Standard deviations, in logits.
PROBE_OFFSET_SD, ARRAY_NOISE_SD = 0.15, 0.03


@dataclass(frozen=True, eq=False)
class Visits:
    first: Dataset
    second: Dataset  # On the newer platform, with some samples of the first visit measured again.
    sheet: pl.DataFrame


def simulate_visits(options: SimulateOptions) -> Visits:
    """Everyone's clocks advance by exactly the time between the visits. Each probe has an offset on the new array."""
    random = np.random.default_rng(options.seed)
    before, after = Cohort(options), Cohort(options, years_later=YEARS_BETWEEN_VISITS)
    people = before.samples.select("group", "age", "sex", person=pl.col("sample_id"))
    offsets = random.normal(0, PROBE_OFFSET_SD, options.n_cpgs)
    dropped = random.random(options.n_cpgs) < options.block_rate

    def measure(truth: Floats, sheet: pl.DataFrame, offset: np.ndarray | float) -> Dataset:
        odds = truth / np.maximum(1 - truth, 1e-4)
        odds = odds * np.exp(offset + random.normal(0, ARRAY_NOISE_SD, truth.shape))
        betas = (odds / (1 + odds)).round(DECIMALS).astype(np.float32)
        betas[random.random(truth.shape) < options.sporadic_rate] = np.nan
        return Dataset(betas, sheet.select("sample_id"), before.cpgs.select("probe_id"))

    def describe(visit: int, platform: str, suffix: str = "") -> pl.DataFrame:
        return people.select(
            sample_id=pl.col("person") + f"-visit{visit}{suffix}",
            person="person",
            visit=pl.lit(visit),
            pair=pl.when(pl.row_index() < (BRIDGE_PEOPLE if visit == 1 else 0)).then("person"),
            platform=pl.lit(platform),
            age=(pl.col("age") + YEARS_BETWEEN_VISITS * (visit - 1)).round(1),
            sex="sex",
        )

    early, late = before.truth().betas[ALL, ALL], after.truth().betas[ALL, ALL]
    old = describe(1, "old-array")
    new = pl.concat([describe(2, "new-array"), describe(1, "new-array", "-again").head(BRIDGE_PEOPLE)])
    first = measure(early, old, 0)
    second = measure(np.concatenate([late, early[:BRIDGE_PEOPLE]]), new, offsets)
    return Visits(first, second.take(cpgs=np.flatnonzero(~dropped)), pl.concat([old, new]))


def sequenced_cohort(options: SimulateOptions) -> Cohort:
    """Its CpGs are named by position, and its only gaps are sites without a read."""
    return Cohort(replace(options, ids="positions", n_platforms=1))


def simulate_calls(cohort: Cohort, options: SimulateOptions) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each sample's name, and the rows of its Bismark coverage file."""
    random, truth = np.random.default_rng(options.seed), cohort.truth()
    for row, name in enumerate(cohort.samples["sample_id"]):
        betas = truth.betas[row : row + 1, ALL][0]
        reads = random.poisson(options.mean_depth, len(betas))
        methylated = random.binomial(reads, betas)
        percent = (100 * methylated / np.maximum(reads, 1)).round(2)
        calls = cohort.cpgs.select("chrom", start="pos", end="pos")
        calls = calls.with_columns(percent=percent, methylated=methylated, unmethylated=reads - methylated)
        yield name, calls.filter(reads > 0)

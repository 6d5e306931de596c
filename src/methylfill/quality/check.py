"""Quality control of the measured values. It gives the same answer before and after filling."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from methylfill.core import progress
from methylfill.core.array_qc import ARRAY_QC, mostly_undetected
from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.gaps import Gaps, find_gaps
from methylfill.core.grid import Ints, Mask
from methylfill.core.record import PlatformRecord
from methylfill.core.sex import LETTERS, infer_sex, stated_sex
from methylfill.core.sites import Sites
from methylfill.core.values import Distributions, describe_values
from methylfill.quality.associations import associations
from methylfill.quality.missingness import Missingness, count_missing, dropout, with_groups
from methylfill.quality.noise import blood_landmarks, is_noise

FAILED_DROPOUT = 0.1  # A failed sample lacks at least this share of its group's CpGs.
WHOLE_PROFILE = 20_000  # With fewer CpGs, they may have been picked for being half-methylated.


@dataclass(frozen=True, eq=False)
class ListedProbes:
    """Array samples whose files list the same probes, and how many of those are empty in all of them."""

    samples: Ints
    probes: int
    masked: int


@dataclass(frozen=True, eq=False)
class Quality:
    dataset: Dataset  # With its groups as `platform`.
    sites: Sites
    gaps: Gaps
    missing: Missingness
    values: Distributions
    noise: Mask  # The samples that failed by their values, not by their gaps.
    listings: list[ListedProbes]
    samples: pl.DataFrame
    associations: pl.DataFrame


def check_quality(dataset: Dataset) -> Quality:
    with progress.step("Checking quality"), threadpool_limits(1):
        sites = Sites.of(dataset.cpgs)
        gaps = find_gaps(dataset, sites)
        dataset = with_groups(dataset, gaps)
        missing, lost = count_missing(gaps), dropout(gaps)
        values = describe_values(dataset, sites, blood_landmarks(dataset.cpgs))
        flat = _flat(values, gaps.groups)
        noise = is_noise(values) & ~flat
        listings = _listings(dataset, sites, gaps)
        stated = stated_sex(dataset)
        inferred = infer_sex(dataset, sites) if stated.any() else gaps.sex
        masked = np.zeros(len(lost), np.int64)
        for listing in listings:
            masked[listing.samples] = listing.masked if len(listing.samples) > 1 else 0
        flags = {
            "failed": _failed(lost, gaps.groups) | mostly_undetected(dataset.samples) | noise,
            "flat": flat,
            "sex_mismatch": (stated != inferred) & (stated > 0) & (inferred > 0),
        }
        samples = dataset.samples.select("sample_id", "platform").with_columns(
            **{kind.name.lower(): missing.by_sample[:, kind] for kind in (Source.MEASURED, *GAP_KINDS)},
            missing_share=(1 - missing.by_sample[:, Source.MEASURED] / dataset.shape[1]).round(6),
            dropout=lost.round(6),
            design_mask=masked,
            intermediate_share=values.intermediate.round(4),
            below_zero=values.below_zero,
            above_one=values.above_one,
            sex_stated=pl.Series(LETTERS).gather(stated),
            sex_inferred=pl.Series(LETTERS).gather(inferred),
            **flags,
            **{name: dataset.samples[name] for name in ARRAY_QC if name in dataset.samples.columns},
        )
        tests = associations(dataset.samples.drop(ARRAY_QC, strict=False), gaps.groups, lost)
    return Quality(dataset, sites, gaps, missing, values, noise, listings, samples, tests)


def _typical(values: NDArray[np.float64], groups: Ints) -> NDArray[np.float64]:
    """The median of each sample's group. It is the lower one, so that of two samples the better sets the standard."""
    medians = [np.quantile(values[groups == group], 0.5, method="lower") for group in range(groups.max() + 1)]
    return np.array(medians)[groups]


def _failed(lost: NDArray[np.float64], groups: Ints) -> Mask:
    """Samples that lack far more than others of their group do, or everything."""
    excess = lost - _typical(lost, groups)
    spread = 1.4826 * _typical(np.abs(excess), groups)
    return np.asarray(((lost >= FAILED_DROPOUT) & (excess > np.maximum(0.05, 5 * spread))) | (lost == 1))


def _flat(values: Distributions, groups: Ints) -> Mask:
    """Samples without the usual two peaks: most of their values are in the middle."""
    middle, counted = values.intermediate, values.histograms.sum(axis=1)
    unlike_others = (middle > _typical(middle, groups) + 0.2) & (counted >= 200)
    return np.asarray((middle > 0.5) & (unlike_others | (counted >= WHOLE_PROFILE)))


def _listings(dataset: Dataset, sites: Sites, gaps: Gaps) -> list[ListedProbes]:
    """Merging and --target add rows that a file never had; only the rows it lists can have been masked."""
    if dataset.record.get("filters", {}).get("dropped_cpgs"):
        return []
    place = {name: number for number, name in enumerate(dataset.samples["sample_id"])}
    methylation = np.packbits(sites.methylation)
    whole = PlatformRecord(platform=None, samples=list(place), probes=int(sites.methylation.sum()), suffixed=False)
    listings = []
    for entry in dataset.record.get("platforms") or [whole]:
        members = np.array([place[name] for name in entry["samples"] if name in place], np.intp)
        if len(members) and entry["probes"] and entry["platform"] != "sequencing":
            seen = int(np.bitwise_count(~np.bitwise_and.reduce(gaps.missing_bits[members]) & methylation).sum())
            listings.append(ListedProbes(members, entry["probes"], max(0, entry["probes"] - seen)))
    return listings

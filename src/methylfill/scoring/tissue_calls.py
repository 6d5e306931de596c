"""What each sample's own values say of its tissue and age, as far as the choice of clocks needs them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats
from methylfill.core.mixture import tissue_shares
from methylfill.core.name_matching import match, match_probes, on_probes
from methylfill.core.numerics import Doubles
from methylfill.core.panel import Panel, Reference
from methylfill.data.bundled import bundled
from methylfill.scoring.entry import Supplies
from methylfill.scoring.gather import gather
from methylfill.scoring.registry import CLOCKS
from methylfill.scoring.tissues import BLOOD, CORD_BLOOD, OTHER, tissue_named

MOST_CPGS = 12_000
FEWEST_READS = 15
# A CpG is fixed in blood if its reference beta is this near 0 or 1, and switched if a sample is this far from that.
FIXED, SWITCHED = 0.15, 0.3
# The share of fixed CpGs that are switched: up to 1.0% in blood arrays, and from 1.3% in liver, the nearest tissue.
MOST_IN_BLOOD, LEAST_ELSEWHERE = 0.012, 0.02
FEWEST_FOR_BLOOD, FEWEST_AGAINST = 150, 1000  # A few hundred CpGs may have been picked for varying.
LEAST_CORRELATION = 0.3  # With blood. Every tissue has more, so a sample with less is noise, and shows no tissue.
# A tissue of the atlas is named if it makes up this much of the sample, and the mixture fits this well.
LEAST_SHARE, MOST_RMSE = 0.6, 0.1
AGE_CLOCK, AGE_COVERAGE, NEWBORN = "horvath2013", 0.7, 2.0


@dataclass(frozen=True, eq=False)
class TissueCalls:
    tissues: list[str | None]  # None where the data do not settle it.
    ages: Doubles  # Rough, in years; NaN where unknown.


def call_tissues(dataset: Dataset, reference: Reference | None = None) -> TissueCalls:
    clock, blood = CLOCKS[AGE_CLOCK].build(Supplies(AGE_CLOCK)), bundled("blood")
    probes = np.flatnonzero(on_probes(dataset.cpgs))
    on_clock, _ = match_probes(dataset.cpgs, clock.cpgs)
    part, _ = gather(dataset, np.union1d(probes[:: len(probes) // MOST_CPGS + 1], on_clock), with_means=False)
    measured = np.asarray(part.measured())

    usual = profile_at(clock.cpgs, blood)
    ours, theirs = match_probes(part.cpgs, clock.cpgs)
    values = np.full((len(measured), len(usual)), np.nan)
    values[:, theirs] = measured[:, ours]
    ages = clock.transform(clock.predict(np.where(np.isnan(values), usual, values), {}), {})
    ages[np.isfinite(values).mean(axis=1) < AGE_COVERAGE] = np.nan

    if part.depth is not None:
        depth = np.asarray(part.depth)
        measured = np.where((depth > 0) & (depth < FEWEST_READS), np.float32(np.nan), measured)
    ours, theirs = match_probes(part.cpgs, blood["probe_id"])
    levels = blood["beta"].to_numpy()[theirs]
    tissues = [_against_blood(row[ours], levels) for row in measured]
    tissues = [CORD_BLOOD if each == BLOOD and age < NEWBORN else each for each, age in zip(tissues, ages, strict=True)]
    # Fetal liver makes blood, and passes for that of a newborn.
    unsettled = [sample for sample, tissue in enumerate(tissues) if tissue != BLOOD]
    if unsettled and reference and len(ours) >= FEWEST_AGAINST and (panel := reference.panel_for(part)):
        for sample, found in zip(unsettled, _in_atlas(measured[unsettled], panel), strict=True):
            tissues[sample] = found or tissues[sample]
    return TissueCalls(tissues, ages)


def _in_atlas(values: Floats, panel: Panel) -> list[str | None]:
    """Saliva is mostly blood cells, so neither is named from the mixture."""
    names = [tissue_named(name) for name in panel.tissues]
    found: list[str | None] = [None] * len(values)
    if candidates := set(names) - {BLOOD, "saliva", None}:
        shares, rmse = tissue_shares(values, panel.profiles)
        fitting = (rmse <= MOST_RMSE) & (np.isfinite(values).sum(axis=1) >= FEWEST_AGAINST)
        for tissue in candidates:
            share = shares[:, [name == tissue for name in names]].sum(axis=1)
            for sample in np.flatnonzero(fitting & (share >= LEAST_SHARE)):
                found[sample] = tissue
    return found


def profile_at(probes: pl.Series, profile: pl.DataFrame) -> Floats:
    """One half where the profile lacks a probe."""
    ours, theirs = match(probes, profile["probe_id"])
    values = np.full(len(probes), 0.5, np.float32)
    values[ours] = profile["beta"].to_numpy()[theirs]
    return values


def _against_blood(values: Floats, reference: Floats) -> str | None:
    known = ~np.isnan(values)
    values, reference = values[known].astype(np.float64), reference[known].astype(np.float64)
    fixed = np.minimum(reference, 1 - reference) < FIXED
    if np.count_nonzero(fixed) < FEWEST_FOR_BLOOD or not values.std() > 0:
        return None
    correlation = np.corrcoef(values, reference)[0, 1]
    # The curve takes up the differences between platforms and normalisations.
    curve = np.vander(reference, 3)
    residuals = values - curve @ np.linalg.lstsq(curve.T @ curve, curve.T @ values)[0]
    switched = np.mean(np.abs(residuals[fixed]) > SWITCHED)
    if switched <= MOST_IN_BLOOD and correlation > 0.9:
        return BLOOD
    settled = switched >= LEAST_ELSEWHERE and np.count_nonzero(fixed) >= FEWEST_AGAINST
    return OTHER if settled and correlation > LEAST_CORRELATION else None

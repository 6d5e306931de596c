"""The classes of hidden cell by which errors are broken down."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.dataset import Source
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.numerics import mean_of
from methylfill.core.sites import RELATIONS
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.protocols import Trial
from methylfill.filling.validation.assessment import TIERS, beta_tier
from methylfill.filling.validation.holdout import Holdout

DISTANCE_LIMITS = (50, 200, 1000, 10_000, 2**32)  # Beyond the last lies another chromosome.
STRATA = {
    "tier": TIERS,
    "relation": RELATIONS,
    "distance": ("0-50", "51-200", "201-1000", "1001-10000", "over 10000", "no neighbour"),
    "differential": ("no", "yes"),
}
FALSE_DISCOVERY_RATE = 0.05


def stratify(trial: Trial, options: EvaluateOptions) -> pl.DataFrame:
    """A row per hidden cell, and for each of STRATA the index of its level, or -1 where that is unknown."""
    holdout, values = trial.holdout, trial.truth.measured()
    groups = _compared_groups(trial, options)
    return pl.DataFrame(
        {
            "tier": beta_tier(mean_of(values, empty=0.5))[holdout.cpgs],
            "relation": holdout.problem.sites.relation[holdout.cpgs],
            "distance": np.searchsorted(DISTANCE_LIMITS, distance_to_measured(holdout)),
            "differential": -1 if groups is None else differential(values, groups)[holdout.cpgs],
        }
    ).cast(pl.Int8)


def distance_to_measured(holdout: Holdout) -> NDArray[np.int64]:
    """From each hidden cell to the nearest CpG still measured in its sample, on either strand."""
    sites, far = holdout.problem.sites, 2**60
    coordinates, order = sites.coordinates(), sites.genome_order()
    along, measured = coordinates[order], (np.isfinite(holdout.problem.measured()) & sites.placed)[:, order]
    distances = np.empty(len(holdout.cpgs), np.int64)
    edges = np.searchsorted(holdout.samples, np.arange(len(measured) + 1))
    for sample, has in enumerate(measured):
        cells = slice(edges[sample], edges[sample + 1])
        places, targets = np.concatenate([[-far], along[has], [far]]), coordinates[holdout.cpgs[cells]]
        after = np.searchsorted(places, targets)
        distances[cells] = np.minimum(places[after] - targets, targets - places[after - 1])
    return np.where(sites.placed[holdout.cpgs], distances, far)


def _compared_groups(trial: Trial, options: EvaluateOptions) -> Ints | None:
    """Failing a column of the sheet, the samples that lost a block against the others, as in the MOREL paper."""
    sheet = trial.truth.dataset.samples
    column = options.compare_column or options.split_column or "group"
    groups: Ints
    if column in sheet.columns:
        groups = sheet[column].cast(pl.String).rank("dense").cast(pl.Int64).fill_null(0).to_numpy() - 1
    elif trial.holdout.kind == Source.BLOCK:
        groups = trial.holdout.problem.gaps.groups
    else:
        return None
    return groups if 1 < len(np.unique(groups[groups >= 0])) < np.count_nonzero(groups >= 0) else None


def differential(values: Floats, groups: Ints) -> Mask:
    """Per CpG: a one-way ANOVA (for two groups, Student's t-test) with Benjamini and Hochberg's adjustment."""
    from scipy import stats

    members = (groups == np.unique(groups[groups >= 0])[:, None]).astype(np.float64)
    known = np.nan_to_num(values.astype(np.float64))
    counts, sums, squares = members @ np.isfinite(values), members @ known, members @ np.square(known)
    fitted = (np.square(sums) / np.maximum(counts, 1)).sum(axis=0)
    between = fitted - np.square(sums.sum(axis=0)) / np.maximum(counts.sum(axis=0), 1)
    within = squares.sum(axis=0) - fitted
    levels = np.count_nonzero(counts, axis=0)
    testable = (levels > 1) & (counts.sum(axis=0) > levels) & (between + within > 1e-10)
    first, second = levels[testable] - 1, (counts.sum(axis=0) - levels)[testable]
    ratio = (between[testable] / first) / (np.maximum(within[testable], 1e-12) / second)
    found = np.zeros(values.shape[1], np.bool_)
    found[testable] = stats.false_discovery_control(stats.f.sf(ratio, first, second)) < FALSE_DISCOVERY_RATE
    return found

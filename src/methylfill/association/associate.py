"""Test each CpG against a trait. Only measured values are read, so the result does not depend on any filling."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import special
from threadpoolctl import threadpool_limits

from methylfill.association.design import Design, build_design
from methylfill.association.factors import CPGS_PER_FACTOR, Factors, factor_count, find_factors, platforms_differ
from methylfill.association.moderation import SMALLEST_P, moderate, q_values, two_sided_p
from methylfill.association.options import AssociationOptions
from methylfill.association.scan import Estimates, Scan
from methylfill.association.table import Note, model_text
from methylfill.core import progress
from methylfill.core.dataset import Dataset
from methylfill.core.gaps import find_gaps
from methylfill.core.grid import Ints, Mask
from methylfill.core.numerics import Doubles
from methylfill.core.record import Notice
from methylfill.core.sites import Sites
from methylfill.core.values import subsample

NEARLY_COMPLETE = 0.9  # With this share of the rows, a CpG has little to gain from the others.
MOST_FACTOR_CPGS, MOST_FACTOR_CELLS, FEWEST_FACTOR_CPGS = 20_000, 1 << 23, 2000
FEWEST_TO_POOL = 500
DIGITS = 7  # As many as the betas have.


@dataclass(frozen=True, eq=False)
class Tests:
    """Each is CpGs × comparisons, and NaN where there is no test."""

    effect: Doubles
    se: Doubles
    p: Doubles


def associate(
    dataset: Dataset, options: AssociationOptions, fractions: pl.DataFrame | None = None
) -> tuple[pl.DataFrame, list[Notice]]:
    """A row for each comparison and CpG, and what became of the samples. `fractions` are further covariates."""
    sites = Sites.of(dataset.cpgs)
    with progress.step("Testing the CpGs"), threadpool_limits(1):
        design = study_design(dataset, sites, options, fractions)
        scan = Scan(dataset, design, options.scale)
        ordinary = scan.estimates(sites.methylation)
        notes = _why_untested(ordinary, sites)
        alone, any_level = _test(ordinary, notes < 0, design)
        notes[(notes < 0) & np.isnan(alone.p)] = Note.NO_NOISE
        tested = notes < 0

        # In a female, chrY is absent and not just unmeasured.
        drawing = tested.any(axis=1) & (ordinary.rows < NEARLY_COMPLETE * len(design)) & ~sites.on_y
        factors = _factors(scan, ordinary, tested.any(axis=1) & ~sites.on_x & ~sites.on_y) if drawing.any() else None
        if factors is None:
            notes[drawing[:, None] & tested] = Note.NO_FACTORS
        elif (block := drawing & ~ordinary.on_every_platform).any():
            if "platform" not in design.terms[1:]:
                notes[block[:, None] & tested] = Note.PLATFORM_IGNORED
            elif platforms_differ(design, factors):
                notes[block[:, None] & tested] = Note.PLATFORMS_DIFFER
        drawn = drawing[:, None] & (notes < 0)
        best = alone
        if drawn.any():
            # A few CpGs cannot show how variances are spread, so others are fitted with them.
            pooled = drawn.copy()
            company = subsample(tested.any(axis=1) & ~drawing, max(0, FEWEST_TO_POOL - int(drawn.any(axis=1).sum())))
            pooled[company] = tested[company]
            helped, _ = _test(scan.estimates(np.asarray(pooled.any(axis=1)), factors), pooled, design)
            drawn &= ~np.isnan(helped.p)
            best = Tests(*(np.where(drawn, getattr(helped, name), getattr(alone, name)) for name in vars(alone)))

    rows = ordinary.rows[:, None]
    columns = {
        **vars(best),
        "n_measured": np.broadcast_to(rows, drawn.shape),
        "n_used": np.where(drawn, len(design), rows * tested),
        "n_effective": np.minimum(rows * np.square(alone.se / best.se), len(design)).round(1),
        **{f"{name}_measured": values for name, values in vars(alone).items()},
    }
    if len(design.comparisons) > 1:
        columns["p_any_level"] = np.broadcast_to(any_level[:, None], drawn.shape)
    return _table(dataset.cpgs, design, options.scale, columns, notes), design.notices


def study_design(dataset: Dataset, sites: Sites, options: AssociationOptions, fractions: pl.DataFrame | None) -> Design:
    gaps = find_gaps(dataset, sites)
    measured = dataset.shape[1] - np.bitwise_count(gaps.missing_bits).sum(axis=1, dtype=np.int64)
    identities = dataset.record["bridge"]["identities"] if "bridge" in dataset.record else []
    duplicates = [(each["sample_id"], each["other_sample_id"]) for each in identities if not each["stated"]]
    return build_design(dataset.samples, gaps.groups, measured, options, fractions, duplicates)


def _why_untested(estimates: Estimates, sites: Sites) -> Ints:
    """CpGs × comparisons: a Note, or -1."""
    reasons = {
        Note.NOT_METHYLATION: ~sites.methylation[:, None],
        Note.NOT_MEASURED: estimates.rows[:, None] == 0,
        Note.NO_CONTRAST: np.isnan(estimates.effects),
        Note.TOO_FEW: estimates.df[:, None] < 1,
        Note.CONSTANT: estimates.constant[:, None],
    }
    return np.select(np.broadcast_arrays(*reasons.values()), list(map(int, reasons)), -1)


def _test(estimates: Estimates, tested: Mask, design: Design) -> tuple[Tests, Doubles]:
    """Moderated t tests, and the p-value of the moderated F test of all comparisons at once."""
    usable = tested.any(axis=1) & (estimates.df > 0)
    variance, df = moderate(estimates.squares / np.where(usable, estimates.df, np.nan), estimates.df)
    variance = np.where(variance > 0, variance, np.nan)
    comparisons = tested.shape[1]
    any_level = special.fdtrc(comparisons, df, estimates.joint / comparisons / variance).clip(SMALLEST_P)

    from_noise = np.where(tested, estimates.unscaled * variance[:, None], np.nan)
    total = from_noise + estimates.imbalance
    # Satterthwaite's degrees of freedom. With no factors they are those of the moderated variance.
    unsteadiness = from_noise**2 / df[:, None] + estimates.imbalance_variance * variance[:, None] / 2
    unsteadiness += estimates.imbalance**2 / design.residual_df
    effect, se = np.where(total > 0, estimates.effects, np.nan), np.sqrt(total)
    return Tests(effect, se, two_sided_p(effect / se, total**2 / unsteadiness)), any_level


def _factors(scan: Scan, ordinary: Estimates, usable: Mask) -> Factors | None:
    """From the CpGs that the most rows have."""
    if np.count_nonzero(usable) < CPGS_PER_FACTOR:
        return None
    fullest = np.sort(ordinary.rows[usable])[-CPGS_PER_FACTOR]
    most = int(np.clip(MOST_FACTOR_CELLS // len(scan.design), FEWEST_FACTOR_CPGS, MOST_FACTOR_CPGS))
    if np.count_nonzero(usable & (ordinary.rows >= fullest)) < most:
        fullest *= NEARLY_COMPLETE
    chosen = np.zeros_like(usable)
    chosen[subsample(usable & (ordinary.rows >= fullest), most)] = True
    return find_factors(scan.design, scan.residuals(chosen)) if factor_count(scan.design, int(chosen.sum())) else None


def _table(cpgs: pl.DataFrame, design: Design, scale: str, columns: dict[str, np.ndarray], notes: Ints) -> pl.DataFrame:
    places = cpgs.select(
        "probe_id",
        chrom=pl.col("chrom").cast(pl.String) if "chrom" in cpgs.columns else pl.lit(None, pl.String),
        pos=pl.col("pos").cast(pl.Int64) if "pos" in cpgs.columns else pl.lit(None, pl.Int64),
    )
    tables = []
    for number, comparison in enumerate(design.comparisons):
        numbers = {name: values[:, number] for name, values in columns.items()} | {
            "q": q_values(columns["p"][:, number])
        }
        tables.append(
            places.hstack(pl.DataFrame(numbers, nan_to_null=True)).with_columns(
                comparison=pl.lit(comparison),
                model=pl.lit(model_text(scale, design.terms)),
                note=pl.Series([*(note.text for note in Note), None]).gather(notes[:, number]),
            )
        )
    tables = [table.with_columns(pl.col(pl.Float64).round_sig_figs(DIGITS)) for table in tables]
    first = ["probe_id", "effect", "se", "p", "q"]
    return (
        pl.concat(tables).select(*first, pl.exclude(first)).with_columns(pl.col("n_measured", "n_used").cast(pl.Int64))
    )

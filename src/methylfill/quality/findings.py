"""What quality control found, in plain words."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import polars as pl

from methylfill.core.dataset import GAP_KINDS, Dataset
from methylfill.core.phrases import count, listing, percent
from methylfill.core.record import BRIDGE_CODES
from methylfill.quality.check import Quality

Finding = tuple[str, str, Literal["warning", "info"]]

SIGNIFICANT = 0.05
CONFOUNDED = 0.5  # Strength; 1 means that the platform and the column cannot be told apart.
NEGLIGIBLE = 0.01  # A share of the CpGs.
LARGEST_MASK = 0.3  # Twice what sesame masks.


def findings(quality: Quality) -> list[Finding]:
    """Code, message and level, with the warnings first."""
    checks = (_bridging, _confounding, _samples, _uneven_missingness, _design_masks, _out_of_range)
    return sorted((found for check in checks for found in check(quality)), key=lambda found: found[2] != "warning")


def with_findings(quality: Quality) -> Dataset:
    """The dataset, with a notice for each finding."""
    dataset = quality.dataset
    for code, message, level in findings(quality):
        dataset = dataset.with_notice(code, message, level)
    return dataset


def describe_gaps(quality: Quality) -> list[str]:
    """Two lines for the end of a command."""
    sizes = np.bincount(quality.gaps.groups).tolist()
    groups = (f"{name} ({count(size, 'sample')})" for name, size in zip(quality.gaps.group_names, sizes, strict=True))
    gaps = (f"{quality.missing.by_sample[:, kind].sum():,} {kind.name.lower()}" for kind in GAP_KINDS)
    return [f"Platforms: {listing(groups)}", f"Gaps: {listing(gaps)}"]


def _bridging(quality: Quality) -> Iterator[Finding]:
    for notice in quality.dataset.record.get("notices", []):
        if notice["code"] in BRIDGE_CODES:
            yield notice["code"], notice["message"], notice["level"]


def _samples(quality: Quality) -> Iterator[Finding]:
    samples = quality.samples
    if len(failed := samples.filter("failed", ~quality.noise).sort("dropout", descending=True, maintain_order=True)):
        named = listing(f"{name} ({percent(lost)})" for name, lost in failed.select("sample_id", "dropout").rows())
        yield (
            "failed-samples",
            f"{count(len(failed), 'sample')} may have failed, lacking many CpGs that others on the same platform "
            f"have: {named}. Filling cannot repair a failed sample; --max-sample-missing drops it.",
            "warning",
        )
    if len(noise := samples.filter(quality.noise)):
        yield (
            "noise-samples",
            f"In {count(len(noise), 'sample')} the values look like noise, not like any tissue at these probes: "
            f"{listing(noise['sample_id'])}. Check the hybridisation, and that the values are in the order of the "
            "probes' names.",
            "warning",
        )
    if len(flat := samples.filter("flat")):
        yield (
            "flat-samples",
            f"In {count(len(flat), 'sample')} most values lie between 0.3 and 0.7, not in the usual two peaks: "
            f"{listing(flat['sample_id'])}. Check the hybridisation and the bisulfite conversion.",
            "warning",
        )
    if len(mismatched := samples.filter("sex_mismatch")):
        rows = mismatched.select("sample_id", "sex_stated", "sex_inferred").rows()
        named = listing(f"{name} (sheet {stated}, data {inferred})" for name, stated, inferred in rows)
        yield (
            "sex-mismatch",
            f"The sex chromosomes contradict the sheet in {count(len(rows), 'sample')}: {named}. "
            "Check for swapped samples. The sheet's sex is the one used.",
            "warning",
        )


def _confounding(quality: Quality) -> Iterator[Finding]:
    tests = quality.associations.filter(test="platform")
    # A perfect match hides a difference even in a study too small for it to be significant.
    strong = (pl.col("strength") >= CONFOUNDED) & (pl.col("p_value") < SIGNIFICANT) | (pl.col("strength") == 1)
    for column, strength in tests.filter(strong).select("column", "strength").rows():
        degree = "confounded" if strength == 1 else f"partly confounded (strength {strength:.2f} of 1)"
        yield (
            f"confounded:{column}",
            f"The sheet's column '{column}' is {degree} with platform. At CpGs that a platform lacks, filled values "
            f"are learnt from the other platforms' samples, so they cannot show a difference by '{column}'. "
            "At shared CpGs a platform's bias can pass for one. `methylfill associate` adjusts for platform, and tests "
            "only what the samples within a platform can show.",
            "warning",
        )


def _uneven_missingness(quality: Quality) -> Iterator[Finding]:
    if quality.samples.filter(pl.col("dropout") >= NEGLIGIBLE).is_empty():
        return
    uneven = quality.associations.filter(pl.col("p_adjusted") < SIGNIFICANT, test="missingness")
    for column, p_value in uneven.select("column", "p_adjusted").rows():
        start = f"The share of sporadic gaps differs by '{column}' (permutation test of samples, p = {p_value:.2g})."
        if column == "platform":
            yield "uneven-missingness:platform", start, "info"
        else:
            advice = "Filled values vary less than measured ones, so test CpGs with `methylfill associate`."
            yield f"uneven-missingness:{column}", f"{start} {advice}", "warning"


def _design_masks(quality: Quality) -> Iterator[Finding]:
    names, several = quality.samples["sample_id"], len(quality.listings) > 1
    for number, found in enumerate(quality.listings, 1):
        share = found.masked / found.probes
        if share < NEGLIGIBLE:
            continue
        code, empty = f"design-mask:{number}" if several else "design-mask", f"{found.masked:,}"
        empty += f" of {count(found.probes, 'listed CpG')} ({percent(share)})"
        if len(found.samples) > 1:
            whose = f" ({listing(names.gather(found.samples), 3)})" if several else ""
            yield (
                code,
                f"All {len(found.samples):,} samples{whose} lack the same {empty}. That is a design mask, such as "
                "sesame's 12 to 15%, or a filter applied earlier. It is not counted against any sample.",
                "info",
            )
        elif share > LARGEST_MASK:
            yield (
                code,
                f"{names[int(found.samples[0])]} lacks {empty}, more than a design mask explains (sesame's is 12 to "
                "15%). Unless they were left out on purpose, the sample may have failed.",
                "warning",
            )
        else:
            yield (
                code,
                f"{names[int(found.samples[0])]} lacks {empty}. A design mask can explain that many (sesame's is 12 "
                "to 15%), but with one sample, masked and failed probes cannot be told apart.",
                "info",
            )


def _out_of_range(quality: Quality) -> Iterator[Finding]:
    below, above = int(quality.values.below_zero.sum()), int(quality.values.above_one.sum())
    if below or above:
        yield (
            "out-of-range",
            f"Measured values outside [0, 1], as normalisation can leave them, are kept as they are: "
            f"{below:,} below 0 and {above:,} above 1.",
            "info",
        )

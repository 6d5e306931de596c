"""What a clock does to betas before it weighs them, and which samples have too little data for it."""

from collections.abc import Iterator, Sequence

import numpy as np

from methylfill.core.grid import Floats
from methylfill.core.phrases import percent
from methylfill.scoring.gather import Extract
from methylfill.scoring.layout import WHOLE_ARRAY, ClockProbes
from methylfill.scoring.model import Doubles

USUAL_SHARE = 0.8
MOST_REPLACED = 0.01


def refusals(name: str, layout: ClockProbes, extract: Extract) -> list[str | None]:
    """Per sample, why it gets no score."""
    measured = extract.measured(layout.members[name])
    limit = f"--min-measured asks for {percent(layout.min_measured)}"
    reasons: list[str | None] = [
        None if enough else f"{percent(share)} of its CpGs measured; {limit}" if share else "none of its CpGs measured"
        for enough, share in zip(layout.enough(measured), measured.mean(axis=1), strict=True)
    ]
    scaling = layout.models[name].clock.scaling
    if scaling == "z-score":
        count, _, spread = _whole_array(extract)
        needs = f"it scales each sample over the whole array, which needs {WHOLE_ARRAY:,} measured probes"
        fine = (count >= WHOLE_ARRAY) & (spread > 0)
    elif scaling == "quantile":
        needs = f"too few of the {len(layout.background):,} background probes that it normalises on measured; {limit}"
        found = np.count_nonzero(~np.isnan(extract.background), axis=1)
        fine = (found / len(layout.background) >= layout.min_measured) & (found > 0)
    else:
        return reasons
    return [reason or (None if ok else needs) for reason, ok in zip(reasons, fine, strict=True)]


def scaled(name: str, layout: ClockProbes, extract: Extract, tables: Sequence[Floats]) -> Doubles:
    """Each samples × CpGs table of betas, as the clock takes it. NaN stays NaN."""
    betas = np.stack(tables)
    scaling = layout.models[name].clock.scaling
    if scaling == "z-score":
        _, mean, spread = _whole_array(extract)
        return np.asarray((betas - mean[:, None]) / np.where(spread > 0, spread, np.nan)[:, None])
    if scaling == "none":
        return betas.astype(np.float64)
    result = np.full(betas.shape, np.nan)
    for sample, background in enumerate(_backgrounds(layout, extract)):
        known = ~np.isnan(background)
        if known.any():
            result[:, sample] = _quantiles(betas[:, sample], np.sort(background[known]), layout.background_means[known])
    return np.where(np.isnan(betas), np.nan, result)


def _backgrounds(layout: ClockProbes, extract: Extract) -> Iterator[Floats]:
    """Each sample's background. A gap takes the cohort's mean if most samples have the probe, as the authors' does.

    They put the published mean in place of every other probe. That is followed while those are few, so that scores
    equal theirs. For the 13% that EPICv2 lacks it lowers a score by 0.03, so then they stay empty.
    """
    present, measured = layout.background >= 0, ~np.isnan(extract.background)
    counts, usual = measured.sum(axis=0), np.full(len(present), np.nan, np.float32)
    sums = np.add.reduce(extract.background, axis=0, dtype=np.float64, where=measured)
    usual[present] = np.where(counts >= USUAL_SHARE * len(measured), sums / np.maximum(counts, 1), np.nan)
    rare = np.isnan(usual)
    replaced = rare if rare.mean() <= MOST_REPLACED else np.zeros_like(rare)
    for own, its_measured in zip(extract.background, measured, strict=True):
        background = usual.copy()
        background[present] = np.where(its_measured, own, usual[present])
        background[replaced] = layout.background_means[replaced]
        yield background


def _whole_array(extract: Extract) -> tuple[Doubles, Doubles, Doubles]:
    count, total, squares = extract.moments.T
    mean = total / np.maximum(count, 1)
    return count, mean, np.sqrt(np.maximum(squares - total * mean, 0) / np.maximum(count - 1, 1))


def _quantiles(betas: Floats, background: Floats, target: Doubles) -> Doubles:
    """The target's value at each beta's rank in the background. Ties take their mean rank.

    Both hold only the probes that have a value, so those that a platform lacks need no filling.
    """
    twice_rank = np.searchsorted(background, betas) + np.searchsorted(background, betas, "right") - 1
    return np.asarray(target.take([twice_rank // 2, (twice_rank + 1) // 2], mode="clip").mean(axis=0))

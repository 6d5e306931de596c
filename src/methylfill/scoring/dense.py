"""Fill the CpGs of a clock that has tens of thousands, one sample at a time.

Each of its weights is tiny, so only errors that many cells share can move the score, and the measured cells show those.
A gap takes a baseline m: the CpG's mean in the cohort, or else in the reference. The sample's measured departures
(x − m) / s, with s = √(m(1 − m) + 0.01), are regressed on a curve in m, on the reference's profiles and on the clock's
own direction, s × gradient. The fit moves each gap from its baseline, and the residuals give its standard error.

CpGs that the whole cohort lacks are no random draw: a platform drops probes of a kind, and kinds of probe depart from a
reference in their own ways. So there the curve and the profiles may differ with the weight, and the gaps are taken for
one more class of probe, whose slope is as far off as those of the measured classes are.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Lock
from typing import Self

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.numerics import mean_of
from methylfill.scoring.cells import ClockCells, ErrorScale, FillingErrors
from methylfill.scoring.gather import Block, Cohort, at
from methylfill.scoring.lineup import Placed

MOST_PROFILES = 8
FEWEST_TO_FIT = 200
CURVE_TERMS = 4
CLASSES = 16  # Of probe: equal bands of the baseline.
# The standard errors already hold what a sample's gaps share. Rehearsals on sparse clocks give the cohort's share.
SCALES = {Source.SPORADIC: ErrorScale(1, 0), Source.UNSHARED: ErrorScale(1, 0, cohort_share=0.5)}


@dataclass(frozen=True, eq=False)
class Baseline:
    levels: Floats  # Per CpG; NaN where it has none.
    scales: Floats
    features: Floats  # CpGs × features. The first is the clock's direction.
    inflation: Floats  # Turns a measured cell's departure into that from the other samples' mean; NaN with no others.
    classes: Ints | None = None  # Per CpG, where the gaps may be unlike the measured cells.

    @classmethod
    def of(cls, levels: Floats, gradient: Floats, profiles: Floats, inflation: Floats) -> Self:
        level = np.nan_to_num(levels, nan=0.5).clip(0, 1)
        scales = np.sqrt(level * (1 - level) + np.float32(0.01))
        direction, centred = gradient * scales, 2 * level - 1
        direction /= np.sqrt(np.square(direction).mean())
        curve = np.vander(centred, CURVE_TERMS, increasing=True)
        features = np.column_stack([direction, curve, *np.nan_to_num((profiles - levels) / scales)])
        return cls(levels, scales, features.astype(np.float32), inflation)

    def for_absent_cpgs(self) -> Self:
        direction, others = self.features[:, :1], self.features[:, 1:]
        features = np.hstack([self.features, direction * others[:, 1:CURVE_TERMS], np.abs(direction) * others])
        levels = np.nan_to_num(self.levels, nan=0.5)
        classes = np.searchsorted(np.quantile(levels, np.arange(1, CLASSES) / CLASSES), levels)
        return replace(self, features=features, classes=classes)

    def estimate(self, measured: Floats, wanted: Mask) -> tuple[Floats, Floats] | None:
        """One sample's wanted cells, and their standard errors."""
        departures = (measured - self.levels) * self.inflation / self.scales
        known = ~np.isnan(departures)
        if np.count_nonzero(known) < FEWEST_TO_FIT:
            return None
        features, departures = self.features.compress(known, axis=0), departures[known]
        gram = (features.T @ features).astype(np.float64)
        slopes = np.linalg.solve(gram + np.eye(len(gram)), features.T @ departures).astype(np.float32)
        pulls, gaps = (departures - features @ slopes) * features[:, 0], self.features[wanted]
        variance = np.square(pulls).sum(dtype=np.float64) / gram[0, 0]
        # The slope's own error is shared by all the gaps.
        slope_variance = variance / gram[0, 0]
        if self.classes is not None:
            slope_variance += _variance_between(self.classes[known], pulls, features[:, 0])
        variance += slope_variance * np.square(gaps[:, 0]).sum()
        scales = self.scales[wanted]
        return (self.levels[wanted] + scales * (gaps @ slopes)).clip(0, 1), scales * np.float32(np.sqrt(variance))


def _variance_between(classes: Ints, pulls: Floats, direction: Floats) -> float:
    """Of the classes' slopes, beyond chance: from the products of residual × direction within each class."""
    products = np.square(np.bincount(classes, pulls)).sum() - np.square(pulls).sum(dtype=np.float64)
    return float(max(products, 0) / np.square(np.bincount(classes, np.square(direction))).sum())


class DenseFiller:
    def __init__(self, placed: Placed, cohort: Cohort, profiles: Callable[[], Floats]) -> None:
        """`profiles` gives the reference at the clock's CpGs. It is called only if a gap needs it."""
        self._placed, self._cohort, self._profiles = placed, cohort, profiles
        self._baselines: dict[int, Baseline] = {}
        self._lock = Lock()

    def cells(self, block: Block, wanted_samples: Mask) -> ClockCells:
        """`block` is at the clock's CpGs. Values that are already filled stay."""
        sources, measured = block.sources(), block.measured()
        gaps = np.isnan(measured) & wanted_samples[:, None]
        if not gaps.any():
            return ClockCells(block.betas, sources)
        centres, errors = measured.copy(), np.zeros_like(measured)
        for row in np.flatnonzero(gaps.any(axis=1)):
            for baseline in map(self._baseline, range(3)):
                wanted = np.isnan(centres[row]) & ~np.isnan(baseline.levels)
                if wanted.any() and (estimates := baseline.estimate(measured[row], wanted)):
                    centres[row, wanted], errors[row, wanted] = estimates
                if not np.isnan(centres[row]).any():
                    break
        values = centres if block.source is None else np.where(np.isnan(block.betas), centres, block.betas)
        in_cohort = at(self._cohort.counts, self._placed.columns, 0) > 0
        kinds = np.where(in_cohort, np.uint8(Source.SPORADIC), np.uint8(Source.UNSHARED)) * gaps.view(np.uint8)
        filling = FillingErrors(centres, errors, kinds, SCALES)
        return ClockCells(values, sources, None, filling)

    def _baseline(self, rank: int) -> Baseline:
        """The cohort's, the reference's, and for CpGs that neither has a flat one."""
        with self._lock:
            if rank not in self._baselines:
                self._baselines[rank] = self._build(rank)
            return self._baselines[rank]

    def _build(self, rank: int) -> Baseline:
        clock, columns = self._placed.clock, self._placed.columns
        means, counts = at(self._cohort.means, columns, np.nan), at(self._cohort.counts, columns, 0)
        covariates = dict.fromkeys(clock.covariates, np.zeros(1))
        gradient = clock.gradient(np.nan_to_num(means, nan=0.5)[None].astype(np.float64), covariates)[0]
        levels, profiles, inflation = np.full_like(means, 0.5), means[None][:0], np.ones_like(means)
        if rank == 0:
            levels, inflation = means, (counts / np.where(counts > 1, counts - 1, np.nan)).astype(np.float32)
        elif rank == 1:
            profiles = self._profiles()
            levels = mean_of(profiles)
            profiles = profiles[:MOST_PROFILES] if len(profiles) > 1 else profiles[:0]
        baseline = Baseline.of(levels, gradient.astype(np.float32), profiles, inflation)
        return baseline.for_absent_cpgs() if rank == 1 else baseline

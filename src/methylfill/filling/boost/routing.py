"""Which estimator fills which gap, and which samples may inform it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Source
from methylfill.core.grid import Ints, Mask
from methylfill.core.sex import FEMALE, MALE
from methylfill.filling.boost.estimators import Estimator
from methylfill.filling.boost.features import FeatureTable
from methylfill.filling.boost.tiles import AUTOSOME, CHR_Y, Tile
from methylfill.filling.problem import Problem

MOST_PATTERNS = 16
MOST_GROUPS = 16
OPPOSITE = {FEMALE: MALE, MALE: FEMALE}


class Evidence(IntEnum):
    """What a gap is estimated from. A route is a kind of gap with one of these, and has a model of its own."""

    SAMPLES = 0
    GROUPS = 1
    PANEL = 2
    ALONE = 3


def route_code(kind: int, evidence: int) -> int:
    return kind * len(Evidence) + evidence


def _pattern_numbers(group_kinds: NDArray[np.uint8]) -> Ints:
    bits = np.left_shift(1, np.arange(len(group_kinds)), dtype=np.int32)
    return np.asarray(np.einsum("g,gj->j", bits, group_kinds == np.uint8(Source.SPORADIC)))


@dataclass(frozen=True, eq=False)
class Router:
    groups: Ints
    sex: Ints
    empty: Mask  # Samples with nothing measured.
    panel_sex: Ints
    patterns: Mask  # patterns × groups: the commonest sets of groups that have a CpG. Each gets its own regression.

    @classmethod
    def of(cls, problem: Problem) -> Self:
        gaps, count = problem.gaps, len(problem.gaps.group_names)
        numbers: Ints = np.empty(0, np.intp)
        if 1 < count <= MOST_GROUPS:
            uses = np.bincount(_pattern_numbers(gaps.group_kinds), minlength=1 << count)[1:-1]
            numbers = np.argsort(-uses, kind="stable")[: min(MOST_PATTERNS, np.count_nonzero(uses))] + 1
        patterns = (numbers[:, None] >> np.arange(count) & 1).astype(np.bool_)
        panel_sex = np.empty(0, np.int8) if problem.panel is None else problem.panel.sex
        return cls(gaps.groups, gaps.sex, gaps.empty, panel_sex, patterns)

    def routes(self, tile: Tile) -> NDArray[np.uint8]:
        """Per cell, the `route_code` of its gap, or 0."""
        kinds = tile.group_kinds
        evidence = np.zeros(kinds.shape, np.uint8)
        if len(self.patterns):
            fitted = np.isin(_pattern_numbers(kinds), self.patterns @ (1 << np.arange(len(kinds))))
            evidence += (kinds == np.uint8(Source.BLOCK)) * fitted * np.uint8(Evidence.GROUPS)
        in_panel = np.isfinite(tile.panel).any(axis=0) & (len(tile.panel) > 1)
        unshared = np.where(in_panel, np.uint8(Evidence.PANEL), np.uint8(Evidence.ALONE))
        evidence += (kinds == np.uint8(Source.UNSHARED)) * unshared
        routes = ((kinds * np.uint8(len(Evidence)) + evidence) * (kinds <= np.uint8(Source.UNSHARED)))[self.groups]
        for sex, cpgs, view in self._same_sex_views(tile):
            cells = np.ix_(np.flatnonzero(self.sex == sex), cpgs)
            donors = np.where(
                kinds[0, cpgs] == Source.UNSHARED,
                *(np.isfinite(part).any(axis=0) for part in (view.panel, view.values)),
            )
            routes[cells] |= np.uint8(Evidence.ALONE) * (~donors & (routes[cells] > 0))
        routes[np.ix_(self.sex != MALE, tile.chromosome == CHR_Y)] = 0
        routes[self.empty] = 0
        routes *= np.isnan(tile.values)
        return np.asarray(routes)

    def featurise(self, estimator: Estimator, tile: Tile, wanted: Mask) -> Iterator[FeatureTable]:
        """As `estimator.featurise`, but on chrX and chrY no sample sees a donor of the other sex."""
        wanted = wanted.copy()
        for sex, cpgs, view in self._same_sex_views(tile):
            its_cells = wanted[:, cpgs] & (self.sex == sex)[:, None]
            yield from (replace(part, cpgs=cpgs[part.cpgs]) for part in estimator.featurise(view, its_cells))
            wanted[np.ix_(np.flatnonzero(self.sex == sex), cpgs)] = False
        if wanted.any():
            yield from estimator.featurise(tile, wanted)

    def _same_sex_views(self, tile: Tile) -> Iterator[tuple[int, Ints, Tile]]:
        cpgs = np.flatnonzero(tile.chromosome != AUTOSOME)
        for sex, other in OPPOSITE.items():
            if len(cpgs) and sex in self.sex:
                view = tile[cpgs].hiding((self.sex == other)[:, None])
                panel = np.where((self.panel_sex == other)[:, None], np.float32(np.nan), view.panel)
                yield sex, cpgs, replace(view, panel=panel)

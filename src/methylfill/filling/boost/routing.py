"""Which estimator fills which gap, and which samples may inform it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from methylfill.core.dataset import Source
from methylfill.core.grid import Ints, Mask
from methylfill.core.numerics import mean_of
from methylfill.core.sex import FEMALE, MALE
from methylfill.filling.boost.estimators import Estimator
from methylfill.filling.boost.features import FeatureTable
from methylfill.filling.boost.tiles import AUTOSOME, CHR_Y, Tile, panel_donors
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
    ONLY_MALES = 4  # A female's CpG on chrX that only males have. Their mean serves as a profile, not as donors.
    ONLY_FEMALES = 5

    @property
    def without_donors(self) -> bool:
        return self >= Evidence.ALONE


OTHER_SEX = {FEMALE: Evidence.ONLY_MALES, MALE: Evidence.ONLY_FEMALES}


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
        panel_sex = np.empty(0, np.int8) if problem.panel is None else problem.panel.sex[: panel_donors(problem)]
        return cls(gaps.groups, gaps.sex, gaps.empty, panel_sex, patterns)

    def routes(self, tile: Tile) -> NDArray[np.uint8]:
        """Per cell, the `route_code` of its gap, or 0."""
        kinds = tile.group_kinds
        evidence = np.zeros(kinds.shape, np.uint8)
        if len(self.patterns):
            fitted = np.isin(_pattern_numbers(kinds), self.patterns @ (1 << np.arange(len(kinds))))
            evidence += (kinds == np.uint8(Source.BLOCK)) * fitted * np.uint8(Evidence.GROUPS)
        in_panel = np.isfinite(tile.panel).any(axis=0)
        unshared = np.where(in_panel, np.uint8(Evidence.PANEL), np.uint8(Evidence.ALONE))
        evidence += (kinds == np.uint8(Source.UNSHARED)) * unshared
        routes = ((kinds * np.uint8(len(Evidence)) + evidence) * (kinds <= np.uint8(Source.UNSHARED)))[self.groups]
        for sex, cpgs, view in self._same_sex_views(tile):
            cells, shared = np.ix_(np.flatnonzero(self.sex == sex), cpgs), kinds[0, cpgs] != Source.UNSHARED
            donors, others = (
                np.where(shared, *(np.isfinite(part).any(axis=0) for part in (each.values, each.panel)))
                for each in (view, tile[cpgs])
            )
            fallback = np.where(others, np.uint8(OTHER_SEX[sex]), np.uint8(Evidence.ALONE))
            its_routes = routes[cells]
            rerouted = its_routes - its_routes % len(Evidence) + fallback
            routes[cells] = np.where(~donors & (its_routes > 0), rerouted, its_routes)
        routes[np.ix_(self.sex != MALE, tile.chromosome == CHR_Y)] = 0
        routes[self.empty] = 0
        routes *= np.isnan(tile.values)
        return np.asarray(routes)

    def view(self, tile: Tile, evidence: Evidence) -> Tile:
        """The tile as a route sees it."""
        sex = next((sex for sex, route in OTHER_SEX.items() if route == evidence), None)
        if sex is None:
            return tile
        others = np.vstack([tile.values[self.sex == OPPOSITE[sex]], tile.panel[self.panel_sex == OPPOSITE[sex]]])
        own = tile.hiding((self.sex != sex)[:, None] | (tile.chromosome == AUTOSOME))
        return replace(own, profiles=np.vstack([tile.profiles, mean_of(others)]))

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

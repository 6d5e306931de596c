"""Fit boost once, on a sample of the genome; then fill any tile from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.grid import Ints, Mask
from methylfill.core.intervals import NORMAL_MULTIPLIER, conformal_multiplier
from methylfill.core.parallel import thread_map
from methylfill.filling.boost.age_correction import AgeCorrection
from methylfill.filling.boost.bands import FOLDS
from methylfill.filling.boost.corrector import Corrector, HeldOut
from methylfill.filling.boost.estimators import BlockEstimator, Estimator, SporadicEstimator
from methylfill.filling.boost.examples import RealGaps, make_examples, thinned
from methylfill.filling.boost.features import FeatureTable
from methylfill.filling.boost.mixture import mixture_record
from methylfill.filling.boost.routing import OTHER_SEX, Evidence, Router, route_code
from methylfill.filling.boost.single_sample import SingleSampleEstimator
from methylfill.filling.boost.tiles import Genome, Piece, Tile
from methylfill.filling.problem import Cells, Problem
from methylfill.filling.validation.assessment import assess

TRAINING_CELLS, MOST_TRAINING_CELLS = 1 << 21, 3 << 23
FEWEST_TRAINING_CPGS = 400
REAL_GAP_CELLS, MOST_REAL_GAP_CELLS = 1 << 18, 1 << 22
REAL_GAPS_FEATURISED = 40_000
SMALL_MATRIX_CELLS = 1 << 19
BRIEF_EFFORT = 0.25


@dataclass(frozen=True, eq=False)
class RouteModel:
    """Fills the gaps of one route."""

    route: int
    estimator: Estimator
    corrector: Corrector

    def fill(self, router: Router, piece: Piece, wanted: Mask) -> Iterator[Cells]:
        if wanted.any():
            tile = router.view(piece.tile, Evidence(self.route % len(Evidence)))
            for cells in router.featurise(self.estimator, tile, wanted):
                yield Cells(cells.samples, piece.cpgs[cells.cpgs], *self.corrector.apply(cells))


@dataclass(frozen=True, eq=False)
class Model:
    router: Router
    routes: list[RouteModel]
    age_correction: AgeCorrection | None

    def fill(self, piece: Piece) -> list[Cells]:
        routes = self.router.routes(piece.tile)
        routes[:, piece.cpgs < 0] = 0
        found = [cells for model in self.routes for cells in model.fill(self.router, piece, routes == model.route)]
        return list(map(self.age_correction.apply, found)) if self.age_correction else found


def fit(problem: Problem, genome: Genome, seed: int, brief: Sequence[Source] = ()) -> tuple[Model, dict[str, Any]]:
    """The model, and its held-out errors for each kind of gap. Each kind is fitted as if it were alone.

    The `brief` kinds are learnt from a part of the usual examples.
    """
    router = Router.of(problem)
    codes = [route_code(kind, evidence) for kind in problem.kinds for evidence in Evidence]
    measured, *gaps = _count_cells(genome, router, codes)
    counts = dict(zip(codes, gaps, strict=True))
    samples = problem.shape[0]

    @lru_cache(maxsize=1)
    def training(effort: float, on_x: bool) -> Tile:
        cpgs = int(effort * min(TRAINING_CELLS // samples, 1 << 18))
        cpgs = max(cpgs, min(24 * samples, 1 << 14, max(MOST_TRAINING_CELLS // samples, FEWEST_TRAINING_CPGS)))
        usable, random = measured + (not measured.any()), np.random.default_rng(seed)
        usable = usable * genome.windows_on_x() if on_x and genome.windows_on_x().any() else usable
        return genome.windows(_draw_windows(usable, cpgs // genome.tiling.window, random))

    def fit_route(route: int) -> tuple[RouteModel, HeldOut | None]:
        kind, evidence = divmod(route, len(Evidence))
        effort, random = BRIEF_EFFORT if kind in brief else 1, np.random.default_rng([seed, route])
        tile = router.view(training(effort, evidence in OTHER_SEX.values()), Evidence(evidence))
        return _fit_route(genome, tile, router, route, counts[route], effort, random)

    routes = [route for route in codes if counts[route].any()]
    # A small matrix spends its time in training, which is serial within a route.
    side_by_side = len(routes) > 1 and samples * problem.shape[1] <= SMALL_MATRIX_CELLS
    fitted = list(thread_map(fit_route, routes) if side_by_side else map(fit_route, routes))
    models, details = [model for model, _ in fitted], {}
    for kind in problem.kinds:
        own = [(model, held_out) for model, held_out in fitted if model.route // len(Evidence) == kind]
        if checks := [(int(counts[model.route].sum()), held_out) for model, held_out in own]:
            details[kind.name.lower()] = _expected_errors(checks, _baseline_name(problem, kind))
    for model in models:
        if model.route == route_code(Source.UNSHARED, Evidence.ALONE) and problem.panel:
            assert isinstance(model.estimator, SingleSampleEstimator)
            details["unshared"] |= mixture_record(model.estimator.mixture, problem)
    return Model(router, models, AgeCorrection.of(problem)), details


def _count_cells(genome: Genome, router: Router, codes: list[int]) -> Ints:
    """Per window: the measured cells, then the gaps of each route."""

    def count(core: slice) -> Ints:
        tile = genome[core]
        routes, starts = router.routes(tile), np.arange(0, tile.width, genome.tiling.window)
        masks = (tile.values == tile.values, *(routes == code for code in codes))
        none = np.zeros(len(starts), np.int64)
        return np.stack(
            [np.add.reduceat(mask.sum(axis=0, dtype=np.int32), starts) if mask.any() else none for mask in masks]
        )

    return np.concatenate(list(thread_map(count, genome.tiling.cores())), axis=1)


def _draw_windows(counts: Ints, most: int, random: np.random.Generator) -> Ints:
    return np.sort(random.permutation(np.flatnonzero(counts))[: max(most, 1)])


def _fit_route(
    genome: Genome, training: Tile, router: Router, route: int, counts: Ints, effort: float, random: np.random.Generator
) -> tuple[RouteModel, HeldOut | None]:
    evidence, window = Evidence(route % len(Evidence)), genome.tiling.window
    folds = np.arange(training.width) // window % FOLDS
    samples = len(training.values)
    most = max(min(REAL_GAP_CELLS // samples, 1 << 15), min(2048, MOST_REAL_GAP_CELLS // samples)) // window
    tile = genome.windows(_draw_windows(counts, most, random))
    real = RealGaps(router.view(tile, evidence), router.routes(tile) == route)
    estimators: Sequence[Estimator]
    if evidence == Evidence.SAMPLES:
        estimators = SporadicEstimator.fit(training, folds, real.cells)
    elif evidence.without_donors:
        estimators = SingleSampleEstimator.fit(training)
    else:
        patterns = (
            router.patterns if evidence == Evidence.GROUPS else np.zeros((1, len(training.group_kinds)), np.bool_)
        )
        estimators = BlockEstimator.fit(training, folds, patterns, router.groups)
    estimator, *without_fold = estimators

    examples = make_examples(training, folds, without_fold, evidence, real, router, window, effort, random)
    shown = thinned(real.cells, effort * REAL_GAPS_FEATURISED / real.cells.sum(), random)
    real_features = FeatureTable.join(list(router.featurise(estimator, real.tile, shown)))
    corrector, held_out = Corrector.fit(examples, real_features, evidence.without_donors, effort, random)
    return RouteModel(route, estimator, corrector), held_out


def _baseline_name(problem: Problem, kind: Source) -> str:
    if kind != Source.UNSHARED:
        return "CpG mean"
    return "sample mean" if problem.panel is None else "reference, else sample mean"


def _expected_errors(checks: list[tuple[int, HeldOut | None]], baseline_name: str) -> dict[str, Any]:
    """Pool the routes' held-out cells in proportion to their gaps. With most gaps unchecked, nothing is promised."""
    total = sum(count for count, _ in checks)
    checked = [(count, held_out) for count, held_out in checks if held_out]
    if sum(count for count, _ in checked) < 0.9 * total:
        return {"interval_multiplier": NORMAL_MULTIPLIER}
    truth, estimate, error, baseline, relation = (
        np.concatenate([getattr(held_out, name)[: len(held_out.truth) * count // total] for count, held_out in checked])
        for name in ("truth", "estimate", "error", "baseline", "relation")
    )
    distinct = sum(held_out.distinct for _, held_out in checked)
    return {
        "interval_multiplier": conformal_multiplier(truth - estimate, error, distinct),
        "check": assess(truth, estimate, baseline, baseline_name, relation, distinct),
    }

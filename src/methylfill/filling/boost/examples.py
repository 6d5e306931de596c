"""Training examples: measured cells, hidden in the pattern of the real gaps and given features by the same code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.parallel import thread_map
from methylfill.filling.boost.bands import fold_members
from methylfill.filling.boost.estimators import Estimator, SporadicEstimator
from methylfill.filling.boost.features import FeatureTable
from methylfill.filling.boost.routing import Evidence, Router
from methylfill.filling.boost.tiles import Tile
from methylfill.filling.hiding import lend_patterns, share_to_conceal

MOST_EXAMPLES = 70_000
MOST_CELLS_FEATURISED = 1 << 23
CELLS_PER_CPG, CELLS_PER_CPG_WITHOUT_DONORS = 16, 5
RARE = 0.02
PARTS = 8  # Cells are split at random into this many parts, and each copy of a fold has one part hidden.
COPIED_SHARE = 0.15  # Of the windows, whose hidden cells copy a stretch of real gaps.


@dataclass(frozen=True, eq=False)
class RealGaps:
    """A sample of the windows that hold the gaps to be filled."""

    tile: Tile
    cells: Mask

    @cached_property
    def gappy(self) -> Mask:
        return np.asarray(self.cells.any(axis=0))


@dataclass(frozen=True, eq=False)
class Examples:
    table: FeatureTable
    truth: Floats
    reliability: Floats
    relation: Ints
    fold: Ints


def thinned(cells: Mask, share: float, random: np.random.Generator) -> Mask:
    return cells if share > 0.99 else cells & (random.random(cells.shape, np.float32) < share)


def make_examples(
    tile: Tile,
    folds: Ints,
    without_fold: Sequence[Estimator],
    evidence: Evidence,
    real: RealGaps,
    router: Router,
    window: int,
    effort: float,
    random: np.random.Generator,
) -> Examples | None:
    """Cross-fitted: each fold's features come from an estimator that was fitted without it."""
    most, most_featurised = effort * MOST_EXAMPLES, effort * MOST_CELLS_FEATURISED
    usable = float(np.count_nonzero(tile.values == tile.values)) + 1
    if evidence == Evidence.GROUPS:
        usable *= (~router.patterns[:, router.groups]).mean()
    # The cells of one hidden CpG are correlated, so with many samples more CpGs are hidden and fewer cells used.
    per_cpg = CELLS_PER_CPG_WITHOUT_DONORS if evidence.without_donors else CELLS_PER_CPG
    informative = min(usable, per_cpg * tile.width * (2 * PARTS if evidence == Evidence.SAMPLES else 1))
    profiles = zip(np.isnan(tile.profiles), np.isnan(real.tile.profiles), strict=True)
    unreferenced = np.array([_to_conceal(lacking, tile, really_lacking, real) for lacking, really_lacking in profiles])
    parts = PARTS
    if evidence.without_donors and usable > most / 2:
        # A lone cell's features never read the cell itself, so among many only a hidden reference needs parts.
        parts = max(1, round(PARTS * unreferenced.max(initial=0)))
    copy_count = min(parts, parts * most / informative, max(1, most_featurised / tile.values.size))
    share = most / (usable * copy_count / parts)
    unplaced = _to_conceal(tile.coordinates < 0, tile, real.tile.coordinates < 0, real)
    rows_drawn = len(tile.values) if evidence == Evidence.SAMPLES else 1  # Single cells, or whole CpGs.

    def in_fold(piece: tuple[Ints, Estimator, np.random.Generator]) -> list[tuple[FeatureTable, Floats]]:
        members, estimator, its_random = piece
        if not len(members):
            return []
        size = max(int(copy_count * len(members)), min(window, len(members)))
        part_number, place = _copies(members // window, size, its_random)
        if unplaced > RARE:
            # Further copies, out of order, stand for the real gaps that have no position.
            extra = slice(int(unplaced * size))
            shuffled = its_random.permutation(len(members))[place[extra]]
            part_number, place = np.append(part_number, part_number[extra]), np.append(place, shuffled)
        cpgs = members[place]
        whole = tile[cpgs]
        # Copies lie far apart, so that no CpG is a neighbour of its own copy.
        whole = replace(whole, coordinates=whole.coordinates + (part_number << 54))
        whole = whole.unplacing(np.arange(whole.width) >= size)
        assigned = its_random.integers(parts, size=(rows_drawn, len(members)), dtype=np.uint8)
        if isinstance(estimator, SporadicEstimator):
            estimator.gaussian.replicates.tie(assigned, its_random)
        drawn = assigned.take(place, axis=1) == part_number.astype(np.uint8)
        masked, hidden = _hide(whole, drawn, evidence, real, router.groups, window, its_random)
        if evidence.without_donors:
            without = hidden.any(axis=0) & (its_random.random(whole.width) < unreferenced[:, None])
            masked = replace(masked, profiles=np.where(without, np.float32(np.nan), masked.profiles))
        return [
            (replace(part, cpgs=cpgs[part.cpgs]), whole.values[part.samples, part.cpgs])
            for part in router.featurise(estimator, masked, thinned(hidden, share, its_random))
        ]

    pieces = zip(fold_members(folds), without_fold, random.spawn(len(without_fold)), strict=True)
    found = [pair for pairs in thread_map(in_fold, pieces) for pair in pairs]
    if not found:
        return None
    table, truth = FeatureTable.join([part for part, _ in found]), np.concatenate([truth for _, truth in found])
    reliability = np.ones_like(truth) if tile.weights is None else tile.weights[table.samples, table.cpgs]
    return Examples(table, truth, reliability, tile.relation[table.cpgs], folds[table.cpgs])


def _copies(windows: Ints, size: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """The copy and the place of `size` CpGs: whole copies of a fold, then windows from all over it.

    Its first CpGs would not do, since they are those with no position, or those of the first chromosomes.
    """
    whole, rest = divmod(size, len(windows))
    scattered = np.sort(np.argsort(random.permutation(windows[-1] + 1)[windows], kind="stable")[:rest])
    return np.arange(size) // len(windows), np.concatenate([np.tile(np.arange(len(windows)), whole), scattered])


def _hide(
    tile: Tile, drawn: Mask, evidence: Evidence, real: RealGaps, groups: Ints, window: int, random: np.random.Generator
) -> tuple[Tile, Mask]:
    """The tile with gaps added, and the cells that are to be examples.

    The `drawn` cells are hidden, which leaves their surroundings much as they are. Some windows also copy a stretch of
    the real gaps, which matters where those come in runs.
    """
    windows = -(-tile.width // window)
    copying = np.repeat(random.random(windows) < COPIED_SHARE, window)[: tile.width]
    starts = random.integers(real.tile.width, size=windows)
    stretch = ((starts[:, None] + np.arange(window)) % real.tile.width).ravel()[: tile.width]
    pattern = real.cells if evidence == Evidence.SAMPLES else real.gappy[None]
    copied = copying & pattern.take(stretch, axis=1)
    hidden = drawn | copied
    if evidence == Evidence.SAMPLES:
        masked = tile.hiding(hidden)
    elif evidence == Evidence.GROUPS:
        # Each hidden CpG lacks the groups that a real one lacks, and must have the others.
        templates = np.where(copied[0], stretch, random.choice(np.flatnonzero(real.gappy), tile.width)).astype(np.intp)
        kinds = real.tile.group_kinds.take(templates, axis=1)
        lacking = hidden & lend_patterns(tile.present, kinds == np.uint8(Source.SPORADIC))
        chosen, hidden = lacking.any(axis=0), lacking[groups]
        masked = replace(tile.hiding(hidden), group_kinds=np.where(chosen, kinds, tile.group_kinds))
    else:
        masked = replace(
            tile.hiding(copied if evidence.without_donors else hidden),
            group_kinds=np.where(hidden, np.uint8(Source.UNSHARED), tile.group_kinds),
        )
    # A long stretch hides many cells, but is to give no more examples than the drawn ones.
    kept = random.random(tile.width) < drawn.mean() / pattern.mean()
    return masked, hidden & (tile.values == tile.values) & (drawn | kept)


def _to_conceal(lacking: Mask, tile: Tile, real_lacking: Mask, real: RealGaps) -> float:
    return share_to_conceal(lacking[(tile.values == tile.values).any(axis=0)], real_lacking[real.gappy])

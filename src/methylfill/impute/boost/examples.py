"""Make examples to learn from: hide measured cells as the real gaps are hidden, and describe them as real gaps are."""

from dataclasses import dataclass, replace

import numpy as np

from methylfill.dataset import Source
from methylfill.grid import Floats, Ints, Mask
from methylfill.impute.boost.bands import fold_members
from methylfill.impute.boost.description import Description
from methylfill.impute.boost.routing import Evidence, Router
from methylfill.impute.boost.tiles import Tile
from methylfill.impute.boost.variants import Variant
from methylfill.parallel import thread_map

MOST_EXAMPLES = 120_000
MOST_CELLS_DESCRIBED = 1 << 23
ROUNDS = 8  # Each hides its own eighth.
COPIED_SHARE = 0.15  # Of the windows, whose hidden cells copy a stretch of real gaps.


@dataclass(frozen=True, eq=False)
class RealGaps:
    """A sample of the windows that hold the gaps to be filled."""

    tile: Tile
    cells: Mask


@dataclass(frozen=True, eq=False)
class Examples:
    description: Description
    truth: Floats
    trust: Floats
    relation: Ints
    fold: Ints


def make_examples(
    tile: Tile,
    folds: Ints,
    without_fold: list[Variant],
    evidence: Evidence,
    real: RealGaps,
    router: Router,
    window: int,
    random: np.random.Generator,
) -> Examples | None:
    """Each fold is described by a variant that was fitted without it, so its errors are those of unseen CpGs."""
    usable = np.count_nonzero(tile.values == tile.values)
    if evidence == Evidence.GROUPS:
        usable = int(usable * (~router.patterns[:, router.groups]).mean())
    rounds = min(ROUNDS, ROUNDS * MOST_EXAMPLES / max(usable, 1), MOST_CELLS_DESCRIBED / tile.values.size)

    def in_fold(piece: tuple[Ints, Variant, np.random.Generator]) -> list[tuple[Description, Floats]]:
        members, variant, its_random = piece
        if not len(members):
            return []
        copies = np.arange(max(int(rounds * len(members)), min(window, len(members))))
        turn, place = np.divmod(copies, len(members))
        cpgs = members[place]
        whole = tile[cpgs]
        whole = replace(whole, coordinates=whole.coordinates + (turn << 54))  # No CpG is a neighbour of its own copy.
        lots = its_random.integers(
            ROUNDS, size=(len(tile.values) if evidence == Evidence.SAMPLES else 1, len(members)), dtype=np.uint8
        )
        masked, hidden = _hide(
            whole, lots.take(place, axis=1) == turn.astype(np.uint8), evidence, real, router, window, its_random
        )
        return [
            (replace(part, cpgs=cpgs[part.cpgs]), whole.values[part.samples, part.cpgs])
            for part in router.describe(variant, masked, hidden)
        ]

    pieces = zip(fold_members(folds), without_fold, random.spawn(len(without_fold)), strict=True)
    found = [pair for pairs in thread_map(in_fold, pieces) for pair in pairs]
    if not found:
        return None
    description, truth = Description.join([part for part, _ in found]), np.concatenate([truth for _, truth in found])
    trust = np.ones_like(truth) if tile.weights is None else tile.weights[description.samples, description.cpgs]
    return Examples(description, truth, trust, tile.relation[description.cpgs], folds[description.cpgs])


def _hide(
    tile: Tile,
    drawn: Mask,
    evidence: Evidence,
    real: RealGaps,
    router: Router,
    window: int,
    random: np.random.Generator,
) -> tuple[Tile, Mask]:
    """The tile with gaps added, and those of them that are to be examples.

    Most windows lose the `drawn` cells, which leaves their surroundings much as they are. The others copy a stretch of
    the real gaps, which matters where those come in runs. Each hidden CpG takes after a real one in what it lacks.
    """
    windows = -(-tile.width // window)
    copying = np.repeat(random.random(windows) < COPIED_SHARE, window)[: tile.width]
    starts = random.integers(real.tile.width, size=windows)
    stretch = ((starts[:, None] + np.arange(window)) % real.tile.width).ravel()[: tile.width]
    gappy = real.cells.any(axis=0)
    model = np.where(copying & gappy[stretch], stretch, random.choice(np.flatnonzero(gappy), tile.width))
    if evidence == Evidence.SAMPLES:
        hidden = drawn | (copying & real.cells.take(stretch, axis=1))
        masked = tile.hiding(hidden)
    else:
        chosen = drawn[0] | (copying & gappy[stretch])
        kinds = np.full_like(tile.group_kinds, Source.UNSHARED)
        if evidence == Evidence.GROUPS:
            kinds = real.tile.group_kinds[:, model]
            chosen &= (tile.group_kinds <= kinds).all(axis=0)  # It must have the groups that are to be its donors.
        hidden = (chosen & (kinds != np.uint8(Source.SPORADIC)))[router.groups]
        # Measured CpGs that the reference lacks are the truer examples, so it is hidden only to make up their number.
        real_share = np.isnan(real.tile.panel).all(axis=0)[gappy].mean()
        own_share = (
            np.isnan(tile.panel).all(axis=0)[(tile.values == tile.values).any(axis=0)].mean()
            if hidden.any() and np.isfinite(tile.values).any()
            else 1
        )
        no_reference = chosen & (random.random(tile.width) * (1 - own_share) < real_share - own_share)
        masked = replace(
            tile.hiding(hidden),
            group_kinds=np.where(chosen, kinds, tile.group_kinds),
            panel=np.where(no_reference, np.float32(np.nan), tile.panel),
        )
    # A long stretch hides many cells, but is to give no more examples than any other window.
    thinning = min(1, 1 / ROUNDS / (real.cells.mean() if evidence == Evidence.SAMPLES else gappy.mean()))
    return masked, hidden & (tile.values == tile.values) & (drawn | (random.random(tile.width) < thinning))

"""How far filling can move a score.

The errors of a clock's filled cells do not simply cancel: an old donor is filled too young at every one of them. So a
rehearsal hides measured clock CpGs in the pattern of the real gaps, fills them, and measures for each clock and kind
of gap how large the errors are against their standard errors, and how much they pull in the same direction.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from methylfill.core import progress
from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.filling.boost.solve import solve
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.scoring.complete import Completed
from methylfill.scoring.model import Doubles

Clocks = dict[str, tuple[Ints, Doubles]]  # Each clock's columns and weights.
Rehearsed = dict[str, tuple[Doubles, Floats, Ints]]

NORMAL_90 = 1.6449
SAMPLES = 48
HIDDEN_CPGS = 0.25
HIDDEN_CELLS = 0.05
PRIOR_CPGS = 20  # A clock's own estimate counts for half when this many of its CpGs were hidden.


@dataclass(frozen=True)
class Spread:
    """Of errors signed by their weights: their squares and their products, against those of the standard errors."""

    square: float = 1.0
    product: float = 0.05


def calibrate(completed: Completed, clocks: Clocks, filling: FillOptions) -> dict[str, dict[Source, Spread]]:
    with progress.step("Hiding measured clock CpGs, to set the intervals"):
        rehearsed = _rehearse(completed, clocks, filling)
    spreads: dict[str, dict[Source, Spread]] = {name: {} for name in clocks}
    for kind in GAP_KINDS:
        sums = {
            name: _sums(misses, errors, kinds == np.uint8(kind)) for name, (misses, errors, kinds) in rehearsed.items()
        }
        pooled = _shrunk(Spread(), np.sum(list(sums.values()), axis=0))
        for name in clocks:
            spreads[name][kind] = _shrunk(pooled, sums[name])
    return spreads


def half_width(errors: Doubles, kinds: np.ndarray, spreads: dict[Source, Spread]) -> Doubles:
    """Per sample, for the weighted sum. `errors` is samples × CpGs: each standard error times its weight's size."""
    independent, shared = np.zeros((2, len(errors)))
    for kind, spread in spreads.items():
        part = errors * (kinds == np.uint8(kind))
        product = min(max(spread.product, 0), spread.square)
        independent += (spread.square - product) * np.square(part).sum(axis=1)
        shared += np.sqrt(product) * part.sum(axis=1)
    return np.asarray(NORMAL_90 * np.sqrt(independent + np.square(shared)))


def _sums(misses: Doubles, errors: Floats, hidden: Mask) -> Doubles:
    """The squares and the products within a sample, of the misses and of their standard errors; then the CpGs."""
    sums = []
    for values in (misses, errors):
        values = np.where(hidden, values, 0).astype(np.float64)
        squares = np.square(values).sum(axis=1)
        sums += [squares.sum(), (np.square(values.sum(axis=1)) - squares).sum()]
    return np.array([*sums, hidden.any(axis=0).sum()])


def _shrunk(prior: Spread, sums: Doubles) -> Spread:
    squares, products, stated_squares, stated_products, cpgs = sums
    square = squares / stated_squares if stated_squares > 0 else prior.square
    product = products / stated_products if stated_products > 0 else prior.product
    trust = cpgs / (cpgs + PRIOR_CPGS)
    return Spread(prior.square + trust * (square - prior.square), prior.product + trust * (product - prior.product))


def _rehearse(completed: Completed, clocks: Clocks, filling: FillOptions) -> Rehearsed:
    """Per clock, for some samples: each hidden cell's signed error, its standard error and its kind (0 elsewhere)."""
    random = np.random.default_rng(filling.seed)
    rows = _some_samples(completed, random)
    evidence = completed.evidence.take(rows)
    truth = np.asarray(evidence.betas)
    needed = np.unique(np.concatenate([columns for columns, _ in clocks.values()]))
    real_kinds = [kind for kind in GAP_KINDS if (completed.kinds[:, needed] == np.uint8(kind)).any()]
    hidden = np.zeros(truth.shape, np.bool_)
    hidden[:, needed] = _hide(completed.kinds[np.ix_(rows, needed)], real_kinds, random)
    depth = None if evidence.depth is None else np.asarray(evidence.depth) * ~hidden
    masked = replace(evidence, betas=np.where(hidden, np.float32(np.nan), truth), depth=depth)

    # Errors are only set against their own standard errors, so brief training serves.
    options = FillOptions(reference=filling.reference, seed=filling.seed)
    boosted = fill(masked, options, real_kinds, solve=partial(solve, brief=GAP_KINDS))
    errors = np.zeros_like(truth) if boosted.error is None else np.asarray(boosted.error)
    kinds = boosted.sources() * (hidden & (errors > 0))
    misses = truth - np.asarray(boosted.betas)
    return {
        name: (misses[:, columns] * np.sign(weights), errors[:, columns], kinds[:, columns])
        for name, (columns, weights) in clocks.items()
    }


def _some_samples(completed: Completed, random: np.random.Generator) -> Ints:
    """The groups take turns, so that a small one is not left out."""
    groups = completed.evidence.samples["platform"].to_numpy()
    turn = np.empty(len(groups))
    for group in np.unique(groups):
        turn[groups == group] = random.permutation(np.count_nonzero(groups == group))
    return np.sort(np.argsort(turn, kind="stable")[:SAMPLES])


def _hide(kinds: np.ndarray, present: list[Source], random: np.random.Generator) -> Mask:
    """Measured cells to hide. Each whole-CpG gap lends its pattern to CpGs that were measured."""
    measured = kinds == np.uint8(Source.MEASURED)
    hidden = random.random(kinds.shape) < (HIDDEN_CELLS if Source.SPORADIC in present else 0)
    whole = [kind for kind in present if kind != Source.SPORADIC]
    candidates = random.permutation(np.flatnonzero(measured.any(axis=0)))
    stand_ins = candidates[: int(HIDDEN_CPGS * len(candidates))]
    for turn, kind in enumerate(whole):
        patterns = np.flatnonzero((kinds == np.uint8(kind)).any(axis=0))
        columns = stand_ins[turn :: len(whole)]
        if len(patterns):
            hidden[:, columns] = kinds[:, random.choice(patterns, len(columns))] == np.uint8(kind)
    return np.asarray(hidden & measured)

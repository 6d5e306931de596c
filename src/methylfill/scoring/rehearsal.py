"""How far filling can move a score.

The errors of a clock's filled cells do not simply cancel: an old donor is filled too young at every one of them. So a
rehearsal hides measured clock CpGs in the pattern of the real gaps, fills them, and measures for each clock and kind
of gap how large the errors are against their standard errors, and how much they pull in the same direction.
"""

from dataclasses import replace

import numpy as np

from methylfill.core import progress
from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.numerics import Doubles
from methylfill.filling.fill import build_problem
from methylfill.filling.hiding import like_real_gaps
from methylfill.scoring.cells import ErrorScale
from methylfill.scoring.complete import Completed, Filler

type Gradients = dict[str, tuple[Ints, Doubles]]  # Each clock's columns, and its gradient by them.
type Rehearsed = dict[str, tuple[Doubles, Floats, Ints]]

SAMPLES = 48
HIDDEN_CPGS = 0.25
HIDDEN_CELLS = 0.05
PRIOR_CPGS = 20  # A clock's own estimate counts for half when this many of its CpGs were hidden.


def calibrate(completed: Completed, clocks: Gradients, filler: Filler) -> dict[str, dict[Source, ErrorScale]]:
    with progress.step("Hiding measured clock CpGs, to set the intervals"):
        rehearsed = _rehearse(completed, clocks, filler)
    scales: dict[str, dict[Source, ErrorScale]] = {name: {} for name in clocks}
    for kind in GAP_KINDS:
        sums = {
            name: _sums(misses, errors, kinds == np.uint8(kind)) for name, (misses, errors, kinds) in rehearsed.items()
        }
        pooled = _shrunk(ErrorScale(), np.sum(list(sums.values()), axis=0))
        for name in clocks:
            scales[name][kind] = _shrunk(pooled, sums[name])
            if kind == Source.UNSHARED:
                scales[name][kind] = _for_absent_cpgs(scales[name][kind], *rehearsed[name])
    return scales


def _for_absent_cpgs(scale: ErrorScale, misses: Doubles, errors: Floats, kinds: Ints) -> ErrorScale:
    """Probes that a platform dropped are no easier to fill than those it kept, so these cannot narrow the errors."""
    hidden = kinds == np.uint8(Source.UNSHARED)
    scores = np.divide(misses, errors, out=np.zeros(misses.shape), where=hidden)
    counts, squares = hidden.sum(axis=0), np.square(scores).sum(axis=0)
    # Over all pairs of samples at a CpG. A lone sample has none.
    products, pair_squares = (np.square(scores.sum(axis=0)) - squares).sum(), ((counts - 1) * squares).sum()
    share = float(np.clip(products / pair_squares, 0, 1)) if pair_squares > 0 else 0.0
    return ErrorScale(max(scale.square, 1.0), scale.product, share)


def _sums(misses: Doubles, errors: Floats, hidden: Mask) -> Doubles:
    """The squares and the products within a sample, of the misses and of their standard errors; then the CpGs."""
    sums = []
    for values in (misses, errors):
        values = np.where(hidden, values, 0).astype(np.float64)
        squares = np.square(values).sum(axis=1)
        sums += [squares.sum(), (np.square(values.sum(axis=1)) - squares).sum()]
    return np.array([*sums, hidden.any(axis=0).sum()])


def _shrunk(prior: ErrorScale, sums: Doubles) -> ErrorScale:
    squares, products, stated_squares, stated_products, cpgs = sums
    square = squares / stated_squares if stated_squares > 0 else prior.square
    product = products / stated_products if stated_products > 0 else prior.product
    trust = cpgs / (cpgs + PRIOR_CPGS)
    return ErrorScale(prior.square + trust * (square - prior.square), prior.product + trust * (product - prior.product))


def _rehearse(completed: Completed, clocks: Gradients, filler: Filler) -> Rehearsed:
    """Per clock, for some samples: each hidden cell's signed error, its standard error and its kind (0 elsewhere)."""
    random = np.random.default_rng(filler.options.seed)
    rows = _some_samples(completed, random)
    evidence = completed.evidence.take(rows)
    truth = np.asarray(evidence.betas)
    needed = np.zeros(truth.shape[1], np.bool_)
    needed[np.concatenate([columns for columns, _ in clocks.values()])] = True
    real_kinds = [kind for kind in GAP_KINDS if (completed.kinds[:, needed] == np.uint8(kind)).any()]
    problem, hidden = build_problem(evidence, real_kinds), np.zeros(truth.shape, np.bool_)
    for kind in real_kinds:
        share = HIDDEN_CELLS if kind == Source.SPORADIC else HIDDEN_CPGS / len(set(real_kinds) - {Source.SPORADIC})
        hidden |= like_real_gaps(problem, kind, share, random, among=needed)
    hidden &= ~np.isnan(truth)
    depth = None if evidence.depth is None else np.asarray(evidence.depth) * ~hidden
    methylated = None if evidence.methylated is None else np.asarray(evidence.methylated) * ~hidden
    masked = replace(evidence, betas=np.where(hidden, np.float32(np.nan), truth), depth=depth, methylated=methylated)

    # Errors are only set against their own standard errors, so brief training serves.
    boosted = filler.by_boost(masked, real_kinds, needed & hidden.any(axis=0), brief=GAP_KINDS)
    errors = np.zeros_like(truth) if boosted.error is None else np.asarray(boosted.error)
    kinds = boosted.sources() * (hidden & (errors > 0))
    misses = truth - np.asarray(boosted.betas)
    return {
        name: (
            misses[:, columns] * np.sign(np.nan_to_num(gradient[rows] if len(gradient) > 1 else gradient)),
            errors[:, columns],
            kinds[:, columns],
        )
        for name, (columns, gradient) in clocks.items()
    }


def _some_samples(completed: Completed, random: np.random.Generator) -> Ints:
    """The groups take turns, so that a small one is not left out."""
    groups = completed.evidence.samples["platform"].to_numpy()
    turn = np.empty(len(groups))
    for group in np.unique(groups):
        turn[groups == group] = random.permutation(np.count_nonzero(groups == group))
    return np.sort(np.argsort(turn, kind="stable")[:SAMPLES])

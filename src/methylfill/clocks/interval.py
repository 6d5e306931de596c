"""How far filling can move a score.

The errors of a clock's filled cells do not simply cancel: an old donor is filled too young at every one of them. So a
rehearsal hides measured clock CpGs in the pattern of the real gaps, fills them, and measures for each clock and kind
of gap how large the errors are against their standard errors, and how much they pull in the same direction.
"""

from dataclasses import dataclass, replace

import numpy as np

from methylfill.clocks.complete import Completed
from methylfill.clocks.model import Doubles
from methylfill.dataset import GAP_KINDS, Source
from methylfill.grid import Ints, Mask
from methylfill.impute.options import FillOptions
from methylfill.impute.stage import fill

NORMAL_90 = 1.6449
SAMPLES = 48
HIDDEN_CPGS = 0.25
HIDDEN_CELLS = 0.05
PRIOR_CPGS = 20  # A clock's own estimate counts for half when this many of its CpGs were hidden.


@dataclass(frozen=True)
class Spread:
    """Of errors in standard errors, each signed by its weight: the mean square, and the mean product of two."""

    square: float = 1.0
    product: float = 0.05

    def towards(self, other: "Spread", cpgs: int) -> "Spread":
        trust = cpgs / (cpgs + PRIOR_CPGS)
        return Spread(
            self.square + trust * (other.square - self.square), self.product + trust * (other.product - self.product)
        )


def calibrate(
    completed: Completed, clocks: dict[str, tuple[Ints, Doubles]], filling: FillOptions
) -> dict[str, dict[Source, Spread]]:
    """`clocks` has each clock's columns and weights."""
    misses, kinds = _rehearse(
        completed, np.unique(np.concatenate([columns for columns, _ in clocks.values()])), filling
    )
    spreads: dict[str, dict[Source, Spread]] = {name: {} for name in clocks}
    for kind in GAP_KINDS:
        sums = {
            name: _sums(misses[:, columns] * np.sign(weights), kinds[:, columns] == np.uint8(kind))
            for name, (columns, weights) in clocks.items()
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


def _sums(misses: Doubles, hidden: Mask) -> Doubles:
    misses, counts = misses * hidden, hidden.sum(axis=1)
    squares = np.square(misses).sum()
    products = np.square(misses.sum(axis=1)).sum() - squares
    return np.array([squares, counts.sum(), products, counts @ (counts - 1), hidden.any(axis=0).sum()])


def _shrunk(prior: Spread, sums: Doubles) -> Spread:
    squares, cells, products, pairs, cpgs = sums
    found = Spread(squares / cells if cells else prior.square, products / pairs if pairs else prior.product)
    return prior.towards(found, cpgs)


def _rehearse(completed: Completed, columns: Ints, filling: FillOptions) -> tuple[Doubles, np.ndarray]:
    """For some samples: each hidden cell's error in standard errors, and its kind of gap, which is 0 elsewhere."""
    random = np.random.default_rng(filling.seed)
    rows = _some_samples(completed, random)
    evidence = completed.evidence.take(rows)
    truth = np.asarray(evidence.betas)
    hidden = np.zeros(truth.shape, np.bool_)
    hidden[:, columns] = _hide(completed.kinds[:, columns], rows, random)
    source = (np.isnan(truth) * np.uint8(Source.NO_EVIDENCE)) | (hidden * np.uint8(Source.MISSING))
    depth = None if evidence.depth is None else np.asarray(evidence.depth) * ~hidden
    masked = replace(evidence, betas=np.where(hidden, np.float32(np.nan), truth), source=source, depth=depth)
    real_kinds = [kind for kind in GAP_KINDS if (completed.kinds[:, columns] == np.uint8(kind)).any()]
    rehearsed = fill(masked, FillOptions(reference=filling.reference, seed=filling.seed), real_kinds)
    errors = np.zeros_like(truth) if rehearsed.error is None else np.asarray(rehearsed.error)
    usable = hidden & (errors > 0)
    misses = np.divide(truth - np.asarray(rehearsed.betas), errors, out=np.zeros(truth.shape), where=usable)
    return misses, rehearsed.sources() * usable


def _some_samples(completed: Completed, random: np.random.Generator) -> Ints:
    """The groups take turns, so that a small one is not left out."""
    groups = completed.evidence.samples["platform"].to_numpy()
    turn = np.empty(len(groups))
    for group in np.unique(groups):
        turn[groups == group] = random.permutation(np.count_nonzero(groups == group))
    return np.sort(np.argsort(turn, kind="stable")[:SAMPLES])


def _hide(kinds: np.ndarray, rows: Ints, random: np.random.Generator) -> Mask:
    """Measured cells to hide in these rows. Each whole-CpG gap lends its pattern to CpGs that were measured."""
    present = [kind for kind in GAP_KINDS if (kinds == np.uint8(kind)).any()]
    kinds = kinds[rows]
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

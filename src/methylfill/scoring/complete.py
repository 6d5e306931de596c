"""Give every clock CpG a value and a standard error."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.gaps import find_gaps
from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.panel import Reference
from methylfill.core.record import Record
from methylfill.core.sex import LETTERS
from methylfill.core.sites import Sites
from methylfill.filling.boost.solve import solve
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import SavedModel

# Batches bound the memory, and the cost of a covariance between samples.
BATCH_SAMPLES = 200
BATCH_CELLS = 1 << 20


@dataclass(frozen=True, eq=False)
class Filler:
    """The options of filling, with the files that they name."""

    options: FillOptions
    reference: Reference | None
    model: SavedModel | None = None
    keep_model: Callable[[SavedModel], None] | None = None

    def by_chosen_method(self, dataset: Dataset, kinds: list[Source]) -> Dataset:
        options = replace(self.options, max_error=None, denoise=False)
        return fill(dataset, options, kinds, reference=self.reference, model=self.model, keep_model=self.keep_model)

    def by_boost(self, dataset: Dataset, kinds: list[Source], needed: Mask, brief: Sequence[Source]) -> Dataset:
        options = FillOptions(reference=self.options.reference, seed=self.options.seed)
        return fill(dataset, options, kinds, reference=self.reference, solve=partial(solve, brief=brief, needed=needed))


@dataclass(frozen=True, eq=False)
class Completed:
    """Grids over the columns of `evidence`. Only the needed columns are complete."""

    evidence: Dataset  # The measured values, with each sample's group and sex settled.
    kinds: np.ndarray  # The kind of each gap.
    given: Floats  # The measured values, and those filled before or by another method than boost.
    centres: Floats  # The measured values, and boost's estimates.
    errors: Floats  # Their standard errors.


def complete(dataset: Dataset, needed: Mask, in_matrix: Mask, filler: Filler) -> Completed:
    """Values that are already filled stay. The matrix's open gaps go to the chosen method, and the rest to boost."""
    gaps = find_gaps(dataset, Sites.of(dataset.cpgs))
    kinds, source = gaps.kinds(), dataset.sources()
    sex = [LETTERS[code] for code in gaps.sex.tolist()]
    samples = dataset.samples.select("sample_id", platform=pl.Series(gaps.groups), sex=pl.Series(sex, dtype=pl.String))
    record = Record(genome=dataset.record.get("genome"))
    evidence = Dataset(
        dataset.measured(), samples, dataset.cpgs, depth=dataset.depth, methylated=dataset.methylated, record=record
    )
    fillable = needed & (kinds >= min(GAP_KINDS)) & (kinds <= max(GAP_KINDS))

    def kinds_of(cells: Mask) -> list[Source]:
        return [kind for kind in GAP_KINDS if (cells & (kinds == np.uint8(kind))).any()]

    values = np.asarray(dataset.betas)
    errors = np.zeros_like(values) if dataset.error is None else np.array(dataset.error)
    other_kinds = [kind for kind in GAP_KINDS if filler.options.method_for(kind.name.lower()) != "boost"]
    if other_kinds and (cells := fillable & in_matrix & (source == Source.MISSING) & np.isin(kinds, other_kinds)).any():
        filled = filler.by_chosen_method(evidence, kinds_of(cells))
        values = np.where(cells, np.asarray(filled.betas), values)

    centres, unsettled = values.copy(), fillable & (np.isnan(values) | ~(errors > 0))
    if unsettled.any():
        for rows, boosted in _in_batches(evidence, filler, kinds_of(unsettled), unsettled.any(axis=0)):
            centres[rows] = np.where(unsettled[rows], np.asarray(boosted.betas), centres[rows])
            if boosted.error is not None:
                errors[rows] = np.where(unsettled[rows], np.asarray(boosted.error), errors[rows])
    return Completed(evidence, kinds, values, centres, errors)


def _in_batches(evidence: Dataset, filler: Filler, kinds: list[Source], needed: Mask) -> Iterator[tuple[Ints, Dataset]]:
    """Each batch has its share of every group. A CpG that few samples have may be a rarer kind of gap in a batch."""
    samples, cpgs = evidence.shape
    batches = -(-samples // max(BATCH_SAMPLES, BATCH_CELLS // cpgs))
    order = np.argsort(evidence.samples["platform"].to_numpy(), kind="stable")
    kinds = kinds if batches == 1 else [kind for kind in GAP_KINDS if kind >= kinds[0]]
    for batch in range(batches):
        rows = np.sort(order[batch::batches])
        # The errors of scattered cells mostly cancel in a score, so longer training on them would hardly change it.
        yield rows, filler.by_boost(evidence.take(rows), kinds, needed, brief=[Source.SPORADIC])

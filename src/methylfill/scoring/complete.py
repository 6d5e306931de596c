"""Give every clock CpG a value and a standard error."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.gaps import find_gaps
from methylfill.core.grid import Floats, Grid, Ints, Mask
from methylfill.core.record import Record
from methylfill.core.sex import LETTERS
from methylfill.core.sites import Sites
from methylfill.filling.boost.solve import solve
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.reference.load import load_panel
from methylfill.scoring.gather import Extract
from methylfill.scoring.locate import plain_sites

# Batches bound the memory, and the cost of a covariance between samples.
BATCH_SAMPLES = 200
BATCH_CELLS = 1 << 20


@dataclass(frozen=True, eq=False)
class Completed:
    """Grids over the columns of `evidence`. Only the needed columns are complete."""

    evidence: Dataset  # The measured values, with each sample's group and sex settled.
    kinds: np.ndarray  # The kind of each gap.
    given: Floats  # The measured values, and those filled before or by another method than boost.
    centres: Floats  # The measured values, and boost's estimates.
    errors: Floats  # Their standard errors.

    def for_clock(self, columns: Ints) -> tuple[Floats, Floats, Floats]:
        """At its CpGs: the values to score, the best estimates, and their standard errors."""
        given, centres = self.given[:, columns], self.centres[:, columns]
        return np.where(np.isnan(given), centres, given), centres, self.errors[:, columns]


def widen(extract: Extract, probes: Ints, sites: pl.DataFrame) -> Extract:
    """Add empty columns for the probes that the matrix lacks."""
    dataset = extract.dataset

    def padded(grid: Grid | None, value: float) -> Grid | None:
        return None if grid is None else np.pad(np.asarray(grid), ((0, 0), (0, len(probes))), constant_values=value)

    betas = padded(dataset.betas, np.nan)
    assert betas is not None
    cpgs = pl.concat([plain_sites(dataset.cpgs), sites])
    if "probe" in dataset.cpgs.columns:
        cpgs = cpgs.with_columns(dataset.cpgs["probe"].cast(pl.String).extend_constant(None, len(probes)))
    places = extract.places.copy()
    places[probes] = dataset.shape[1] + np.arange(len(probes))
    layers = padded(dataset.source, Source.MISSING), padded(dataset.error, 0), padded(dataset.depth, 0)
    return replace(extract, dataset=Dataset(betas, dataset.samples, cpgs, *layers, dataset.record), places=places)


def complete(dataset: Dataset, needed: Mask, in_matrix: Mask, filling: FillOptions) -> Completed:
    """Values that are already filled stay. The matrix's open gaps go to the chosen method, and the rest to boost."""
    gaps = find_gaps(dataset, Sites.of(dataset.cpgs))
    kinds, source = gaps.kinds(), dataset.sources()
    sex = [LETTERS[code] for code in gaps.sex.tolist()]
    samples = dataset.samples.select("sample_id", platform=pl.Series(gaps.groups), sex=pl.Series(sex, dtype=pl.String))
    record = Record(genome=dataset.record.get("genome"))
    evidence = Dataset(dataset.measured(), samples, dataset.cpgs, depth=dataset.depth, record=record)
    fillable = needed & (kinds >= min(GAP_KINDS)) & (kinds <= max(GAP_KINDS))

    def kinds_of(cells: Mask) -> list[Source]:
        return [kind for kind in GAP_KINDS if (cells & (kinds == np.uint8(kind))).any()]

    values = np.asarray(dataset.betas)
    errors = np.zeros_like(values) if dataset.error is None else np.array(dataset.error)
    other_kinds = [kind for kind in GAP_KINDS if filling.method_for(kind.name.lower()) != "boost"]
    if other_kinds and (cells := fillable & in_matrix & (source == Source.MISSING) & np.isin(kinds, other_kinds)).any():
        values = np.where(
            cells, np.asarray(fill(evidence, replace(filling, max_error=None), kinds_of(cells)).betas), values
        )

    beyond_panel = _beyond_panel(evidence, fillable & (kinds == np.uint8(Source.UNSHARED)), filling.reference)
    centres, unsettled = values.copy(), fillable & (np.isnan(values) | ~(errors > 0))
    for cells, reference in ((unsettled & ~beyond_panel, filling.reference), (unsettled & beyond_panel, "blood")):
        if cells.any():
            options = FillOptions(reference=reference, seed=filling.seed)
            for rows, boosted in _in_batches(evidence, options, kinds_of(cells)):
                centres[rows] = np.where(cells[rows], np.asarray(boosted.betas), centres[rows])
                if boosted.error is not None:
                    errors[rows] = np.where(cells[rows], np.asarray(boosted.error), errors[rows])
    return Completed(evidence, kinds, values, centres, errors)


def _beyond_panel(evidence: Dataset, unshared: Mask, reference: str) -> Mask:
    """The unshared cells whose CpG a user's panel lacks too."""
    panel = load_panel(reference, evidence) if unshared.any() and reference != "blood" else None
    return np.zeros_like(unshared) if panel is None else unshared & np.isnan(panel.betas).all(axis=0)


def _in_batches(evidence: Dataset, options: FillOptions, kinds: list[Source]) -> Iterator[tuple[Ints, Dataset]]:
    """Each batch has its share of every group. A CpG that few samples have may be a rarer kind of gap in a batch."""
    samples, cpgs = evidence.shape
    batches = -(-samples // max(BATCH_SAMPLES, BATCH_CELLS // cpgs))
    order = np.argsort(evidence.samples["platform"].to_numpy(), kind="stable")
    kinds = kinds if batches == 1 else [kind for kind in GAP_KINDS if kind >= kinds[0]]
    # The errors of scattered cells mostly cancel in a score, so longer training on them would hardly change it.
    boost = partial(solve, brief=[Source.SPORADIC])
    for batch in range(batches):
        rows = np.sort(order[batch::batches])
        yield rows, fill(evidence.take(rows), options, kinds, solve=boost)

"""Drop samples and CpGs with too many gaps. Nothing is dropped unless an option asks for it."""

import numpy as np
from numpy.typing import NDArray

from methylfill.core import grid, progress
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import Gaps, find_gaps
from methylfill.core.grid import Ints, spans
from methylfill.core.options import flag
from methylfill.core.phrases import count, listing
from methylfill.core.record import FilterRecord
from methylfill.core.sites import Sites
from methylfill.quality.missingness import dropout, with_groups
from methylfill.quality.options import FilterOptions


class _Selection:
    """The samples and CpGs still kept, and the gaps that each has among the others kept."""

    def __init__(self, bits: NDArray[np.uint8], width: int) -> None:
        self._bits, self._width = bits, width
        self.samples: Ints = np.arange(len(bits))
        self.cpgs: Ints = np.arange(width)
        self.sample_gaps = np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
        self.cpg_gaps = self._gaps_by_cpg(self.samples)

    def _gaps_by_cpg(self, samples: Ints) -> Ints:
        gaps = np.zeros(self._width, np.int64)
        for sample in samples:
            gaps += np.unpackbits(self._bits[sample], count=self._width)
        return gaps

    def drop_samples(self, drop: grid.Mask) -> None:
        self.cpg_gaps = self.cpg_gaps - self._gaps_by_cpg(self.samples[drop])[self.cpgs]
        self.samples, self.sample_gaps = self.samples[~drop], self.sample_gaps[~drop]

    def drop_cpgs(self, drop: grid.Mask) -> None:
        dropped = np.zeros(self._width, np.bool_)
        dropped[self.cpgs[drop]] = True
        mask = np.packbits(dropped)
        touched = np.flatnonzero(mask)
        for span in spans(len(touched), max(1, grid.BLOCK_CELLS // len(self._bits))):
            lost = np.bitwise_count(self._bits.take(touched[span], axis=1) & mask[touched[span]])
            self.sample_gaps -= lost.sum(axis=1, dtype=np.int64)[self.samples]
        self.cpgs, self.cpg_gaps = self.cpgs[~drop], self.cpg_gaps[~drop]

    def make_complete(self) -> None:
        """OSMI's greedy rule. Shares are compared as whole numbers, over a common denominator, so ties are exact."""
        while self.cpg_gaps.any():
            by_cpg, by_sample = self.cpg_gaps * len(self.cpgs), self.sample_gaps * len(self.samples)
            if by_cpg.max() >= by_sample.max():
                self.drop_cpgs(by_cpg >= by_sample.max())
            else:
                self.drop_samples(by_sample >= by_cpg.max())


def apply_filters(dataset: Dataset, options: FilterOptions) -> Dataset:
    """Drop samples, then CpGs, then whatever else has a gap. `record["filters"]` records it.

    The same options are applied only once, so that every stage of a pipeline can be given them.
    """
    if options == FilterOptions() or options.record() in dataset.record.get("filters", {}).get("options", []):
        return dataset
    with progress.step("Filtering samples and CpGs"):
        gaps = _gaps_by_id(dataset)
        kept = _Selection(gaps.missing_bits, dataset.shape[1])
        if options.max_sample_missing is not None:
            kept.drop_samples(dropout(gaps) > options.max_sample_missing)
        if options.max_cpg_missing is not None and len(kept.samples):
            kept.drop_cpgs(kept.cpg_gaps / len(kept.samples) > options.max_cpg_missing)
        if options.complete_cases:
            kept.make_complete()
        if not len(kept.samples) or not len(kept.cpgs):
            used = [flag(name) for name, value in options.record().items() if value is not None and value is not False]
            raise MethylfillError(
                f"No {'CpG' if len(kept.samples) else 'sample'} is left after {listing(used)}. "
                "Loosen or leave out the filter; `methylfill qc` shows how much each sample and CpG lacks."
            )
        return _record(with_groups(dataset, gaps), kept, options)


def complete_cases(dataset: Dataset) -> Dataset:
    """A large part of the dataset in which every value was measured, found by OSMI's greedy rule."""
    return apply_filters(dataset.with_record(filters={}), FilterOptions(complete_cases=True))


def _gaps_by_id(dataset: Dataset) -> Gaps:
    """Positions are ignored, so that the same rows go whether or not the matrix has been annotated yet."""
    return find_gaps(dataset, Sites.of(dataset.cpgs.select("probe_id")))


def _record(dataset: Dataset, kept: _Selection, options: FilterOptions) -> Dataset:
    dropped = dataset.samples[np.setdiff1d(np.arange(dataset.shape[0]), kept.samples)]
    before = dataset.record.get("filters", {})
    names = before.get("dropped_samples", {}) | dict(dropped.select("sample_id", "platform").rows())
    cpgs = before.get("dropped_cpgs", 0) + dataset.shape[1] - len(kept.cpgs)
    message = f"The filters dropped {count(len(names), 'sample')} and {count(cpgs, 'CpG')}"
    message += f". Dropped samples: {listing(names)}." if names else "."
    record: FilterRecord = {
        "options": [*before.get("options", []), options.record()],
        "dropped_samples": names,  # Each with its group.
        "dropped_cpgs": cpgs,
    }
    filtered = (
        dataset.take(kept.samples, kept.cpgs) if (len(kept.samples), len(kept.cpgs)) != dataset.shape else dataset
    )
    return filtered.with_record(filters=record).with_notice("filters", message, "info")

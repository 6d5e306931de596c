"""Sample groups, and the kind of every gap."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from methylfill.core.clustering import cluster_samples
from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import ALL, Ints, Mask, work_blocks
from methylfill.core.parallel import thread_map
from methylfill.core.sex import FEMALE, MALE, UNKNOWN, sample_sex
from methylfill.core.sites import Sites

CLUSTERED_CPGS, CLUSTERED_CELLS = 8192, 1 << 25


@dataclass(frozen=True, eq=False)
class Gaps:
    """What was measured, as it was before any filling."""

    groups: Ints  # A group number per sample.
    group_names: list[str]
    sex: Ints  # Per sample, in the codes of core.sex.
    group_kinds: NDArray[np.uint8]  # groups × CpGs: the Source code of a gap there.
    missing_bits: NDArray[np.uint8]  # samples × CpGs, packed: cells that were not measured.
    on_y: Mask
    empty: Mask  # Per sample: nothing was measured, so any value would be invented.

    @property
    def present(self) -> Mask:
        """groups × CpGs: whether any sample of the group has the CpG measured."""
        return np.equal(self.group_kinds, np.uint8(Source.SPORADIC))

    def cpgs_with(self, kind: Source) -> Mask:
        """The CpGs at which a gap would be of this kind in some group."""
        return np.asarray((self.group_kinds == np.uint8(kind)).any(axis=0))

    def missing(self, samples: slice = ALL, cpgs: slice = ALL) -> Mask:
        start, stop, _ = cpgs.indices(len(self.on_y))
        bits = np.unpackbits(self.missing_bits[samples, start // 8 : (stop + 7) // 8], axis=1)
        return bits[:, start % 8 : start % 8 + stop - start].view(np.bool_)

    def kinds(self, samples: slice = ALL, cpgs: slice = ALL) -> NDArray[np.uint8]:
        """Per cell: MEASURED, the kind of its gap, or the reason that it stays empty."""
        kinds = self.group_kinds[self.groups[samples], cpgs]
        for sex, reason in ((FEMALE, Source.FEMALE_CHRY), (UNKNOWN, Source.UNKNOWN_SEX_CHRY)):
            kinds[np.ix_(self.sex[samples] == sex, self.on_y[cpgs])] = reason
        kinds[self.empty[samples]] = Source.NO_EVIDENCE
        kinds *= self.missing(samples, cpgs)
        return kinds


def find_gaps(dataset: Dataset, sites: Sites) -> Gaps:
    """One pass over the matrix. Groups are the sheet's `platform`, or else found from the presence mask."""
    width = dataset.shape[1]
    blocks = thread_map(lambda block: np.packbits(dataset.sources(block) != 0, axis=1), work_blocks(dataset.shape))
    bits = np.concatenate(list(blocks))
    sex = sample_sex(dataset, sites)
    groups, names = _groups(dataset, bits, sites)

    # What a female shows on chrY is background, so only a known male makes such a CpG present.
    no_evidence = np.packbits(sites.on_y)
    lacking = np.full((len(names), bits.shape[1]), 255, np.uint8)
    for sample, group in enumerate(groups):
        lacking[group] &= bits[sample] if sex[sample] == MALE else bits[sample] | no_evidence
    kinds = np.unpackbits(lacking, axis=1, count=width) + np.uint8(Source.SPORADIC)
    kinds[:, np.unpackbits(np.bitwise_and.reduce(lacking), count=width).view(np.bool_)] = Source.UNSHARED
    kinds[:, ~sites.methylation] = Source.NOT_METHYLATION
    methylation = np.packbits(sites.methylation)
    empty = np.array([not (methylation & ~row).any() for row in bits])
    return Gaps(groups, names, sex, kinds, bits, sites.on_y, empty)


def _groups(dataset: Dataset, bits: NDArray[np.uint8], sites: Sites) -> tuple[Ints, list[str]]:
    if "platform" in dataset.samples.columns and dataset.samples["platform"].is_not_null().any():
        stated = dataset.samples["platform"].cast(str).fill_null("unstated")
        names = stated.unique(maintain_order=True).to_list()
        return stated.replace_strict(names, range(len(names))).to_numpy(), names
    labels: Ints = np.zeros(len(bits), np.intp)
    usable = np.flatnonzero(sites.methylation & ~sites.on_y) if len(bits) > 2 else labels[:0]
    if len(usable):
        most = min(len(usable), CLUSTERED_CPGS, max(CLUSTERED_CELLS // len(bits), 1024))
        chosen = np.random.default_rng(0).choice(usable, most, replace=False)
        labels = cluster_samples((bits[:, chosen // 8] << (chosen % 8).astype(np.uint8)) >= 128)
    return labels, [f"group{label + 1}" for label in range(labels.max() + 1)]

"""Which clocks are scored, and for which samples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Mask
from methylfill.core.name_matching import on_probes
from methylfill.core.phrases import count, listing
from methylfill.core.resource import Resource
from methylfill.scoring.entry import HUMAN, ClockEntry
from methylfill.scoring.lineup import Lineup, resources_of
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.registry import CLOCKS
from methylfill.scoring.subjects import Subjects
from methylfill.scoring.tissues import OTHER

SAME_ASSAY = 0.5  # A matrix with a smaller share of a clock's CpGs was made with another assay, or is a small cut.


def candidates(options: ClockOptions, subjects: Subjects) -> list[ClockEntry]:
    entries = [CLOCKS[name] for name in options.names()]
    return [entry for entry in entries if samples_for(entry, options, subjects).any()]


def samples_for(entry: ClockEntry, options: ClockOptions, subjects: Subjects) -> Mask:
    """The samples that get a row."""
    return subjects.suited(entry) if options.keyword == "auto" else np.ones(len(subjects.tissue), np.bool_)


def worth_downloading(dataset: Dataset, entries: Sequence[ClockEntry], options: ClockOptions) -> set[Resource]:
    """Nothing is downloaded for a clock that has far more CpGs than the whole matrix."""
    probes = np.count_nonzero(on_probes(dataset.cpgs))
    fitting = [entry for entry in entries if probes and probes >= options.min_measured * (entry.n_cpgs or 0)]
    return {resource for entry in fitting for resource in resources_of(entry)}


def within_reach(lineup: Lineup, options: ClockOptions) -> Lineup:
    """Under auto, leave out the clocks for other assays, unless that would leave no row to say what is wrong."""

    def reachable(entry: ClockEntry) -> bool:
        if placed := lineup.placed.get(entry.name):
            return placed.possible or float(np.mean(placed.columns >= 0)) >= SAME_ASSAY or entry.name not in CLOCKS
        return False

    if options.keyword != "auto":
        return lineup
    kept = [entry for entry in lineup.chosen if reachable(entry)]
    likely = [entry for entry in lineup.chosen if entry.species == HUMAN and not entry.resource]
    return replace(lineup, chosen=kept or likely or lineup.chosen)


def describe_choice(options: ClockOptions, subjects: Subjects) -> list[str]:
    """A line for the summary."""
    if options.keyword != "auto":
        return []
    words = {None: "unknown", OTHER: "other than blood"}
    counts = Counter(words.get(tissue, tissue) for tissue in subjects.tissue)
    tissues = listing(f"{tissue} ({count(samples, 'sample')})" for tissue, samples in counts.most_common())
    return [f"Tissue: {tissues}. Clocks that do not suit it, or the assay, are left out; see --tissue and --clocks."]

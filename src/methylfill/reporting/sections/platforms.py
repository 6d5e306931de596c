"""How the platforms differ, what the bridge corrects, and which samples are not who the sheet says."""

from typing import Any

import numpy as np

from methylfill.core.phrases import count, listing
from methylfill.core.record import ShiftRecord
from methylfill.reporting.methods import Methods
from methylfill.reporting.plot import Axis, Plot
from methylfill.reporting.subject import Subject

MOST_PLOTS, MOST_CLOCKS, MOST_SAMPLES = 4, 12, 20


def describe(subject: Subject) -> dict[str, Any] | None:
    record = subject.dataset.record.get("bridge")
    if not record or not (record["shifts"] or record["identities"] or subject.dataset.offsets):
        return None
    identities, shifted = record["identities"], [shift for shift in record["shifts"] if shift["by_level"]][:MOST_PLOTS]
    doubtful = [each for each in identities if each["same_person"] is False or each["note"]]
    doubtful += [each for each in identities if not each["stated"]]
    scored = None if subject.scores is None else set(subject.scores.drop_nulls("score")["clock"])
    clocks = [[each for each in shift["clocks"] if scored is None or each["clock"] in scored] for shift in shifted]
    return {
        "shifts": record["shifts"],
        "panels": [(shift, _plot(shift), its[:MOST_CLOCKS]) for shift, its in zip(shifted, clocks, strict=True)],
        "offsets": subject.dataset.offsets,
        "stated": sum(bool(each["stated"]) for each in identities),
        "confirmed": sum(bool(each["stated"] and each["same_person"]) for each in identities),
        "doubtful": doubtful[:MOST_SAMPLES],
        "unlisted": max(0, len(doubtful) - MOST_SAMPLES),
    }


def _plot(shift: ShiftRecord) -> Plot:
    level, lower, median, upper = np.array(shift["by_level"]).T
    plot = Plot(Axis.between("Beta", 0, 1), Axis.around("Difference in beta", [0, *lower, *upper]))
    plot.area([*level, *level[::-1]], [*lower, *upper[::-1]], "#dbe6f3")
    plot.lines([0, 1], [0, 0], "#8a94a1", 1, "dashed")
    plot.lines(level, median, "#2b6cb0", 2)
    return plot


def state_methods(subject: Subject, methods: Methods) -> None:
    if offsets := subject.dataset.offsets:
        links = listing(f"{each.platform} onto {each.baseline} ({count(each.pairs, 'pair')})" for each in offsets)
        methods.sentences.append(
            f"For the clocks, values were brought from {links} with samples measured on both platforms: each probe's "
            "mean difference was shrunk towards that of probes of the same level, and its uncertainty was added to "
            "the scores' intervals."
        )

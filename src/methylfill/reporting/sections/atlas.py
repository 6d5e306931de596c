"""The mixture of reference profiles that the CpGs which no sample has were filled from."""

from typing import Any

from methylfill.core.phrases import listing
from methylfill.reporting.methods import Methods
from methylfill.reporting.subject import Subject

MOST_ROWS = 24


def describe(subject: Subject) -> dict[str, Any] | None:
    stage = subject.dataset.record.get("stages", {}).get("unshared")
    if not stage or "mixture" not in stage or not stage["reference"]:
        return None
    mixture, names = stage["mixture"], subject.dataset.samples["sample_id"]
    rows = [(name, mixture["samples"][name]) for name in names if name in mixture["samples"]][:MOST_ROWS]
    return {
        "profiles": mixture["profiles"],
        "rows": rows,
        "mean": mixture["mean"] if len(mixture["samples"]) > 1 else None,
        "unlisted": len(names) - len(rows),
        "absent": listing(stage["reference"].get("absent_tissues", []), MOST_ROWS),
    }


def state_methods(subject: Subject, methods: Methods) -> None:
    profiles = subject.dataset.record["stages"]["unshared"]["mixture"]["profiles"]
    methods.sentences.append(
        "The reference for each sample was its non-negative least-squares mixture of the mean profiles of "
        f"{listing(profiles, len(profiles))}."
    )

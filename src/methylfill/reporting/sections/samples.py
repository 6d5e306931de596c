"""The samples, the worst first, and the checks against the sample sheet."""

from typing import Any

import polars as pl

from methylfill.reporting.subject import Subject

MOST_ROWS = 200


def describe(subject: Subject) -> dict[str, Any]:
    quality = subject.quality
    worst_first = quality.samples.with_columns(group=quality.gaps.groups).sort(
        pl.any_horizontal("failed", "flat", "sex_mismatch"), "dropout", descending=True, maintain_order=True
    )
    return {"samples": worst_first.head(MOST_ROWS).to_dicts(), "associations": quality.associations.to_dicts()}

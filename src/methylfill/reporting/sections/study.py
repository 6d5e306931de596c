"""The report's section on what the scores say of the study: agreement with age, and change between visits."""

from typing import Any

import polars as pl

from methylfill.reporting.methods import Methods
from methylfill.reporting.subject import Subject
from methylfill.scoring.registry import CLOCKS

MOST_CHANGES = 120
MOST_PLATFORMS = 8


def describe(subject: Subject) -> dict[str, Any] | None:
    if subject.scores is None or subject.dataset.shape[0] == 1:
        return None
    changes = [] if subject.mean_change is None else subject.mean_change.to_dicts()
    found = {"accuracy": _accuracy(subject), "changes": changes[:MOST_CHANGES], "reaches": _reaches(subject)}
    return found | {"more_changes": len(changes) > MOST_CHANGES} if any(found.values()) else None


def _accuracy(subject: Subject) -> list[dict[str, Any]]:
    rows = subject.ages.accuracy.to_dicts() if subject.ages else []
    for row in rows:
        # `report` on its own has only the bundled weights, and must give the same page as `run`.
        if row["clock"] not in CLOCKS or CLOCKS[row["clock"]].resource:
            row.update(mae_mean_filled=None, r2_mean_filled=None)
    return rows


def _reaches(subject: Subject) -> list[dict[str, Any]]:
    """For each clock with filled CpGs: per platform, the share filled and half the interval's width."""
    assert subject.scores is not None
    gaps = subject.quality.gaps
    if not 1 < len(gaps.group_names) <= MOST_PLATFORMS:
        return []
    groups = subject.dataset.samples.select("sample_id", group=pl.Series(gaps.groups))
    means = (
        subject.scores.drop_nulls("score")
        .filter((pl.col("n_imputed") > 0).any().over("clock"))
        .join(groups, "sample_id", maintain_order="left")
        .group_by("clock", "unit", "group", maintain_order=True)
        .agg(
            reach=((pl.col("upper") - pl.col("lower")) / 2).mean(),
            filled=(pl.col("n_imputed") / pl.col("n_cpgs")).mean(),
        )
    )
    return [
        {
            "clock": rows["clock"][0],
            "unit": rows["unit"][0],
            "groups": rows.rows_by_key("group", named=True, unique=True),
        }
        for rows in means.partition_by("clock")
    ]


def state_methods(subject: Subject, methods: Methods) -> None:
    if subject.ages and len(terms := subject.ages.acceleration["adjusted_for"].drop_nulls()):
        by_platform = " and platform" * terms.str.contains("platform").any()
        further = [name for name in ("sex", "cells") if terms.str.contains(name).any()]
        adjusted = f", and its adjusted form also on {' and '.join(further)}".replace("cells", "cell fractions")
        methods.sentences.append(
            f"Age acceleration is the residual of a score's regression on age{by_platform}{adjusted * bool(further)}."
        )
    if subject.mean_change is not None:
        methods.sentences.append("Change was taken from each person's first visit, with a 90% t interval for its mean.")

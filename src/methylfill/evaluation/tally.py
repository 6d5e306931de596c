"""Pool the trials of one experiment into rows of the result's tables."""

from collections import defaultdict

import numpy as np
import polars as pl

from methylfill.core.phrases import count, percent
from methylfill.evaluation.attempt import Attempt
from methylfill.evaluation.clock_shift import ClockShift
from methylfill.evaluation.components import ComponentAgreement
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.protocols import Experiment, Trial
from methylfill.evaluation.reliability import Row, reliability_rows
from methylfill.evaluation.strata import STRATA, stratify

ERRORS_ONLY = ("grid", "density")  # They thin the CpGs, so clocks and components would say nothing.


def error_measures() -> list[pl.Expr]:
    truth = pl.col("truth").cast(pl.Float64)
    miss, spread = pl.col("estimate") - truth, truth - truth.mean()
    varies = truth.max() > truth.min()
    return [
        pl.len().alias("cells"),
        miss.abs().mean().alias("mae"),
        miss.pow(2).mean().sqrt().alias("rmse"),
        pl.when(varies).then(miss.abs().sum() / spread.abs().sum()).alias("rae"),
        pl.when(varies).then(1 - miss.pow(2).sum() / spread.pow(2).sum()).alias("r2"),
        pl.col("covered").mean().alias("coverage"),
    ]


class Tally:
    def __init__(self, experiment: Experiment, options: EvaluateOptions) -> None:
        self._experiment, self._options = experiment, options
        self._shapes: list[tuple[int, int]] = []
        self._hidden = 0
        self._cells: dict[str, list[pl.DataFrame]] = defaultdict(list)
        self._costs: dict[str, list[tuple[float, float, float]]] = defaultdict(list)
        self._components: dict[str, list[Row]] = defaultdict(list)
        self._scores: dict[str, list[pl.DataFrame]] = defaultdict(list)
        self.failures: dict[str, str] = {}

    def add(self, trial: Trial, attempts: dict[str, Attempt]) -> None:
        """The baseline joins the attempts, and stands in for any cell that a method left empty."""
        holdout, baseline = trial.holdout, trial.holdout.baseline()
        counted = trial.counted[holdout.cpgs]
        cells = stratify(trial, self._options).with_columns(truth=holdout.truth, trial=len(self._shapes))
        self._shapes.append(trial.truth.shape)
        self._hidden += int(counted.sum())
        more = self._experiment.protocol not in ERRORS_ONLY
        downstream = (ComponentAgreement(trial), ClockShift(trial.truth, holdout)) if more else None
        for method, result in {**attempts, holdout.baseline_name: Attempt(baseline)}.items():
            empty = np.isnan(result.estimate)
            estimate = np.where(empty, baseline, result.estimate)
            covered = pl.lit(None, pl.Boolean) if result.covered is None else result.covered
            self._cells[method].append(
                cells.with_columns(estimate=estimate, empty=empty, covered=covered).filter(counted)
            )
            if result.seconds is not None and result.memory_mb is not None:
                self._costs[method].append((result.seconds, result.memory_mb, result.fallback))
            if downstream:
                self._components[method] += downstream[0].rows(estimate)
                self._scores[method].append(downstream[1].scores(estimate))

    def __bool__(self) -> bool:
        return self._hidden > 0

    def tables(self) -> dict[str, list[Row]]:
        pooled = {method: pl.concat(parts) for method, parts in self._cells.items() if method not in self.failures}
        scored = [{"method": method, **self._summary(method, cells)} for method, cells in pooled.items()]
        # R² orders methods as RMSE does, and RAE as MAE does; these two are always defined.
        measure = "mae" if self._options.rank_by in ("mae", "rae") else "rmse"
        scored.sort(key=lambda row: row[measure])
        samples, cpgs = np.mean(self._shapes, axis=0).round().astype(int).tolist()
        size = {"cells": self._hidden, "trials": len(self._shapes), "samples": samples, "cpgs": cpgs}
        ranking = [{**row, "rank": 1 + sum(other[measure] < row[measure] for other in scored)} for row in scored]
        ranking += [{"method": method, "note": reason} for method, reason in self.failures.items()]

        tables = {"ranking": [size | row for row in ranking], "breakdown": [], "components": [], "clocks": []}
        for method in (row["method"] for row in scored):
            parts = {
                "breakdown": _breakdown(pooled[method]),
                "components": _mean_agreement(self._components[method]),
                "clocks": _shift_summary(self._scores[method]),
            }
            for name, rows in parts.items():
                tables[name] += [{"method": method, **row} for row in rows]
        # A repeat hides other cells of the same samples, so only a sample's first score counts as an observation.
        firsts = [
            pl.concat(self._scores[method])
            .unique(["clock", "sample_id"], keep="first", maintain_order=True)
            .with_columns(method=pl.lit(method))
            for method in (row["method"] for row in scored)
            if self._scores[method] and self._costs[method]  # The baseline has no costs, and is no method.
        ]
        if firsts:
            scores = pl.concat(firsts)
            tables["clock_scores"] = scores.to_dicts()
            tables["reliability"], tables["reliability_differences"] = reliability_rows(scores, self._options)
        experiment = self._experiment
        key = {"protocol": experiment.protocol, "setting": experiment.setting, "kind": experiment.kind.name.lower()}
        return {name: [key | row for row in rows] for name, rows in tables.items()}

    def _summary(self, method: str, cells: pl.DataFrame) -> Row:
        row = cells.select(error_measures()).row(0, named=True)
        by_trial = cells.group_by("trial", maintain_order=True).agg(error_measures())["rmse"].to_numpy()
        if len(by_trial) > 1:
            row["rmse_sem"] = by_trial.std(ddof=1) / len(by_trial) ** 0.5
        if self._costs[method]:
            seconds, memory_mb, fallback = np.transpose(self._costs[method])
            row |= {"seconds": seconds.mean(), "memory_mb": memory_mb.max()}
            if fallback.any():
                row["note"] = f"used a mean for {percent(fallback.mean())} of the gaps"
        else:
            row["note"] = "baseline"
        if empty := int(cells["empty"].sum()):
            row["note"] = f"left {count(empty, 'value')} empty, scored as the baseline"
        return row


def _breakdown(cells: pl.DataFrame) -> list[Row]:
    return [
        {"by": by, "level": levels[row.pop(by)], **row}
        for by, levels in STRATA.items()
        for row in cells.filter(pl.col(by) >= 0).group_by(by).agg(error_measures()).sort(by).to_dicts()
    ]


def _mean_agreement(rows: list[Row]) -> list[Row]:
    if not rows:
        return []
    table = pl.DataFrame(rows, schema_overrides={"r_other_cpgs": pl.Float64, "r_truth": pl.Float64})
    return table.group_by("among", "component", maintain_order=True).mean().to_dicts()


def _shift_summary(parts: list[pl.DataFrame]) -> list[Row]:
    if not parts:
        return []
    shift = pl.col("score") - pl.col("true_score")
    by_clock = pl.concat(parts).group_by("clock", "unit", maintain_order=True)
    return by_clock.agg(
        scores=pl.len(), mean_shift=shift.mean(), mean_abs_shift=shift.abs().mean(), max_abs_shift=shift.abs().max()
    ).to_dicts()

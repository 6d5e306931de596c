"""Each row of the table: its counts, why it has no score, or what a reader of its score should know."""

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset, Source
from methylfill.core.name_matching import on_probes
from methylfill.core.phrases import percent
from methylfill.scoring.cells import ClockCells
from methylfill.scoring.clock import Covariates
from methylfill.scoring.entry import HUMAN, ClockEntry
from methylfill.scoring.lineup import Placed, enough
from methylfill.scoring.prediction import Prediction, Rescalings
from methylfill.scoring.subjects import COVARIATES, Subjects
from methylfill.scoring.table import NO_SCORE, SCHEMA

ROW_SCHEMA = pl.Schema({"sample": pl.Int64()} | {name: dtype for name, dtype in SCHEMA.items() if name != "sample_id"})


class RowWriter:
    """Its tables have the number of each `sample`, in place of its name."""

    def __init__(self, dataset: Dataset, subjects: Subjects, min_measured: float) -> None:
        self._subjects, self._min_measured = subjects, min_measured
        self._numbers = np.arange(dataset.shape[0])
        self._no_probes = None
        self._emptied = "left empty by --min-r2 or --max-error" if "min_r2" in dataset.record else "over --max-error"
        if not on_probes(dataset.cpgs).any():
            remedy = "give --genome"
            if dataset.record.get("genome"):
                remedy = "give the probes' positions as --annotation, or a folder from `methylfill annotation fetch`"
            self._no_probes = f"no site is known to sit on an array probe; {remedy}"

    def unavailable(self, entry: ClockEntry, why: str) -> pl.DataFrame:
        return self._table(entry, slice(None), n_cpgs=entry.n_cpgs, n_imputed=0, note=NO_SCORE + why)

    def rows(
        self,
        placed: Placed,
        rows: slice,
        cells: ClockCells,
        rescalings: Rescalings,
        covariates: Covariates,
        prediction: Prediction | None,
    ) -> pl.DataFrame:
        measured = cells.sources == np.uint8(Source.MEASURED)
        counts, step = np.count_nonzero(measured, axis=1), placed.clock.preparation
        reasons = self._reasons(placed, rows, measured, rescalings, covariates)
        unscored = np.full(len(counts), np.nan)
        ends = (prediction.score, prediction.lower, prediction.upper) if prediction else (unscored,) * 3
        reasons[~reasons.astype(bool) & ~np.isfinite(ends[0])] = "some of its CpGs cannot be filled"
        scored = ~reasons.astype(bool)
        score, lower, upper = (np.where(scored, values, np.nan) for values in ends)
        remarks = self._remarks(placed, rows, cells, rescalings)
        steps = [step.name if step and callable(each) else "none" for each in rescalings or [""] * len(counts)]
        return self._table(
            placed.entry,
            rows,
            score=score,
            lower=lower,
            upper=upper,
            n_cpgs=measured.shape[1],
            n_measured=counts,
            n_imputed=(measured.shape[1] - counts) * scored,
            note=[NO_SCORE + why if why else remark for why, remark in zip(reasons, remarks, strict=True)],
            preprocessing=[name if has_score else None for name, has_score in zip(steps, scored, strict=True)],
        )

    def _table(self, entry: ClockEntry, rows: slice, **columns: object) -> pl.DataFrame:
        columns |= {"sample": self._numbers[rows], "clock": entry.name, "unit": entry.unit}
        columns |= {"published_error": entry.error, "tissue": self._subjects.tissue[rows].tolist()}
        # Polars takes milliseconds to spread a single value over a column.
        samples = len(self._numbers[rows])
        given = {name: columns.get(name) for name in ROW_SCHEMA}
        whole = {
            name: part if isinstance(part, list | np.ndarray) else [part] * samples for name, part in given.items()
        }
        return pl.DataFrame(
            [pl.Series(name, whole[name], dtype, nan_to_null=True) for name, dtype in ROW_SCHEMA.items()]
        )

    def _reasons(
        self, placed: Placed, rows: slice, measured: np.ndarray, rescalings: Rescalings, covariates: Covariates
    ) -> np.ndarray:
        """Per sample, the first reason against a score, or None."""
        entry, step, reasons = placed.entry, placed.clock.preparation, self._subjects.failure[rows].copy()

        def refuse(samples: np.ndarray | bool, why: str | None) -> None:
            reasons[samples & ~reasons.astype(bool)] = why

        if not (placed.columns >= 0).any():
            refuse(~self._subjects.of_species(entry)[rows], _for_species(entry))
            refuse(not entry.genomes, self._no_probes)
        limit = f"--min-measured asks for {percent(self._min_measured)}"
        for sample in np.flatnonzero(~enough(measured, self._min_measured) & ~reasons.astype(bool)):
            share = measured[sample].mean()
            reasons[sample] = (
                f"{percent(share)} of its CpGs measured; {limit}" if share else "none of its CpGs measured"
            )
        if step and not step.optional:
            refuse(True, step.shortfall(int(np.count_nonzero(placed.background >= 0)), self._min_measured))
            for row, rescaling in enumerate(rescalings or ()):
                reasons[row] = reasons[row] or (None if callable(rescaling) else rescaling)
        for name in placed.clock.covariates if placed.possible else ():
            refuse(np.isnan(covariates[name]), f"needs {COVARIATES[name]}")
        return reasons

    def _remarks(self, placed: Placed, rows: slice, cells: ClockCells, rescalings: Rescalings) -> list[str | None]:
        entry, subjects, step = placed.entry, self._subjects, placed.clock.preparation
        # Few samples are sure to lie within the ages of a clock that is only for some.
        doubtful = ~subjects.of_tissue(entry)[rows] | (entry.ages is not None)
        foreign = ~subjects.of_species(entry)[rows]
        absent = np.count_nonzero(placed.columns < 0)
        over_limit = np.count_nonzero(cells.sources == np.uint8(Source.TOO_UNCERTAIN), axis=1)
        remarks = []
        for sample, sequenced in enumerate(subjects.sequenced[rows]):
            rescaling = rescalings[sample] if rescalings else None
            parts = [
                foreign[sample] and _for_species(entry),
                doubtful[sample] and f"only for {entry.tissue}",
                step and isinstance(rescaling, str) and f"{step.name} left out: {rescaling}",
                absent and f"{absent:,} not in the matrix",
                over_limit[sample] and f"{over_limit[sample]:,} {self._emptied}",
                sequenced and not entry.genomes and "from sequencing",
            ]
            remarks.append("; ".join(part for part in parts if isinstance(part, str)) or None)
        return remarks


def _for_species(entry: ClockEntry) -> str:
    return "only for humans" if entry.species == HUMAN else f"only for {entry.species}"

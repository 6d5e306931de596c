"""`--each-alone`: score one sample at a time, from its measured values and nothing else."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.record import ScoringRecord
from methylfill.scoring.table import describe_scores
from methylfill.stages.alone import measured_samples
from methylfill.stages.scoring import Scored


def score_each(dataset: Dataset, score: Callable[[Dataset], Scored]) -> Scored:
    """The lineup is that of the last sample, and does not fit the whole dataset."""
    tables, records, lines = [], [], []
    for sample in measured_samples(dataset, "Scoring each sample alone"):
        scored = score(sample)
        tables.append(scored.table)
        records.append(scored.dataset.record["scoring"])
        # The other lines count the samples.
        lines += [
            line for line in scored.lines if line not in describe_scores(scored.table) and "(1 sample)" not in line
        ]
    table = pl.concat(tables, how="diagonal").sort(pl.col("score").is_null(), maintain_order=True)
    summary = describe_scores(table) if table.height else []
    recorded = dataset.with_record(scoring=_joined(records))
    return replace(scored, table=table, dataset=recorded, lines=[*summary, *dict.fromkeys(lines)])


def _joined(records: list[ScoringRecord]) -> ScoringRecord:
    steps: dict[str, list[str]] = {}
    for record in records:
        for clock, its_steps in record["preprocessing"].items():
            steps[clock] = sorted({*steps.get(clock, []), *its_steps})
    downloads = {file["name"]: file for record in records for file in record["downloads"]}
    return records[0] | {"preprocessing": steps, "downloads": list(downloads.values())}

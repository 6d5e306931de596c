"""What a report is about."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.quality.check import Quality
from methylfill.quality.findings import with_findings
from methylfill.reporting.comparison import Comparison, compare
from methylfill.scoring.ages import AgeTables


@dataclass(frozen=True, eq=False)
class Subject:
    """A matrix with its checks, and what the stages that ran made of it."""

    quality: Quality
    scores: pl.DataFrame | None = None
    ages: AgeTables | None = None
    cpg_tests: pl.DataFrame | None = None
    cells: pl.DataFrame | None = None
    mean_change: pl.DataFrame | None = None

    @cached_property
    def dataset(self) -> Dataset:
        """With QC's findings among its notices."""
        return with_findings(self.quality)

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.quality)

"""How far clock scores move when the CpGs that EPICv2 lacks are removed from real blood arrays, and filled.

    python benchmarks/clock_shift.py [--draws N] [--cohort blood_epic]

--draws adds trials that remove random CpGs or cells, which check the intervals on gaps of every kind.
"""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl
import typer

from methylfill.annotation.annotate import annotate
from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.write import write
from methylfill.reference.build import build_panel
from methylfill.reference.options import DONORS
from methylfill.scoring.ages import age_tables
from methylfill.scoring.options import ClockOptions
from methylfill.stages.filling import fill_gaps
from methylfill.stages.load import load
from methylfill.stages.scoring import score_dataset

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
# Each cohort, with clocks whose CpGs it has.
CLOCKS = {"blood": "horvath2013,horvath2018,hannum,phenoage", "blood_epic": "damage,adaptage"}
OFFLINE = GenomeOptions(offline=True)


class Trials:
    """One array from each person."""

    def __init__(
        self, data: Path, scratch: Path, positions: bool = True, name: str = "blood", whole_atlas: bool = True
    ) -> None:
        """Without `whole_atlas` nothing is downloaded, and the clocks draw on the blood profile alone."""
        self.scratch = scratch
        self.clocks = ClockOptions(clocks=CLOCKS[name])
        self.genome = replace(OFFLINE, mirror=str(data / "annotation")) if whole_atlas else OFFLINE
        self.reference = "atlas" if whole_atlas else "blood"
        cohort = load(
            [data / f"cohorts/{name}.parquet"], ReadOptions(samples=data / f"cohorts/{name}.samples.csv"), OFFLINE
        )
        probes = pl.read_parquet(data / "annotation/human_hg38.parquet")
        if positions:
            self.genome = replace(self.genome, annotation=scratch / "annotation.tsv")
            near = probes.filter(pl.col("probe_id").is_in([*cohort.cpgs["probe_id"], "cg01892695"]))
            columns = near.select("probe_id", "chrom", "pos", "island", "relation")
            columns.write_csv(scratch / "annotation.tsv", separator="\t")
        if "rep" in cohort.samples.columns:
            cohort = cohort.take(np.flatnonzero(cohort.samples["rep"].cast(pl.String) == "1"))
        cohort = cohort.take(np.flatnonzero(~cohort.samples["sample_id"].str.contains("_rep_").to_numpy()))
        self.cohort = annotate(cohort, self.genome)
        self.on_epicv2 = self.cohort.cpgs["probe_id"].is_in(probes.filter("on_epicv2")["probe_id"].implode()).to_numpy()
        self.whole = self.score(self.cohort).select("sample_id", "clock", whole="score")

    def score(self, dataset: Dataset, reference: str | None = None) -> pl.DataFrame:
        return score_dataset(
            dataset, self.clocks, FillOptions(reference=reference or self.reference), self.genome
        ).table

    def with_no_panel(self, kept: np.ndarray) -> pl.DataFrame:
        return self.score(self.cohort.take(cpgs=np.flatnonzero(kept)))

    def filled_in_the_matrix(self, kept: np.ndarray) -> pl.DataFrame:
        emptied = replace(self.cohort, betas=np.where(kept, np.asarray(self.cohort.betas), np.float32(np.nan)))
        return self.score(fill_gaps(emptied, FillOptions(), genome=self.genome))

    def with_other_half(self, kept: np.ndarray) -> pl.DataFrame:
        halves, tables = np.array_split(np.arange(self.cohort.shape[0]), 2), []
        for people, donors in (halves, halves[::-1]):
            write(build_panel(self.cohort.take(donors), DONORS), self.scratch / "panel.h5ad")
            tables.append(self.score(self.cohort.take(people, np.flatnonzero(kept)), str(self.scratch / "panel.h5ad")))
        return pl.concat(tables)

    def with_cells_hidden(self, hidden: np.ndarray) -> pl.DataFrame:
        scores = self.score(replace(self.cohort, betas=np.where(hidden, np.nan, np.asarray(self.cohort.betas))))
        return scores.filter(pl.col("n_imputed") > (pl.col("clock") == "horvath2018").cast(pl.Int64))

    def counted_as_zero(self, kept: np.ndarray) -> pl.DataFrame:
        cut = self.cohort.take(cpgs=np.flatnonzero(kept))
        tables = age_tables(cut, self.score(cut))
        assert tables is not None
        unfilled = pl.col("score_unfilled")
        return tables.acceleration.select("sample_id", "clock", score=unfilled, lower=unfilled, upper=unfilled)

    def summary(self, scores: pl.DataFrame) -> pl.DataFrame:
        """Per clock and over all: the mean shift, the intervals' coverage, and their mean half-width, in years."""
        rows = scores.join(self.whole, ["sample_id", "clock"], maintain_order="left")
        figures = {
            "shift": (pl.col("score") - pl.col("whole")).abs().mean(),
            "coverage": pl.col("whole").is_between(pl.col("lower"), pl.col("upper")).mean(),
            "half_width": ((pl.col("upper") - pl.col("lower")) / 2).mean(),
        }
        by_clock = rows.group_by("clock", maintain_order=True).agg(**figures)
        return pl.concat([by_clock, rows.select(clock=pl.lit("all"), **figures)])


def main(
    draws: Annotated[int, typer.Option(help="Random trials of each kind.")] = 0,
    positions: Annotated[bool, typer.Option(help="Give the CpGs' positions.")] = True,
    cohort: Annotated[str, typer.Option(help=" or ".join(CLOCKS))] = "blood",
    data: Path = DATA,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        trials = Trials(data, Path(scratch), positions, cohort)
        has_ages = "age" in trials.cohort.samples.columns  # Only the study tables give unfilled scores.
        results = {"EPICv2, counted as zero": [trials.counted_as_zero(trials.on_epicv2)]} if has_ages else {}
        results |= {
            "EPICv2, no panel": [trials.with_no_panel(trials.on_epicv2)],
            "EPICv2, no panel, filled in the matrix": [trials.filled_in_the_matrix(trials.on_epicv2)],
            "EPICv2, other half as panel": [trials.with_other_half(trials.on_epicv2)],
        }
        random, (people, cpgs) = np.random.default_rng(0), trials.cohort.shape
        for _ in range(draws):
            kept, half = random.random(cpgs) > 0.1, random.permutation(people) < people // 2
            for name, scores in {
                "10% of CpGs, no panel": trials.with_no_panel(kept),
                "10% of CpGs, other half as panel": trials.with_other_half(kept),
                "10% of CpGs in half the people": trials.with_cells_hidden(np.outer(half, ~kept)),
                "10% of cells": trials.with_cells_hidden(random.random((people, cpgs)) < 0.1),
            }.items():
                results.setdefault(name, []).append(scores)
        print("trial\tclock\tshift\tcoverage\thalf_width")
        for name, tables in results.items():
            for clock, shift, coverage, half_width in trials.summary(pl.concat(tables)).iter_rows():
                print(f"{name}\t{clock}\t{shift:.3f}\t{coverage:.0%}\t{half_width:.2f}")


if __name__ == "__main__":
    typer.run(main)

"""The table of tests: its notes, and what it says in a few lines. All of this needs only the table."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from statistics import NormalDist

import polars as pl

from methylfill.core.phrases import count
from methylfill.core.record import Notice

# The columns that the report needs, of a table that is read back.
SCHEMA = pl.Schema(
    dict.fromkeys(("probe_id", "chrom", "comparison", "model", "note"), pl.String())
    | dict.fromkeys(("effect", "p", "q", "n_effective"), pl.Float64())
    | dict.fromkeys(("pos", "n_measured", "n_used"), pl.Int64())
)
FALSE_DISCOVERY_RATE = 0.05
INFLATED, FEWEST_TO_JUDGE_INFLATION = 1.5, 1000


class Note(IntEnum):
    """Why a CpG has no test, or was tested without the samples that lack it."""

    text: str

    def __new__(cls, number: int, text: str) -> Note:
        note = int.__new__(cls, number)
        note._value_, note.text = number, text
        return note

    NOT_METHYLATION = 0, "no test: SNP or control probe"
    NOT_MEASURED = 1, "no test: measured in no sample"
    NO_CONTRAST = 2, "no test: where it is measured, the trait is constant or fixed by the covariates"
    TOO_FEW = 3, "no test: measured in too few samples"
    CONSTANT = 4, "no test: all measured values are equal"
    NO_NOISE = 5, "no test: the model fits exactly, and too few CpGs show how large noise is"
    NO_FACTORS = 6, "measured values only: too few CpGs or samples to draw on the others"
    PLATFORM_IGNORED = 7, "measured values only: not adjusted for platform"
    PLATFORMS_DIFFER = 8, "measured values only: the trait acts differently on the platforms"


@dataclass(frozen=True, eq=False)
class Comparison:
    """The tests of one level against the baseline, or of a number."""

    name: str
    scale: str
    trait: str
    covariates: list[str]
    tested: pl.DataFrame
    untested: dict[str, int]  # CpGs by reason.

    @property
    def title(self) -> str:
        return f"{self.trait} ({self.name})"

    @property
    def hits(self) -> pl.DataFrame:
        return self.tested.filter(pl.col("q") <= FALSE_DISCOVERY_RATE)

    @property
    def helped(self) -> pl.DataFrame:
        """The tests that drew on samples without the CpG."""
        return self.tested.filter(pl.col("n_used") > pl.col("n_measured"))

    @property
    def inflation(self) -> float | None:
        """The genomic inflation factor: the median χ² over the one expected if no CpG is associated."""
        if self.tested.is_empty():
            return None
        quantile = NormalDist().inv_cdf
        return (quantile(self.tested.select(pl.median("p")).item() / 2) / quantile(0.25)) ** 2


def model_text(scale: str, terms: list[str]) -> str:
    return f"{scale} ~ {' + '.join(terms)}"


def comparisons(table: pl.DataFrame) -> list[Comparison]:
    found = []
    for rows in table.partition_by("comparison"):
        scale, _, terms = rows["model"][0].partition(" ~ ")
        trait, *covariates = terms.split(" + ")
        reasons = rows.filter(pl.col("p").is_null())["note"].str.strip_prefix("no test: ")
        untested = dict(reasons.value_counts().sort("count", "note", descending=True).rows())
        found.append(Comparison(rows["comparison"][0], scale, trait, covariates, rows.drop_nulls("p"), untested))
    return found


def describe_tests(table: pl.DataFrame) -> Iterator[str]:
    for each in comparisons(table):
        adjusted = f", adjusted for {', '.join(each.covariates)}" if each.covariates else ""
        line = f"Tested {count(each.tested.height, 'CpG')} against {each.title}{adjusted}"
        if each.inflation is not None:
            line += f": {each.hits.height:,} with q ≤ {FALSE_DISCOVERY_RATE}; inflation factor {each.inflation:.2f}"
        yield line
        if each.helped.height:
            measured, effective = each.helped.select("n_measured", "n_effective").median().row(0)
            yield (
                f"{each.helped.height:,} of them drew on samples that lack the CpG: typically {measured:,.0f} measured "
                f"samples count as {effective:,.0f}"
            )
        yield from (f"No test of {count(cpgs, 'CpG')}: {why}" for why, cpgs in each.untested.items())


def doubts(table: pl.DataFrame) -> Iterator[Notice]:
    """What the table says against its own tests."""
    found = comparisons(table)
    if cpgs := table.filter(note=Note.PLATFORMS_DIFFER.text)["probe_id"].n_unique():
        message = (
            f"At CpGs that the platforms share, {found[0].trait} acts differently on one platform's samples. So the "
            f"{count(cpgs, 'CpG')} that a platform lacks were tested on their measured values alone, and their effects "
            "hold only for those samples. Elsewhere an effect is an average over the platforms."
        )
        yield Notice(code="trait-differs-by-platform", level="warning", message=message)
    for each in found:
        if each.tested.height >= FEWEST_TO_JUDGE_INFLATION and (each.inflation or 0) > INFLATED:
            message = (
                f"The tests of {each.title} have an inflation factor of {each.inflation:.2f}. Either the trait moves "
                "much of the genome, as age and cancer do, or it goes with something that does. If that may be cell "
                "composition or a batch, add it to --covariates."
            )
            yield Notice(code=f"inflated-tests:{each.name}", level="warning", message=message)

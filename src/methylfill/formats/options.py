"""Options for reading and writing files."""

from dataclasses import dataclass
from pathlib import Path

from methylfill.core.options import OptionGroup, option

LAYERS = ("betas", "source", "error", "lower", "upper")


@dataclass(frozen=True, kw_only=True)
class ReadOptions(OptionGroup):
    samples: Path | None = option(None, "Sample sheet: sample_id, and any of platform, age and sex.")
    ignore_extra_samples: bool = option(False, "Allow the sample sheet to list samples that the data do not have.")
    values: str = option(
        "beta",
        "What a matrix holds. M-values and percentages are converted to betas.",
        choices=("beta", "m", "percent"),
    )
    samples_in: str = option(
        "auto", "Where a matrix has its samples; auto goes by the probe ids.", choices=("auto", "columns", "rows")
    )
    detection_p: float = option(
        0.01, "Where a file has detection p-values, a value with a larger one is missing.", minimum=0, maximum=1
    )
    min_depth: int = option(5, "Sequencing: a site with fewer reads, on both strands together, is missing.", minimum=1)
    coordinates: str = option(
        "auto",
        "Sequencing: how six-column files with end = start + 1 count. MethylDackel is zero-based, and Bismark's "
        "merged CpGs are one-based.",
        choices=("auto", "zero-based", "one-based"),
    )
    fasta: Path | None = option(
        None, "Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context."
    )
    names: Path | None = option(
        None, "JSON object from input path to the name to use for that file, and for its sample if it has only one."
    )


@dataclass(frozen=True, kw_only=True)
class ExportOptions(OptionGroup):
    layer: str = option(
        "betas",
        "What to write: the values, where each came from, the standard error of filled ones, or an end of their 90% "
        "interval.",
        choices=LAYERS,
    )

"""Options for reading and writing files."""

from dataclasses import dataclass
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option

LAYERS = ("betas", "measured", "harmonised", "source", "error", "lower", "upper")


@dataclass(frozen=True, kw_only=True)
class ReadOptions(OptionGroup):
    title = "Reading the data"

    samples: Path | None = option(
        None, "The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit."
    )
    ignore_extra_samples: bool = option(False, "Allow the sample sheet to list samples that the data do not have.")
    values: str = option(
        "beta",
        "What a matrix holds. M-values and percentages are converted to betas.",
        choices=("beta", "m", "percent"),
    )
    samples_in: str = option(
        "auto",
        "Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.",
        choices=("auto", "columns", "rows"),
    )
    zeros: str = option(
        "auto",
        "What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the "
        "file is refused.",
        choices=("auto", "missing", "measured"),
    )
    detection_p: float | None = option(
        None,
        "A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.",
        minimum=0,
        maximum=1,
    )
    detection_p_values: Path | None = option(
        None, "Detection p-values as a matrix of their own, such as that of minfi's detectionP."
    )
    filled_as_measured: bool = option(
        False, "Read a table that methylfill filled as if every value in it were measured."
    )
    min_depth: int = option(5, "Sequencing: a site with fewer reads, on both strands together, is missing.", minimum=1)
    coordinates: str = option(
        "auto",
        "Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark "
        "with --zero_based are zero-based; Bismark's merged CpGs are one-based.",
        choices=("auto", "zero-based", "one-based"),
    )
    fasta: Path | None = option(
        None, "Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context."
    )
    names: Path | None = option(
        None,
        "For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.",
    )

    def detection_limit(self, *, poobah: bool = False) -> float:
        """The customary limits differ, since pOOBAH's p-values are the larger."""
        return (0.05 if poobah else 0.01) if self.detection_p is None else self.detection_p


@dataclass(frozen=True, kw_only=True)
class ExportOptions(OptionGroup):
    title = "What to write"

    layer: str = option(
        "betas",
        "What to write: the values; only the measured ones; the values corrected through bridge samples; where each "
        "came from; the standard error of filled ones; or an end of their 90% interval.",
        choices=LAYERS,
    )
    scale: str = option("beta", "Write betas or M-values.", choices=("beta", "m"))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scale == "m" and self.layer in ("source", "error"):
            raise MethylfillError(f"--layer {self.layer} holds no betas, so it has no M-values. Leave out --scale m.")

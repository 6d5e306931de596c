"""Options of the simulate command."""

from dataclasses import dataclass

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option

MOST_PROBES = 5_000_000
MOST_VISIT_CELLS = 50_000_000  # That design is made in memory.


@dataclass(frozen=True, kw_only=True)
class SimulateOptions(OptionGroup):
    title = "The cohort"

    design: str = option(
        "cohort",
        "What to invent: a cohort on arrays, two visits on two arrays with bridge samples, or sequencing calls.",
        choices=("cohort", "visits", "reads"),
    )
    n_samples: int = option(24, "Number of samples.", minimum=1, maximum=100_000)
    n_cpgs: int = option(10_000, "Number of CpGs.", minimum=1, maximum=50_000_000)
    n_platforms: int = option(2, "Number of platforms; at most one per sample is used.", minimum=1, maximum=100)
    n_groups: int = option(2, "Number of biological groups, spread evenly over the platforms.", minimum=1, maximum=100)
    sporadic_rate: float = option(0.02, "Share of the cells that fail at random.", minimum=0, maximum=1)
    block_rate: float = option(0.2, "Share of the CpGs that only some platforms have.", minimum=0, maximum=1)
    unshared_rate: float = option(0.02, "Share of the CpGs that no sample has.", minimum=0, maximum=1)
    mean_depth: float = option(3.0, "With --design reads, the mean number of reads at a CpG.", minimum=0, maximum=1000)
    ids: str = option("probes", "Name CpGs as array probes or as chr:pos.", choices=("probes", "positions"))
    format: str = option("tsv", "Extension of the matrices, such as tsv, tsv.gz, csv, parquet or h5ad.")
    per_platform: bool = option(False, "Write one betas file per platform, with only that platform's CpGs.")
    truth: bool = option(True, "Also write the matrix without gaps.")
    annotation_table: bool = option(True, "Also write the invented positions and islands.")
    seed: int = option(0, "Seed of every random choice.", minimum=0, maximum=2**31 - 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.block_rate + self.unshared_rate > 1:
            raise MethylfillError("--block-rate and --unshared-rate add up to more than 1. Lower one of them.")
        if self.ids == "probes" and self.n_cpgs > MOST_PROBES:
            raise MethylfillError(f"--n-cpgs is over {MOST_PROBES:,}, too many for an array. Give --ids positions.")
        if self.design == "visits" and self.n_samples * self.n_cpgs > MOST_VISIT_CELLS:
            raise MethylfillError(f"--design visits holds at most {MOST_VISIT_CELLS:,} values. Lower --n-cpgs.")
        if not self.format.replace(".", "").isalnum():
            raise MethylfillError(f"--format is {self.format!r}. Give an extension, such as tsv.gz or h5ad.")

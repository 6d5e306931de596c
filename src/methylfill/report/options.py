"""Options of the report and of the whole run."""

from dataclasses import dataclass
from pathlib import Path

from methylfill.core.options import OptionGroup, option


@dataclass(frozen=True, kw_only=True)
class ReportOptions(OptionGroup):
    clock_scores: Path | None = option(None, "The table that `methylfill clocks` wrote, to show in the report.")
    save_summary: Path | None = option(None, "Also write the summary and the warnings to this table.")
    save_multiqc: Path | None = option(None, "Also write MultiQC custom content into this folder.")


@dataclass(frozen=True, kw_only=True)
class RunOptions(OptionGroup):
    tsv: bool = option(True, "Write the filled matrix as betas.tsv.gz too, beside betas.h5ad.")

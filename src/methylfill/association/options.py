"""Options of the tests of CpGs."""

from dataclasses import dataclass

from methylfill.core.options import OptionGroup, option

CELLS = "cells"  # Among the covariates, it stands for the estimated cell fractions.


def split(names: str | None) -> list[str]:
    return [name.strip() for name in (names or "").split(",") if name.strip()]


@dataclass(frozen=True, kw_only=True)
class AssociationOptions(OptionGroup):
    title = "Tests of CpGs"

    trait: str | None = option(None, "The column of the sample sheet to test each CpG against: numbers or levels.")
    covariates: str | None = option(
        None,
        f"Columns of the sample sheet to adjust for, comma-separated. '{CELLS}' adds the estimated cell fractions.",
    )
    scale: str = option("beta", "Test betas, or M-values.", choices=("beta", "m"))
    baseline: str | None = option(
        None, "The trait's level that the others are compared with. Default: one named like control, or the first."
    )
    categorical: str | None = option(None, "Columns whose numbers name levels, such as study sites, comma-separated.")
    person: str | None = option(
        None,
        "The column that says which samples are of one person, or 'none' to take every sample as independent. "
        "Default: any column named like person, subject, donor or pair, and the duplicates that QC finds.",
    )
    adjust_platform: bool = option(True, "Adjust for the platform, as for a covariate.")

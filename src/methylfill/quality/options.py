"""Options that drop samples or CpGs."""

from dataclasses import dataclass

from methylfill.core.options import OptionGroup, option


@dataclass(frozen=True, kw_only=True)
class FilterOptions(OptionGroup):
    title = "Filters"

    max_sample_missing: float | None = option(
        None,
        "Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.",
        minimum=0,
        maximum=1,
    )
    max_cpg_missing: float | None = option(
        None, "Drop a CpG that is missing in more than this share (0 to 1) of all samples.", minimum=0, maximum=1
    )
    complete_cases: bool = option(False, "Drop the emptiest samples and CpGs in turn until no gap is left.")


@dataclass(frozen=True, kw_only=True)
class R2Options(OptionGroup):
    title = "Filling"

    min_r2: float | None = option(
        None,
        "Leave a CpG's gaps empty if its r2 is lower: how well filled values follow the differences between samples.",
        minimum=0,
        maximum=1,
    )

"""The option that makes a sample's results independent of its batch. Cheap to import."""

from dataclasses import dataclass

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option
from methylfill.quality.options import FilterOptions


@dataclass(frozen=True, kw_only=True)
class BatchOptions(OptionGroup):
    title = "Batches"

    each_alone: bool = option(
        False,
        "Treat each sample as if it came alone, so that its results are the same in any batch. This is slower, and "
        "less accurate than learning from the other samples.",
    )


def refuse_batch_filters(filters: FilterOptions) -> None:
    if filters.max_cpg_missing is not None or filters.complete_cases:
        name = "--complete-cases" if filters.complete_cases else "--max-cpg-missing"
        raise MethylfillError(
            f"{name} drops CpGs for what other samples lack, which --each-alone forbids. Leave it out."
        )

"""The options of the filling stages, and which method takes which kind of gap."""

from collections.abc import Collection
from dataclasses import dataclass, fields

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, flag, option
from methylfill.filling import method_options as tuning
from methylfill.filling.registry import ALL_KINDS, COHORT_KINDS, DEFAULT_METHOD, METHODS, methods_for

METHOD_SETTINGS = tuple(dict.fromkeys(name for method in METHODS.values() for name in method.options))


@dataclass(frozen=True, kw_only=True)
class GeneralOptions(OptionGroup):
    method: str = option(
        DEFAULT_METHOD,
        "How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.",
        choices=list(METHODS),
    )
    sporadic_method: str | None = option(
        None,
        "Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method, or "
        "buck before a MOREL method.",
        choices=methods_for("sporadic"),
    )
    reference: str = option(
        "atlas", "For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'."
    )
    max_error: float | None = option(None, "Leave a cell empty if its standard error is larger.", minimum=0, maximum=1)
    denoise: bool = option(False, "Sequencing: replace measured values by their best estimates too, marked as such.")
    self_check: bool = option(
        True, "Estimate a method's error by hiding some measured values and filling them. boost always does so."
    )


@dataclass(frozen=True, kw_only=True)
class FillOptions(
    tuning.NetworkOptions,
    tuning.SvrOptions,
    tuning.MorelKnnOptions,
    tuning.MissForestOptions,
    tuning.PenalisedSvdOptions,
    tuning.GenomicKnnOptions,
    tuning.WindowOptions,
    tuning.ConstantOptions,
    tuning.OsmiOptions,
    tuning.MethodOptions,
    GeneralOptions,
):
    """All that a filling stage takes. Each imputer sees it as its own class of options."""

    title = "Filling"

    @classmethod
    def title_of(cls, name: str) -> str:
        return "Settings of single methods" if name in METHOD_SETTINGS else cls.title

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("model", "save_model"):
            if getattr(self, name) and name not in METHODS[self.method].options:
                raise MethylfillError(f"{flag(name)} is for morel-dnn, not {self.method}. Give --method morel-dnn.")

    def kinds_of(self, name: str) -> tuple[str, ...]:
        """The kinds of gap that a method fills under these options."""
        if self.axis and "axis" in METHODS[name].options:
            return ALL_KINDS if self.axis == "sample" else COHORT_KINDS
        return METHODS[name].kinds

    def method_for(self, kind: str) -> str:
        if kind == "sporadic" and self.sporadic_method:
            return self.sporadic_method
        if kind in self.kinds_of(self.method):
            return self.method
        return METHODS[self.method].first_stage if kind == "sporadic" else DEFAULT_METHOD


def option_names(kinds: Collection[str] = ALL_KINDS, methods: Collection[str] = METHODS) -> list[str]:
    """The options that can take effect where these methods fill these kinds of gap, the general ones first."""
    used = {declared.name for declared in fields(FillOptions)}
    used -= {name for method in METHODS.values() for name in method.options}
    for method in map(METHODS.__getitem__, methods):
        if set(kinds) & set(ALL_KINDS if "axis" in method.options else method.kinds):
            used.update(method.options)
    if "sporadic" not in kinds:
        used.remove("sporadic_method")
    if "unshared" not in kinds:  # Denoising comes last.
        used.remove("denoise")
    return [declared.name for declared in fields(FillOptions) if declared.name in used]

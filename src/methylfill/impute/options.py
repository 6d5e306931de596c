from dataclasses import dataclass

from methylfill.impute.registry import METHODS, methods_for
from methylfill.options import OptionGroup, option


@dataclass(frozen=True, kw_only=True)
class FillOptions(OptionGroup):
    method: str = option("boost", "Fills every kind of gap that it can; boost fills the rest.", choices=list(METHODS))
    sporadic_method: str | None = option(
        None, "Fills the sporadic gaps instead of --method.", choices=methods_for("sporadic")
    )
    reference: str = option("blood", "For CpGs that no sample has: a panel or matrix file, 'blood' or 'none'.")
    max_error: float | None = option(None, "Leave a cell empty if its standard error is larger.", minimum=0, maximum=1)
    seed: int = option(0, "Seed of every random choice.", minimum=0, maximum=2**31 - 1)

    def method_for(self, kind: str) -> str:
        if kind == "sporadic" and self.sporadic_method:
            return self.sporadic_method
        chosen = METHODS[self.method]
        if kind in chosen.kinds:
            return chosen.name
        return chosen.first_stage if kind == "sporadic" else "boost"

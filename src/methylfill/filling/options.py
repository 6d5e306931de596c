"""The options of the filling stages, and which method takes which kind of gap."""

from dataclasses import dataclass
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, flag, option
from methylfill.filling.registry import ALL_KINDS, COHORT_KINDS, METHODS, methods_for


@dataclass(frozen=True, kw_only=True)
class FillOptions(OptionGroup):
    method: str = option("boost", "Fills every kind of gap that it can; boost fills the rest.", choices=list(METHODS))
    sporadic_method: str | None = option(
        None,
        "Fills the sporadic gaps instead of --method. Default for the MOREL methods: buck.",
        choices=methods_for("sporadic"),
    )
    reference: str = option("blood", "For CpGs that no sample has: a panel or matrix file, 'blood' or 'none'.")
    max_error: float | None = option(None, "Leave a cell empty if its standard error is larger.", minimum=0, maximum=1)
    seed: int = option(0, "Seed of every random choice.", minimum=0, maximum=2**31 - 1)
    self_check: bool = option(True, "Methods other than boost: estimate the error by a second run on an excerpt.")

    ignore_strand: bool = option(False, "osmi, osmi-island: take the nearest CpG on either strand.")
    axis: str | None = option(
        None,
        "mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample. "
        "Default: sample for window, cpg for the others.",
        choices=("cpg", "sample"),
    )
    fill_value: float = option(0.5, "constant: the beta value to put in every gap.", minimum=0, maximum=1)
    window_size: int = option(5, "window: how many values it spans, the gap included.", minimum=2, maximum=10**6)
    neighbours: int | None = option(
        None,
        "The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side "
        "for genomic-knn, and chosen from the data for the others.",
        minimum=1,
        maximum=1000,
    )
    max_distance: int = option(100, "genomic-knn: the farthest neighbour, in base pairs.", minimum=1, maximum=10**9)
    same_region: bool = option(False, "genomic-knn: use only neighbours in the same island, shore, shelf or open sea.")
    rank: int | None = option(
        None, "svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.", minimum=1
    )
    shrinkage: float | None = option(
        None,
        "softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.",
        minimum=0.000001,
        maximum=1,
    )
    max_iterations: int | None = option(
        None,
        "Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.",
        minimum=1,
    )
    tolerance: float = option(
        0.001, "Methods that iterate: stop when a round moves the filled values by less (RMS).", minimum=0, maximum=1
    )
    training_cpgs: int | None = option(
        None, "Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.", minimum=20
    )
    trees: int | None = option(
        None, "Trees in a forest. Default: 100 for morel-rf, 20 for missforest.", minimum=1, maximum=10000
    )
    max_depth: int = option(30, "morel-rf, missforest: the greatest depth of a tree.", minimum=1, maximum=1000)
    leaf_size: int = option(5, "morel-rf, missforest: the fewest CpGs in a leaf.", minimum=1, maximum=10**6)
    svr_cost: float = option(1.0, "morel-svr: the cost of errors, C.", minimum=0.000001, maximum=10**6)
    svr_margin: float = option(0.0, "morel-svr: errors below this are free (epsilon).", minimum=0, maximum=1)
    epochs: int = option(100, "morel-dnn: the most passes over the training CpGs.", minimum=1)
    batch_size: int = option(256, "morel-dnn: CpGs in each training step.", minimum=1, maximum=10**5)
    save_model: Path | None = option(None, "morel-dnn: write the trained networks to this file.")
    model: Path | None = option(None, "morel-dnn: apply networks from --save-model to the same samples; no training.")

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
        return METHODS[self.method].first_stage if kind == "sporadic" else "boost"

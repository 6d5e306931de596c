"""Each method's own options, which its entry in the registry names. Methods that share an option share a base."""

from dataclasses import dataclass
from pathlib import Path

from methylfill.core.options import OptionGroup, option


@dataclass(frozen=True, kw_only=True)
class MethodOptions(OptionGroup):
    seed: int = option(0, "Seed of every random choice.", minimum=0, maximum=2**31 - 1)


@dataclass(frozen=True, kw_only=True)
class OsmiOptions(MethodOptions):
    ignore_strand: bool = option(False, "osmi, osmi-island: take the nearest CpG on either strand.")


@dataclass(frozen=True, kw_only=True)
class AxisOptions(MethodOptions):
    axis: str | None = option(
        None,
        "mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample. "
        "Default: sample for window, cpg for the others.",
        choices=("cpg", "sample"),
    )


@dataclass(frozen=True, kw_only=True)
class ConstantOptions(MethodOptions):
    fill_value: float = option(0.5, "constant: the beta value to put in every gap.", minimum=0, maximum=1)


@dataclass(frozen=True, kw_only=True)
class WindowOptions(AxisOptions):
    window_size: int = option(5, "window: how many values it spans, the gap included.", minimum=2, maximum=10**6)


@dataclass(frozen=True, kw_only=True)
class KnnOptions(MethodOptions):
    neighbours: int | None = option(
        None,
        "The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side "
        "for genomic-knn, and chosen from the data for the others.",
        minimum=1,
        maximum=1000,
    )


@dataclass(frozen=True, kw_only=True)
class GenomicKnnOptions(KnnOptions):
    max_distance: int = option(100, "genomic-knn: the farthest neighbour, in base pairs.", minimum=1, maximum=10**9)
    same_region: bool = option(False, "genomic-knn: use only neighbours in the same island, shore, shelf or open sea.")


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(MethodOptions):
    training_cpgs: int | None = option(
        None, "Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.", minimum=20
    )


@dataclass(frozen=True, kw_only=True)
class IterationOptions(TrainingOptions):
    max_iterations: int | None = option(
        None,
        "Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.",
        minimum=1,
    )
    tolerance: float = option(
        0.001, "Methods that iterate: stop when a round moves the filled values by less (RMS).", minimum=0, maximum=1
    )


@dataclass(frozen=True, kw_only=True)
class SvdOptions(IterationOptions):
    rank: int | None = option(
        None, "svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.", minimum=1
    )


@dataclass(frozen=True, kw_only=True)
class PenalisedSvdOptions(SvdOptions):
    shrinkage: float | None = option(
        None,
        "softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.",
        minimum=0.000001,
        maximum=1,
    )


@dataclass(frozen=True, kw_only=True)
class ForestOptions(TrainingOptions):
    trees: int | None = option(
        None, "Trees in a forest. Default: 100 for morel-rf, 20 for missforest.", minimum=1, maximum=10000
    )
    max_depth: int = option(30, "morel-rf, missforest: the greatest depth of a tree.", minimum=1, maximum=1000)
    leaf_size: int = option(5, "morel-rf, missforest: the fewest CpGs in a leaf.", minimum=1, maximum=10**6)


@dataclass(frozen=True, kw_only=True)
class MissForestOptions(ForestOptions, IterationOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class MorelKnnOptions(TrainingOptions, KnnOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class SvrOptions(TrainingOptions):
    svr_cost: float = option(1.0, "morel-svr: the cost of errors, C.", minimum=0.000001, maximum=10**6)
    svr_margin: float = option(0.0, "morel-svr: errors below this are free (epsilon).", minimum=0, maximum=1)


@dataclass(frozen=True, kw_only=True)
class NetworkOptions(TrainingOptions):
    epochs: int = option(100, "morel-dnn: the most passes over the training CpGs.", minimum=1)
    batch_size: int = option(256, "morel-dnn: CpGs in each training step.", minimum=1, maximum=10**5)
    save_model: Path | None = option(None, "morel-dnn: write the trained networks to this file.")
    model: Path | None = option(None, "morel-dnn: apply networks from --save-model to the same samples; no training.")

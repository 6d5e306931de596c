"""The list of methods. It imports none of them, so that the command line starts quickly."""

from dataclasses import dataclass

ALL_KINDS = ("sporadic", "block", "unshared")
COHORT_KINDS = ("sporadic", "block")

OSMI = (
    "Kemda Ngueda C et al. (2025). One-sample missing DNA-methylation value imputation. BMC Bioinformatics. "
    "doi:10.1186/s12859-025-06154-9"
)
MOREL = (
    "Ma T et al. (2026). Multi-output learning for systematic missing value imputation in DNA methylation arrays. "
    "Bioinformatics Advances. doi:10.1093/bioadv/vbag052"
)


@dataclass(frozen=True)
class Method:
    name: str
    entry: str  # "module:function" under methylfill.filling, taking (Problem, FillOptions) and giving a Solution.
    summary: str
    kinds: tuple[str, ...] = COHORT_KINDS  # The kinds of gap that it fills with its default options.
    needs: tuple[str, ...] = ()  # Any of "positions", "islands", "reference" and "keras".
    options: tuple[str, ...] = ()  # The fields of FillOptions that tune it.
    first_stage: str = "boost"  # Fills the sporadic gaps, if this method cannot.
    citation: str = ""


def _statistic(name: str, function: str, summary: str) -> Method:
    return Method(name, f"methods.simple:{function}", summary, options=("axis",))


def _iterated(name: str, module: str, summary: str, *options: str, citation: str = "") -> Method:
    tuning = (*options, "max_iterations", "tolerance", "training_cpgs")
    return Method(name, f"methods.{module}:{name}", summary, options=tuning, citation=citation)


def _morel(model: str, summary: str, *options: str, needs: tuple[str, ...] = ()) -> Method:
    tuning = (*options, "training_cpgs")
    return Method(f"morel-{model}", f"methods.morel.{model}:solve", summary, ("block",), needs, tuning, "buck", MOREL)


METHODS = {
    method.name: method
    for method in (
        Method("boost", "boost.solve:solve", "Other samples, neighbours and a reference, with error bars", ALL_KINDS),
        Method(
            "osmi",
            "methods.osmi:osmi",
            "The nearest measured CpG on the same chromosome and strand",
            ALL_KINDS,
            needs=("positions",),
            options=("ignore_strand",),
            citation=OSMI,
        ),
        Method(
            "osmi-island",
            "methods.osmi:osmi_island",
            "As osmi, but searching the CpG's own island first",
            ALL_KINDS,
            needs=("positions", "islands"),
            options=("ignore_strand",),
            citation=OSMI,
        ),
        _morel("rf", "A random forest from the platforms that have the CpG", "trees", "max_depth", "leaf_size"),
        _morel("knn", "The most similar CpGs on the platforms that have the CpG", "neighbours"),
        _morel("svr", "Linear support-vector regression on the platforms that have the CpG", "svr_cost", "svr_margin"),
        _morel(
            "dnn",
            "A neural network from the platforms that have the CpG",
            *("epochs", "batch_size", "model", "save_model"),
            needs=("keras",),
        ),
        _statistic("mean", "mean", "The mean of the CpG across samples"),
        _statistic("median", "median", "The median of the CpG across samples"),
        _statistic("min", "minimum", "The lowest value of the CpG"),
        _statistic("max", "maximum", "The highest value of the CpG"),
        _statistic("ffill", "forward", "The value in the previous sample that has one"),
        _statistic("bfill", "backward", "The value in the next sample that has one"),
        _statistic("random", "random", "A seeded draw from the CpG's measured values"),
        Method("constant", "methods.simple:constant", "One fixed value", ALL_KINDS, options=("fill_value",)),
        Method(
            "window",
            "methods.simple:window",
            "The mean of a sliding window along the genome",
            ALL_KINDS,
            options=("window_size", "axis"),
        ),
        Method(
            "genomic-knn",
            "methods.flanking:solve",
            "The mean of the measured CpGs close by on each side",
            ALL_KINDS,
            needs=("positions",),
            options=("neighbours", "max_distance", "same_region"),
        ),
        Method("knn", "methods.sample_knn:knn", "The mean of the most similar samples", options=("neighbours",)),
        Method("fknn", "methods.sample_knn:fknn", "As knn, weighted by inverse distance", options=("neighbours",)),
        Method(
            "ref-knn",
            "methods.sample_knn:ref_knn",
            "The mean of the most similar samples of a reference",
            ALL_KINDS,
            needs=("reference",),
            options=("neighbours",),
        ),
        Method("cpg-knn", "methods.cpg_knn:solve", "The mean of the most similar CpGs", options=("neighbours",)),
        _iterated("em", "regression", "Expectation-maximisation for a multivariate normal over samples"),
        _iterated("buck", "regression", "Iterated least squares of each sample on the others", citation="Buck 1960"),
        _iterated("iterative", "regression", "Chained Bayesian ridge regressions"),
        _iterated("missforest", "missforest", "Iterated random forests", "trees", "max_depth", "leaf_size"),
        _iterated("softimpute", "low_rank", "Soft-thresholded SVD", "shrinkage", "rank", citation="Mazumder 2010"),
        _iterated("svd", "low_rank", "Iterated SVD of a fixed rank", "rank"),
        _iterated("nnm", "low_rank", "Nuclear-norm minimisation"),
        _iterated("mf", "low_rank", "Penalised matrix factorisation", "shrinkage", "rank", citation="Koren 2009"),
        Method("methylimp", "methods.methylimp:solve", "Regression of the CpG's logit on all complete CpGs"),
    )
}


def methods_for(kind: str) -> list[str]:
    return [name for name, method in METHODS.items() if kind in method.kinds]

"""The list of methods. It imports none of them, so that the command line starts quickly."""

from dataclasses import dataclass, fields

from methylfill.filling.method_options import (
    AxisOptions,
    ConstantOptions,
    ForestOptions,
    GenomicKnnOptions,
    IterationOptions,
    KnnOptions,
    MethodOptions,
    MissForestOptions,
    MorelKnnOptions,
    NetworkOptions,
    OsmiOptions,
    PenalisedSvdOptions,
    SvdOptions,
    SvrOptions,
    WindowOptions,
)

DEFAULT_METHOD = "boost"  # It also fills the gaps that the chosen method does not suit.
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
    entry: str  # "module:function" under methylfill.filling, taking a Problem and its options, giving a Solution.
    summary: str
    kinds: tuple[str, ...] = COHORT_KINDS  # The kinds of gap that it fills with its default options.
    needs: tuple[str, ...] = ()  # Any of "positions", "islands", "reference" and "keras".
    tuning: type[MethodOptions] = MethodOptions
    first_stage: str = DEFAULT_METHOD  # Fills the sporadic gaps, if this method cannot.
    citation: str = ""
    gives_errors: bool = False  # Whether it gives standard errors, and so checks itself on held-out cells.
    takes_reference: bool = False  # Whether it draws on a reference where other samples cannot help.
    takes_reads: bool = False  # Whether the read model fills the sequenced gaps for it.
    shardable: bool = False
    wording: tuple[str, str] | None = None  # For a paper's methods section, and what to add where CpGs have positions.

    def describe(self, *, with_positions: bool) -> str:
        """As a phrase within a sentence."""
        if self.wording is None:
            return self.summary[0].lower() + self.summary[1:]
        return " ".join(self.wording) if with_positions else self.wording[0]

    @property
    def options(self) -> tuple[str, ...]:
        """The names of the options that tune it."""
        return tuple(declared.name for declared in fields(self.tuning)[len(fields(MethodOptions)) :])


def _statistic(name: str, function: str, summary: str) -> Method:
    return Method(name, f"methods.simple:{function}", summary, tuning=AxisOptions)


def _iterated(
    name: str, module: str, summary: str, tuning: type[IterationOptions] = IterationOptions, citation: str = ""
) -> Method:
    return Method(name, f"methods.{module}:{name}", summary, tuning=tuning, citation=citation)


def _morel(model: str, summary: str, tuning: type[MethodOptions], needs: tuple[str, ...] = ()) -> Method:
    return Method(f"morel-{model}", f"methods.morel.{model}:solve", summary, ("block",), needs, tuning, "buck", MOREL)


METHODS = {
    method.name: method
    for method in (
        Method(
            "boost",
            "boost.solve:solve",
            "Other samples, neighbours and a reference, with error bars",
            ALL_KINDS,
            gives_errors=True,
            takes_reference=True,
            takes_reads=True,
            shardable=True,
            wording=(
                "a linear estimate from the other samples or a reference where these have the CpG, corrected by a "
                "small neural network trained on the study's own measured values",
                "that also reads neighbouring CpGs",
            ),
        ),
        Method(
            "osmi",
            "methods.osmi:osmi",
            "The nearest measured CpG on the same chromosome and strand",
            ALL_KINDS,
            needs=("positions",),
            tuning=OsmiOptions,
            citation=OSMI,
        ),
        Method(
            "osmi-island",
            "methods.osmi:osmi_island",
            "As osmi, but searching the CpG's own island first",
            ALL_KINDS,
            needs=("positions", "islands"),
            tuning=OsmiOptions,
            citation=OSMI,
        ),
        _morel("rf", "A random forest from the platforms that have the CpG", ForestOptions),
        _morel("knn", "The most similar CpGs on the platforms that have the CpG", MorelKnnOptions),
        _morel("svr", "Linear support-vector regression on the platforms that have the CpG", SvrOptions),
        _morel("dnn", "A neural network from the platforms that have the CpG", NetworkOptions, needs=("keras",)),
        _statistic("mean", "mean", "The mean of the CpG across samples"),
        _statistic("median", "median", "The median of the CpG across samples"),
        _statistic("min", "minimum", "The lowest value of the CpG"),
        _statistic("max", "maximum", "The highest value of the CpG"),
        _statistic("ffill", "forward", "The value in the previous sample that has one"),
        _statistic("bfill", "backward", "The value in the next sample that has one"),
        _statistic("random", "random", "A seeded draw from the CpG's measured values"),
        Method("constant", "methods.simple:constant", "One fixed value", ALL_KINDS, tuning=ConstantOptions),
        Method(
            "window",
            "methods.simple:window",
            "The mean of a sliding window along the genome",
            ALL_KINDS,
            tuning=WindowOptions,
        ),
        Method(
            "genomic-knn",
            "methods.flanking:solve",
            "The mean of the measured CpGs close by on each side",
            ALL_KINDS,
            needs=("positions",),
            tuning=GenomicKnnOptions,
        ),
        Method("knn", "methods.sample_knn:knn", "The mean of the most similar samples", tuning=KnnOptions),
        Method("fknn", "methods.sample_knn:fknn", "As knn, weighted by inverse distance", tuning=KnnOptions),
        Method(
            "ref-knn",
            "methods.sample_knn:ref_knn",
            "The mean of the most similar samples of a reference",
            ALL_KINDS,
            needs=("reference",),
            tuning=KnnOptions,
        ),
        Method("cpg-knn", "methods.cpg_knn:solve", "The mean of the most similar CpGs", tuning=KnnOptions),
        _iterated("em", "regression", "Expectation-maximisation for a multivariate normal over samples"),
        _iterated("buck", "regression", "Iterated least squares of each sample on the others", citation="Buck 1960"),
        _iterated("iterative", "regression", "Chained Bayesian ridge regressions"),
        _iterated("missforest", "missforest", "Iterated random forests", MissForestOptions),
        _iterated("softimpute", "low_rank", "Soft-thresholded SVD", PenalisedSvdOptions, citation="Mazumder 2010"),
        _iterated("svd", "low_rank", "Iterated SVD of a fixed rank", SvdOptions),
        _iterated("nnm", "low_rank", "Nuclear-norm minimisation"),
        _iterated("mf", "low_rank", "Penalised matrix factorisation", PenalisedSvdOptions, citation="Koren 2009"),
        Method("methylimp", "methods.methylimp:solve", "Regression of the CpG's logit on all complete CpGs"),
    )
}
SHARDABLE = [name for name, method in METHODS.items() if method.shardable]


def methods_for(kind: str) -> list[str]:
    return [name for name, method in METHODS.items() if kind in method.kinds]

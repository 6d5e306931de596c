"""A methods paragraph to paste into a paper. It is built from the record, so it names only what really ran."""

from dataclasses import dataclass, field

from methylfill import __version__
from methylfill.core.dataset import Dataset
from methylfill.core.phrases import count, listing, percent
from methylfill.filling.registry import METHODS, OSMI
from methylfill.quality.check import Quality
from methylfill.reporting.summary import Filling, fillings, left_empty, max_errors

WHERE = {
    "sporadic": "at CpGs that the sample's platform measures",
    "block": "at CpGs that only other platforms measure",
    "unshared": "at CpGs that no sample measured",
}
READ_PRIOR = "an empirical Bayes prior learnt from the reads at neighbouring CpGs and in any other samples"
SESAME = (
    "Zhou W et al. (2018). SeSAMe: reducing artifactual detection of DNA methylation by Infinium BeadChips in genomic "
    "deletions. Nucleic Acids Research. doi:10.1093/nar/gky691"
)
NOOB = (
    "Triche TJ et al. (2013). Low-level processing of Illumina Infinium DNA Methylation BeadArrays. "
    "Nucleic Acids Research. doi:10.1093/nar/gkt090"
)


@dataclass
class Methods:
    sentences: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    def cite(self, reference: str) -> str:
        if not reference:
            return ""
        if reference not in self.references:
            self.references.append(reference)
        return f" [{self.references.index(reference) + 1}]"


def describe_methods(quality: Quality) -> Methods:
    dataset, methods = quality.dataset, Methods()
    samples, cpgs = dataset.shape
    platforms, genome = len(quality.gaps.group_names), dataset.record.get("genome")
    methods.sentences.append(
        f"DNA-methylation beta values of {count(samples, 'sample')}"
        + (f" from {platforms} platforms" if platforms > 1 else "")
        + f" at {count(cpgs, 'CpG')}"
        + (f" ({genome})" if genome and quality.sites.placed.any() else "")
        + f" were processed with methylfill {__version__}."
    )
    _filters(dataset, methods)
    _raw_data(dataset, methods)
    explained: set[str] = set()
    for filling in fillings(dataset):
        _filling(quality, filling, methods, explain=filling.method not in explained)
        explained.add(filling.method)
    if not explained:
        methods.sentences.append("No value of the matrix was imputed.")
    if denoised := dataset.record.get("denoised"):
        methods.sentences.append(
            f"In the matrix, {denoised['cells']:,} sequenced values were replaced by their posterior means, under "
            f"{READ_PRIOR}. Scores and tests use the raw shares of reads."
        )
    if limits := max_errors(dataset):
        methods.sentences.append(f"Imputed values with a standard error above {listing(limits)} were then discarded.")
    if (least := dataset.record.get("min_r2")) is not None:
        methods.sentences.append(f"Imputed values of CpGs with an estimated R² below {least:g} were discarded.")
    if empty := [f"{cells:,} ({why})" for why, cells in left_empty(dataset).items()]:
        methods.sentences.append(f"Cells left empty: {listing(empty)}.")
    return methods


def _raw_data(dataset: Dataset, methods: Methods) -> None:
    if steps := dataset.record.get("preprocessing"):
        limits = " or ".join(sorted({f"{step['detection_p']:g}" for step in steps}))
        methods.sentences.append(
            f"The raw intensities of {count(sum(step['arrays'] for step in steps), 'array')} were preprocessed as in "
            f"SeSAMe{methods.cite(SESAME)}, without its design mask: by channel inference, dye-bias correction and "
            f"noob{methods.cite(NOOB)}. Values with a pOOBAH detection p-value above {limits} were set to missing."
        )
    if depth := dataset.record.get("min_depth"):
        methods.sentences.append(
            f"A sequenced CpG counted as measured if it had at least {count(depth, 'read')} on both strands together."
        )


def _filters(dataset: Dataset, methods: Methods) -> None:
    if not (record := dataset.record.get("filters")):
        return
    rules = []
    for options in record["options"]:
        if (limit := options["max_sample_missing"]) is not None:
            rules.append(f"samples lacking more than {100 * limit:g}% of their platform's CpGs")
        if (limit := options["max_cpg_missing"]) is not None:
            rules.append(f"CpGs missing in more than {100 * limit:g}% of samples")
        if options["complete_cases"]:
            rules.append(f"incomplete samples and CpGs by a greedy rule{methods.cite(OSMI)}")
    dropped = f"{count(len(record['dropped_samples']), 'sample')} and {count(record['dropped_cpgs'], 'CpG')}"
    methods.sentences.append(f"These remained after removing {listing(rules, len(rules))}, which dropped {dropped}.")


def _filling(quality: Quality, filling: Filling, methods: Methods, explain: bool) -> None:
    dataset = quality.dataset
    stage, method = dataset.record["stages"][filling.kind], METHODS.get(filling.method)
    details = []
    if method and explain:
        details.append(method.describe(with_positions=bool(quality.sites.placed.any())))
    as_last_resort = method and method.takes_reference and filling.kind != "unshared"
    if (reference := stage.get("reference")) and not as_last_resort:
        details.append(f"reference: {reference['name']}")
    if explain:
        details.append(f"seed {stage['seed']}")
    share = percent(filling.cells / (dataset.shape[0] * dataset.shape[1]))
    methods.sentences.append(
        f"Missing values {WHERE[filling.kind]} (n = {filling.cells:,}; {share} of the matrix) were imputed with "
        f"{filling.method}{methods.cite(method.citation if method else '')}"
        + (f" ({'; '.join(details)})." if details else ".")
    )
    if from_reads := stage.get("from_reads"):
        methods.sentences.append(
            f"Of these, {from_reads:,} sequenced values are posterior means, given any reads of their own and "
            f"{READ_PRIOR}."
        )
    if fallback := stage.get("fallback_cells"):
        methods.sentences.append(f"For {fallback:,} of them the method had no estimate, and a mean was used.")
    if check := filling.check:
        methods.sentences.append(
            f"On {check['cells']:,} held-out measured values, the mean absolute error was {check['mae']:.3f} "
            f"({check['baseline']['name']}: {check['baseline']['mae']:.3f})."
        )

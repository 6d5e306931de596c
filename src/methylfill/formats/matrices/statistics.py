"""Tell the statistics that people keep beside their samples, such as a test's results, by the columns' names."""

import re
from collections.abc import Callable, Sequence

from methylfill.formats.samples.traits import words
from methylfill.text.numbers import is_number

_TEST = (
    r"(adj(usted)? ?)?p ?(val(ue)?s?|adj(ust(ed)?)?)|adj(usted)? p|q ?val(ue)?s?|fdr|fwer|bonf(erroni)?|holm"
    r"|log(2|10)? ?(fc|fold ?change|or|p)|fold ?change|ave ?expr|(t|z|f|wald|test) ?(stat(istic)?|score|value)"
    r"|stat(istic)?|diff ?score|(delta|diff(erence)?|d) ?(beta|meth)s?|(beta|meth|mean) ?(diff(erence)?|delta)"
    r"|std ?(dev|err(or)?)|stdev|standard (deviation|error)|variance|row ?(mean|sd|var|median)s?|iqr|icc|maf"
    r"|(gc|cpg) (content|density|ratio)|obs ?exp|(call|missing) ?rate|missingness|intercept|weights?|estimate"
    r"|effect( size)?|coef(ficient)?s?|correlation|r ?squared|odds ratio|ci (low(er)?|high|upper)"
    r"|pr (t|z|f|chisq?)|(raw|nominal|perm|empirical) p|p (raw|nominal|bonf(erroni)?|fdr|bh|holm|bacon)|l ?fdr"
    r"|fdr (bh|by|q|p|adj(usted)?)|slope|δ ?(β|beta)|maf [a-z]+|(gc|cpg) (percent|pct|fraction)|heritability"
    r"|((n|num|sum|count|pct|percent|prop|frac(tion)?) ?)(nas|na|miss(ing)?|failed|detected)|missing"
    r"|(logit|m) (sd|var)"
)
_PART = r"p ?val(ue)?s?|q ?val(ue)?s?|p ?adj|log2? ?fc|diff ?score|delta ?beta|t ?stat(istic)?|stderr"
# No sample is called so. Short words count only as the whole name: FDR_12 may be a first-degree relative.
CERTAIN = re.compile(rf"{_TEST}|(.* )?({_PART})( .*|\d*)|.* (maf|fdr|effect|coef)")
# A profile may be a group's mean, and be all that a file holds.
SUMMARY = re.compile(r"(.* )?(mean|median|average|avg)( .*|\d*)|(beta |row )?sd( beta)?")
# Max and Delta may be samples.
DOUBTFUL = re.compile(r"min|max|range|delta|diff(erence)?|se|sem|std|var|mad|cv|cor|corr|rho|auc|score|rank|bh|gc")
# With these, limma's topTable and minfi's dmpFinder write statistics that are named like samples A, B, C.
LETTERS = {"logfc": {"t", "B"}, "aveexpr": {"t", "B", "F"}, "intercept": {"t", "f", "beta"}}


def is_statistic(name: str) -> bool:
    return CERTAIN.fullmatch(words(name)) is not None


def find_statistics(
    names: Sequence[str], columns: Sequence[int], cells: Callable[[int], Sequence[str]], *, tested: bool = False
) -> set[int]:
    """Those of these columns of numbers that are no sample. `tested` says that a test's p-values are there too."""
    plain = {number: words(names[number]) for number in columns}
    found = {number for number, name in plain.items() if CERTAIN.fullmatch(name)}
    summaries = {number for number, name in plain.items() if SUMMARY.fullmatch(name)}
    doubtful = {number for number, name in plain.items() if DOUBTFUL.fullmatch(name)}
    initials = {number for number in columns if re.fullmatch("[A-Z]{2,3}", names[number])}
    if initials - doubtful - found:  # Beside JM, SE is a person too.
        doubtful -= initials
    letters = {number for number, name in plain.items() if len(name) == 1 and name.isalpha()}

    if found or tested or len(summaries) < len(columns) or "sd" in plain.values():
        found |= summaries
    if found or tested or len(doubtful) > 1:
        found |= doubtful
        if any(plain[number] in ("se", "std err", "stderr", "std error") for number in found):  # A regression's beta.
            found |= {number for number, name in plain.items() if name == "beta"}
    elif len(columns) > 1:
        found |= {number for number in doubtful if names[number].islower() or _has_negatives(cells(number))}
    if any(plain[number].startswith("mean") for number in found):
        found |= {number for number, name in plain.items() if re.fullmatch(r"(.* )?(sd|se|var)( .*|\d)?", name)}
    for first in [number for number in found if plain[number] in LETTERS]:
        found |= {number for number in columns if number > first and names[number] in LETTERS[plain[first]]}
    if len(letters) < len(columns) and all(names[number] in "pPqtzrnN" for number in letters - found):
        found |= {number for number in letters if found or tested or names[number] in "pPq"}
    return found


def _has_negatives(cells: Sequence[str]) -> bool:
    return any(is_number(cell) and cell.startswith("-") for cell in cells)

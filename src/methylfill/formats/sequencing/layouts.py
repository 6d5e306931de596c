"""Every layout of sequencing calls, as its tool's documentation or source defines it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from methylfill.formats.sequencing import counts
from methylfill.formats.sequencing.columns import CallColumns


def always(columns: CallColumns) -> bool:
    return True


@dataclass(frozen=True)
class CallLayout:
    name: str
    columns: str  # As `by_place` takes them, or with `named` as `by_name` does.
    counts: counts.CountRule = counts.of_both
    # The number of a chromosome's first base. None where the layout leaves it open: 1, unless the user says otherwise.
    first_base: int | None = 1
    named: bool = False
    merged: bool = False  # Each row is a whole CpG, at the C of its plus strand.
    kept: tuple[str, str] | None = None  # The `context` or `code` cells that are read, as a pattern and in words.
    when: Callable[[CallColumns], bool] = always
    refusal: str | None = None  # Why such a file cannot be read.


def _spans(*widths: int) -> Callable[[CallColumns], bool]:
    return lambda columns: columns.span in widths


def _said_zero_based(columns: CallColumns) -> bool:
    if columns.options.coordinates != "auto":
        return columns.span == 1 and columns.options.coordinates == "zero-based"
    named = re.search(r"\.(bedgraph|bdg|zero\.cov)|biscuit", columns.file_name)
    return columns.span == 1 and (columns.comment("track") is not None or named is not None)


def _said_one_based(columns: CallColumns) -> bool:
    return columns.span == 1 and (columns.options.coordinates == "one-based" or "merged" in columns.file_name)


def _level_agrees(columns: CallColumns) -> bool:
    methylated = columns["methylated"]
    return columns.mostly(counts.agrees(columns, methylated, methylated + columns["unmethylated"]))


def _counts_add_up(columns: CallColumns) -> bool:
    (_, total), *_ = counts.of_each_sample(columns)
    return columns.mostly((total >= columns["total"] / 2) | columns["total"].is_null())


def _neither_is_a_total(columns: CallColumns) -> bool:
    """Two counts are the methylated and the unmethylated reads only if each is sometimes the larger."""
    first, second = columns["methylated"], columns["unmethylated"]
    is_end = columns.mostly((first >= columns["start"]) & (first > 100))
    return not is_end and columns.anywhere(first > second) and columns.anywhere(first < second)


def _by_span(layout: CallLayout) -> list[CallLayout]:
    """A bedGraph whose rows are single bases or whole CpGs, or one that gives a 1-based position twice."""
    return [
        replace(layout, first_base=1, when=_spans(0)),
        replace(layout, first_base=0, when=_spans(1)),
        replace(layout, first_base=0, when=_spans(2), merged=True),
    ]


CHROM = "chrom=chr(om(osome)?)?|seqnames"
COVERAGE = "chrom start end level methylated unmethylated"
BED_METHYL = "chrom start end code={} {} strand _=[\\d,.]+ _=[\\d,.]+ _ total level"
BISCUIT_CONTEXT = r"chrom start end strand=[CG] context=C\w+|NA _ _"
BISCUIT_STRANDS = r"_=C:.*,G:.*"
PB_CPG = "chrom start end level _=Total|hap[12] total methylated unmethylated"
CPG = (r"^(CG|CpG)$", "CG")
CONTEXT = "context?=(c.?)?context"  # Of a table that people add columns to.
NAMED_CPG = (r"(?i)^([ACGTN]{2}CG[ACGTN]|CG[ACGTN]?|CpG)$", "CG")
# 5mC, or all modifications of C together; with several motifs, modkit follows the code with the motif.
MODKIT_5MC = (r"^[mC](,CG,0)?$", "m (5mC) or C (from --combine-mods), as `modkit pileup` writes them")
MODBAM_5MC = (r"^(5mC|modC)$", "5mC or modC")
MODBAM_CODE = r"\d\w+[ACGTU]|mod[ACGTU]"

# The first that fits reads the file.
LAYOUTS = (
    CallLayout(
        "methylKit file",
        rf"{CHROM} start=base|start strand?=strand total=coverage level=freqC rest?=freqT {CONTEXT}",
        counts.from_level,
        named=True,
        kept=NAMED_CPG,
    ),
    CallLayout(
        "methylKit table",
        rf"{CHROM} start=start end=end strand?=strand total=coverage\d* methylated=numCs\d* unmethylated=numTs\d*",
        counts.of_each_sample,
        named=True,
    ),
    CallLayout(
        "DSS table",
        rf"{CHROM} start=pos total=N methylated=X {CONTEXT}",
        counts.of_total,
        None,
        named=True,
        kept=NAMED_CPG,
    ),
    CallLayout(
        "nanopolish frequency table",
        rf"{CHROM} start=start group=num_(motifs|cpgs)_in_group total=called_sites methylated=called_sites_methylated "
        "sequence=group_sequence",
        counts.of_group,
        0,
        named=True,
        merged=True,
    ),
    CallLayout(
        "Bismark cytosine report",
        r"chrom start strand=[+-] methylated unmethylated context=C\w+ ...",
        first_base=None,
        kept=CPG,
    ),
    CallLayout(
        "methylpy allc file",
        r"chrom start strand=[+-] context=C[ACGTN]+ methylated total _=[01] ...",
        counts.of_total,
        kept=("^CG", "CGN"),
    ),
    CallLayout(
        "dnmtools counts file",
        r"chrom start strand=[+-] context=(CpG|C[HXC]G|CHH|N)x? level total",
        counts.from_fraction,
        0,
        kept=("^CpG$", "CpG"),  # An x marks a mutated site.
    ),
    CallLayout(
        "CGmap file", r"chrom strand=[CG] start context=C\w+|-- _ level methylated total", counts.of_total, kept=CPG
    ),
    CallLayout(
        "rastair BED file",
        r"chrom start end _ level strand unmethylated methylated _=\d+ _=\d+ _=\d+ _=.+/.+ ...",
        counts.from_corrected_level,
        0,
    ),
    CallLayout("pb-CpG-tools BED file", f"{PB_CPG} _", counts.from_model_score, 0, merged=True),
    CallLayout("pb-CpG-tools BED file", f"{PB_CPG} _ _", first_base=0, merged=True),
    *(
        CallLayout("modbam2bed file", BED_METHYL.format(MODBAM_CODE, "score") + more, rule, 0, kept=MODBAM_5MC)
        for more, rule in (
            (" unmethylated methylated _ _ other", counts.of_both),
            (" unmethylated methylated ...", counts.of_both),
            ("", counts.from_valid_share),
        )
    ),
    CallLayout(
        "modkit bedMethyl file", BED_METHYL.format(".*", "_") + " methylated ...", counts.of_total, 0, kept=MODKIT_5MC
    ),
    CallLayout("bedMethyl file", BED_METHYL.format(".*", "_"), counts.from_level, 0),
    CallLayout(
        "bedMethyl file", BED_METHYL.format(".*", "_") + " _=[A-Z]+ _ _", counts.from_level, 0
    ),  # With genotypes.
    CallLayout(
        "methylKit tabix file",
        "chrom start end strand | total methylated unmethylated",
        counts.of_each_sample,
        when=_counts_add_up,
    ),
    CallLayout("Biscuit BED file", f"{BISCUIT_CONTEXT} level total", counts.from_fraction, 0, kept=CPG),
    CallLayout("Biscuit BED file", f"{BISCUIT_CONTEXT} level methylated unmethylated", first_base=0, kept=CPG),
    CallLayout(
        "Biscuit merged BED file",
        f"chrom start end level total {BISCUIT_STRANDS}",
        counts.from_fraction,
        0,
        merged=True,
    ),
    CallLayout("Biscuit merged BED file", f"{COVERAGE} {BISCUIT_STRANDS}", first_base=0, merged=True),
    CallLayout("Bismark coverage file", COVERAGE, when=_spans(0)),
    CallLayout("MethylDackel bedGraph", COVERAGE, first_base=0, merged=True, when=_spans(2)),
    CallLayout("MethylDackel bedGraph", COVERAGE, first_base=0, when=_said_zero_based),
    CallLayout("Bismark merged-CpG coverage file", COVERAGE, merged=True, when=_said_one_based),
    CallLayout(
        "six columns",
        COVERAGE,
        when=_spans(1),
        refusal="six columns with end = start + 1 may be Bismark's merged CpGs, or the calls of MethylDackel or "
        "Biscuit. Give --coordinates one-based for Bismark, or --coordinates zero-based for the others.",
    ),
    CallLayout(
        "regions",
        COVERAGE,
        when=_level_agrees,
        refusal="these calls are not at single CpGs. Give the file of the CpG context.",
    ),
    *(
        layout
        for name, columns in (
            ("Biscuit BED file", r"chrom start end level=[01][.,]\d+|\. total"),
            ("bedGraph of depth and fraction", r"chrom start end total level=[01][.,]\d+"),
        )
        for layout in _by_span(CallLayout(name, columns, counts.from_fraction))
    ),
    CallLayout(
        "five-column coverage file", "chrom start level methylated unmethylated", first_base=None, when=_level_agrees
    ),
    CallLayout("bedGraph of counts", "chrom start methylated unmethylated", first_base=None, when=_neither_is_a_total),
    CallLayout(
        "bedGraph of levels",
        "chrom start end level",
        when=_spans(0, 1, 2),
        refusal="this bedGraph has no read counts. Give Bismark's .cov file, or MethylDackel's default bedGraph.",
    ),
)

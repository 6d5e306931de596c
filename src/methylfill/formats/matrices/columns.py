"""Work out what each column of a matrix holds, from its name and its first cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Floats
from methylfill.core.limits import check_size
from methylfill.core.phrases import listing
from methylfill.formats.matrices.long_form import MOST_VALUE_COLUMNS, RESHAPED_COLUMN, SAMPLE_COLUMN, VALUE_COLUMN
from methylfill.formats.matrices.statistics import find_statistics
from methylfill.formats.options import ReadOptions
from methylfill.formats.samples.traits import words
from methylfill.text.layout import PROBE_ID
from methylfill.text.numbers import MISSING, is_fraction, is_number

Cells = Callable[[int], Sequence[str]]  # The first cells of a column.
SIGNAL_OFFSET = 100
ZERO_OR_ONE = {"0", "1", "0.0", "1.0"}


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.DOTALL)


def _suffix(text: str) -> re.Pattern[str]:
    """R and pandas add a number to a name that repeats."""
    return _pattern(rf"(?P<sample>.*?)(?:^|[\s._:-]+)(?:{text})(?:\.+\d+)?")


ID_NAMES = r"(probe|cpg|ilmn|target|site)[\W_]*(id|name)?|id[\W_]?ref|(composite.element|hybridization).ref"
ID_NAME = _pattern(ID_NAMES)
MATRIX_CELL = f"{ID_NAMES}|{PROBE_ID.pattern}"
INDEX_NAME = _pattern(r"|unnamed:.\d+|x(\.\d+)?|\.\.\.\d+|v1|column_?\d+|level_0|_*index(_level_\d+__)?|row(.?names)?")
CHROM_NAME, POS_NAME = _pattern(r"chr(om(osome)?)?|seqnames"), _pattern(r"pos(ition)?")
START_NAME, END_NAME, WIDTH_NAME = _pattern("start"), _pattern("end"), _pattern("width")
ANNOTATION_NAME = _pattern(
    r"chr(om(osome)?)?(_\d+|_hg\d+)?|seqnames|pos(ition)?|(start|end)(_hg\d+)?|width|strand(_\w+)?|mapinfo|name|index"
    r"|(genomic_)?coordinate(_\d+)?|(genome_)?build|(probe.?id|address)_?[ab]?(_id)?|(ucsc|gencode|hmm|regulatory)\w*_.*"
    r"|relation_to.*|gene(_?(id|symbol|name|type))?|symbol|enhancer|dhs|dmr|phantom\w*|probe_(snps\w*|type)"
    r"|(random|methyl\d+)_loci|next_base|color_channel|(distance|position)_to_tss|(tss|cgi)_coordinate"
    r"|dist(ance)?[\W_]?(to)?[\W_]?(tss|gene|cgi|island)|gene[\W_]?(region|group)|feature|cgi"
    r"|transcript(_?id)?|entrez\w*|cpg_(chrm|beg|end)|(infinium_)?design(_type)?|mapq\w*|n_?(cpgs?|probes|samples)"
)
SHEET_COLUMN = _pattern(
    r"(age|sex|gender|platform|tissue|sentrix|diagnosis|disease)( .*)?|basename|sample (group|plate)"
)
FLAG_NAME = _pattern(r"(is|in|on|has)[\W_].+|(.+[\W_])?(mask(ed)?|flag)([\W_].+)?|significant|enhancer|dhs")
_DETECTION = r"(detection|det|poobah|pneg)[\s._-]*p([\s._-]*val(ue)?s?)?|poobah|pneg_ecdf"
DETECTION = _pattern(rf"(?<![a-z])({_DETECTION})(?![a-z])")
_P_VALUE = rf"{_DETECTION}|p[\s._-]*val(ue)?s?"
P_VALUE = _suffix(_P_VALUE)
P_VALUE_FIRST = _pattern(rf"(?:{_P_VALUE})[\s._:-]+(?P<sample>.+)")
_SIGNAL = r"([\s._-]*(signal|intensity))?"
UNMETHYLATED = _suffix(rf"un[\s._-]?meth(ylated)?{_SIGNAL}|signal[\s._]?a")
METHYLATED = _suffix(rf"meth(ylated)?{_SIGNAL}|signal[\s._]?b")
AVERAGE_BETA = _suffix(r"avg[\s._]beta")
BETA = _suffix(r"(avg[\s._])?beta([\s._]?values?)?")
# What methylprep and the like write beside a sample's betas.
OTHER_MEASURE = _suffix(r"c?m[\s._-]?val(ue)?s?|(noob[\s._-])?(un)?meth|coverage|depth|n?beads")
BEAD_STATISTIC = _pattern(r".*\.(intensity|(avg_nbeads|bead_stderr|nbeads)(_[ab])?|signal_(red|grn|cy[35]))")


@dataclass
class Plan:
    """Column numbers by role. `values`, `unmethylated` and `p_values` run parallel to `samples`, or are empty."""

    ids: list[int]  # The probe id, or a chromosome and a position.
    samples: list[str] = field(default_factory=list)
    values: list[int] = field(default_factory=list)  # Betas, or methylated signals.
    unmethylated: list[int] = field(default_factory=list)
    p_values: list[int | None] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    wordy: list[int] = field(default_factory=list)  # Only words so far.
    labels: list[int] = field(default_factory=list)  # These may name each row's sample.
    has_statistics: bool = False
    poobah: bool = False  # Whether the p-values are pOOBAH's.
    blank: list[int] = field(default_factory=list)  # No name and no cells so far.

    def betas(self, read: Callable[[list[int]], Floats], options: ReadOptions, samples: slice) -> tuple[Floats, int]:
        """These samples' values, and how many failed detection. `read` gives a new array with a row per column."""
        values, failures = read(self.values[samples]), 0
        if self.unmethylated:
            # Background correction can leave a signal below zero.
            methylated, unmethylated = values.clip(0).astype(np.float64), read(self.unmethylated[samples]).clip(0)
            with np.errstate(invalid="ignore"):
                values = (methylated / (methylated + unmethylated + SIGNAL_OFFSET)).astype(np.float32)
        tested = {row: column for row, column in enumerate(self.p_values[samples]) if column is not None}
        if tested:
            for row, p_values in zip(tested, read(list(tested.values())), strict=True):
                failed = (p_values > np.float32(options.detection_limit(poobah=self.poobah))) & ~np.isnan(values[row])
                values[row, failed] = np.nan
                failures += int(np.count_nonzero(failed))
        return values, failures


def are_probes(cells: Sequence[str]) -> bool:
    """By a spread of at most a few hundred, since there may be millions."""
    spread = [cell for cell in cells[:: max(1, len(cells) // 200)] if cell not in MISSING]
    return 2 * sum(PROBE_ID.fullmatch(cell) is not None for cell in spread) > len(spread)


def samples_in_rows(names: Sequence[str], cells: Cells, options: ReadOptions) -> bool:
    if options.samples_in != "auto":
        return options.samples_in == "rows"
    headed_by_probes = are_probes(names[1:]) or (
        any(map(PROBE_ID.fullmatch, names[:300])) and not ID_NAME.fullmatch(names[0])
    )
    return headed_by_probes and not any(
        are_probes(cells(number)) for number in {0, min(1, len(names) - 1), len(names) - 1}
    )


def _present(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell not in MISSING]


def is_text(cells: Sequence[str]) -> bool:
    """Words only: one number among them makes this a sample with faults."""
    words = (not is_number(cell) and not re.match(r"\W?\d*[.,]\d", cell) for cell in cells if cell not in MISSING)
    return next(words, False) and all(words)


def _is_annotation(name: str, cells: Sequence[str]) -> bool:
    """A sample may have such a name too, but then it has values like a sample's."""
    if any(map(is_fraction, cells)):
        return False
    if not ANNOTATION_NAME.fullmatch(name):
        return (
            FLAG_NAME.fullmatch(name) is not None
            and bool(set(cells) & ZERO_OR_ONE)
            and set(_present(cells)) <= ZERO_OR_ONE
        )
    return (
        not _present(cells)
        or not set(_present(cells)) <= ZERO_OR_ONE
        or bool(CHROM_NAME.match(name) or WIDTH_NAME.match(name))
    )


def is_row_number(name: str, cells: Sequence[str]) -> bool:
    if not cells or not all(cell.isdecimal() for cell in cells) or len(set(cells)) < len(cells):
        return False
    counts_up = [int(cell) for cell in cells] == list(range(int(cells[0]), int(cells[0]) + len(cells)))
    return (counts_up and len(cells) > 3) or (INDEX_NAME.fullmatch(name) is not None and (len(cells) > 2 or not name))


def has_probe_values(names: Sequence[str], cells: Cells) -> bool:
    """Whether a table is a matrix at all, and not a sample sheet, a list of probes or their annotation."""
    if are_probes(names):
        return True
    edges = {*range(min(4, len(names))), len(names) - 1}
    ids = {number for number in edges if are_probes(cells(number))}
    others = (number for number in range(len(names)) if number not in ids)
    return bool(ids) and any(
        not is_text(cells(number)) and not ANNOTATION_NAME.fullmatch(names[number]) for number in others
    )


def _refuse_sheet(label: str, names: Sequence[str]) -> None:
    """For a table with no probe ids that we know."""
    if any(map(ID_NAME.fullmatch, names)) or any(map(CHROM_NAME.fullmatch, names)):
        return
    traits = [name for name in names if SHEET_COLUMN.fullmatch(words(name))]
    if traits or any(map(SAMPLE_COLUMN.fullmatch, names[:2])):
        raise MethylfillError(
            f"{label}: this table describes samples ({listing(filter(None, names))}), and has no probe ids. Give a "
            "sample sheet as --samples, beside a matrix of betas. If the columns are your own CpGs, give "
            "--samples-in rows."
        )


def _id_columns(label: str, names: Sequence[str], cells: Cells) -> list[int]:
    def named(pattern: re.Pattern[str]) -> list[int]:
        return [number for number, name in enumerate(names) if pattern.fullmatch(name)][:1]

    edges = list(dict.fromkeys([*named(ID_NAME), *range(min(4, len(names))), len(names) - 1]))
    for number in edges:
        if are_probes(cells(number)):
            return [number]
    _refuse_sheet(label, names)
    if named(ID_NAME):
        return named(ID_NAME)
    if named(CHROM_NAME) and named(POS_NAME):
        return named(CHROM_NAME) + named(POS_NAME)
    if named(CHROM_NAME) and (start := named(START_NAME)):
        # Only R's ranges have a width, and they count from 1. A BED file's end is never its start.
        is_site = any(set(cells(width)) <= {"1", "2"} for width in named(WIDTH_NAME))
        if is_site or any(cells(end) == cells(start[0]) for end in named(END_NAME)):
            return named(CHROM_NAME) + start
    for number in edges:
        if is_text(cells(number)) and 2 * len(set(cells(number))) > len(cells(number)):
            return [number]
    raise MethylfillError(
        f"{label}: no column has probe ids, such as cg00000029 or chr1:10469. Add them as the first column, named "
        "probe_id. If they head the columns, give --samples-in rows."
    )


def _sample_of(name: str, *patterns: re.Pattern[str]) -> str | None:
    return next((match["sample"] for pattern in patterns if (match := pattern.fullmatch(name))), None)


def _signal_of(name: str, cells: Sequence[str]) -> tuple[re.Pattern[str], str] | None:
    """Control samples are called "methylated" too, but they have no large values."""
    for kind in (UNMETHYLATED, METHYLATED):
        if match := kind.fullmatch(name):
            stated = re.search("signal|intensity", name[match.end("sample") :], re.IGNORECASE)
            return (kind, match["sample"]) if stated or any(re.match(r"[1-9]\d\d", cell) for cell in cells) else None
    return None


def _are_detections(names: Sequence[str], cells: Cells, plan: Plan, p_values: dict[int, str]) -> bool:
    """Columns that only say "p-value" may be a test's. They are not if each sample has one, and nearly all pass."""
    if len(p_values) != len(plan.samples):
        return False
    if all(p_values.values()):
        return {_key(name) for name in p_values.values()} == {_key(name) for name in plan.samples}
    first = [cell for number in p_values for cell in cells(number) if is_number(cell)]
    passed = sum(re.match(r"<|0([.,]0*)?$|0?[.,]0[0-4]|.*[eE]-", cell) is not None for cell in first)
    return not any(p_values.values()) and not plan.has_statistics and 4 * passed >= 3 * len(first)


def _key(sample: str) -> str:
    """GEO's template has "SAMPLE 1" beside "1.Detection Pval"."""
    return words(_sample_of(sample, BETA) or sample).removeprefix("sample").strip()


def _pair_p_values(label: str, names: Sequence[str], plan: Plan, p_values: dict[int, str]) -> None:
    keys = Counter(map(_key, plan.samples))
    rows = {_key(name): row for row, name in enumerate(plan.samples) if keys[_key(name)] == 1}
    exact = {name: row for row, name in enumerate(plan.samples)}
    found = [exact.get(sample, rows.get(_key(sample))) if sample else None for sample in p_values.values()]
    # By place only if every sample has one, and no name says otherwise.
    if len(p_values) == len(plan.samples) and (len(p_values) > 1 or not any(p_values.values())):
        columns, last = list(p_values), [*plan.values[1:], len(names)]
        interleaved = all(value < column < end for value, column, end in zip(plan.values, columns, last, strict=True))
        at_end = (len(columns) == 1 or min(columns) > max(plan.values)) and not any(p_values.values())
        if (interleaved or at_end) and all(row in (None, place) for place, row in enumerate(found)):
            found = list(range(len(columns)))
    plan.p_values = [None] * len(plan.samples)
    for column, row in zip(p_values, found, strict=True):
        if row is None or plan.p_values[row] is not None:
            raise MethylfillError(
                f"{label}: the p-values in column {column + 1} ({names[column]}) belong to no one sample. "
                "Start the column's name with that of its sample, or remove it."
            )
        plan.p_values[row] = column
    plan.poobah = all("poobah" in names[column].lower() for column in p_values)


def _sort_p_values(label: str, names: Sequence[str], cells: Cells, plan: Plan, p_values: dict[int, str]) -> None:
    """Pair those of detection with their samples, and leave out the rest."""
    chosen = {number: sample for number, sample in p_values.items() if DETECTION.search(names[number])}
    if poobah := {number: sample for number, sample in chosen.items() if "poobah" in names[number].lower()}:
        chosen = poobah
    if not chosen and _are_detections(names, cells, plan, p_values):
        chosen = p_values
    plan.ignored += [names[number] for number in p_values if number not in chosen]
    if chosen:
        _pair_p_values(label, names, plan, chosen)


def check_names(label: str, samples: Sequence[str]) -> None:
    check_size(label, len(samples))
    if "" in samples:
        raise MethylfillError(f"{label}: sample {samples.index('') + 1} has values but no name. Give it one.")
    if repeated := [name for name, times in Counter(samples).items() if times > 1]:
        raise MethylfillError(f"{label}: more than one sample is named {listing(repeated)}. Give each its own name.")


def _value_columns(names: Sequence[str], cells: Cells, plan: Plan, numeric: list[int], tested: bool) -> list[int]:
    """Of the columns of numbers, those with methylation values. `tested` says whether there are p-values too."""
    if reported := [number for number in numeric if _sample_of(names[number], AVERAGE_BETA)]:
        return reported
    generic = [number for number in numeric if VALUE_COLUMN.fullmatch(names[number])]
    betas = [number for number in numeric if BETA.fullmatch(names[number])]
    if betas:
        others = [number for number in numeric if OTHER_MEASURE.fullmatch(names[number])]
        numeric, generic = ([number for number in each if number not in others] for each in (numeric, generic))
    if len(generic) == 1:
        numbered = [
            number
            for number in numeric
            if (SAMPLE_COLUMN.fullmatch(names[number]) or RESHAPED_COLUMN.fullmatch(names[number]))
            and not any(map(is_fraction, cells(number)))
        ]
        plan.labels += numbered
        if numbered or any(SAMPLE_COLUMN.fullmatch(names[number]) for number in plan.labels):
            return generic
    statistics = find_statistics(names, numeric, cells, tested=tested)
    plan.has_statistics = bool(statistics)
    return [number for number in numeric if number not in statistics]


def plan_columns(label: str, names: Sequence[str], cells: Cells) -> Plan:
    check_size(label, len(names) // 4)  # Before any work on each column; a sample may have several.
    plan, numeric = Plan(_id_columns(label, names, cells)), []
    p_values: dict[int, str] = {}
    signals: dict[re.Pattern[str], list[tuple[str, int]]] = {METHYLATED: [], UNMETHYLATED: []}
    for number, name in enumerate(names):
        first = cells(number)
        if number in plan.ids or BEAD_STATISTIC.fullmatch(name):
            continue
        if (not name or name.startswith("Unnamed: ")) and not _present(first):
            plan.blank.append(number)
        elif (sample := _sample_of(name, P_VALUE, P_VALUE_FIRST)) is not None:
            p_values[number] = sample
        elif signal := _signal_of(name, first):
            signals[signal[0]].append((signal[1], number))
        elif is_row_number(name, first) and not SAMPLE_COLUMN.fullmatch(name):
            continue
        elif _is_annotation(name, first):
            plan.ignored += [] if are_probes(first) else [name]
            plan.labels += [number] if RESHAPED_COLUMN.fullmatch(name) else []
        elif is_text(first):
            plan.ignored += [name] if name and not are_probes(first) else []
            plan.wordy.append(number)
            plan.labels.append(number)
        else:
            numeric.append(number)
    tested = any(not DETECTION.search(names[number]) for number in p_values)
    plan.values = _value_columns(names, cells, plan, numeric, tested)
    plan.samples = [_sample_of(names[number], AVERAGE_BETA) or names[number] for number in plan.values]
    plan.ignored += [names[number] for number in sorted(set(numeric) - set(plan.values))]
    if signals[METHYLATED] + signals[UNMETHYLATED]:
        _use_signals(label, plan, signals[METHYLATED], signals[UNMETHYLATED])
    if not plan.samples:
        others = [*plan.ignored, *(names[number] for number in p_values)]
        held = f" Its columns hold statistics or annotation: {listing(others)}." if others else ""
        raise MethylfillError(f"{label}: no column holds methylation values.{held} Give a matrix of betas.")
    check_names(label, plan.samples)
    if p_values:
        _sort_p_values(label, names, cells, plan, p_values)
    if len(plan.samples) > MOST_VALUE_COLUMNS:
        plan.labels = []
    return plan


def _use_signals(
    label: str, plan: Plan, methylated: list[tuple[str, int]], unmethylated: list[tuple[str, int]]
) -> None:
    """Signals give the betas only where the file has none of its own."""
    if plan.samples:
        have = {_sample_of(name, BETA) or name for name in plan.samples}
        is_lone = any(_sample_of(name, BETA) == "" for name in plan.samples)  # With raw and corrected signals, say.
        if is_lone or len(plan.samples) >= len(methylated) or {name for name, _ in methylated} <= have:
            return
        plan.ignored += plan.samples
    if len(plan.ids) > 1:
        raise MethylfillError(f"{label}: these look like read counts. Give them as a Bismark .cov or a count table.")
    partners = dict(unmethylated)
    if unpaired := sorted(set(partners) ^ set(dict(methylated))):
        raise MethylfillError(
            f"{label}: {listing(unpaired)} must have both a methylated and an unmethylated signal. Add the column."
        )
    plan.samples = [name or "beta" for name, _ in methylated]
    plan.values = [number for _, number in methylated]
    plan.unmethylated = [partners[name] for name, _ in methylated]


@dataclass
class RowPlan:
    """The columns of a matrix that has a row per sample."""

    name: int | None
    probes: list[int]
    others: list[int]  # Age, sex and the like.


SAMPLE_NAME = _pattern(r"sample[\W_]*(id|name)?|id|name|geo_accession|gsm|basename")
TRAIT_NAME = _pattern(r"age|sex|gender|platform|group")


def plan_rows(names: Sequence[str], cells: Cells) -> RowPlan:
    known = are_probes(names)
    others = [
        number
        for number, name in enumerate(names)
        if not PROBE_ID.fullmatch(name)
        and (known or not number or SAMPLE_NAME.fullmatch(name) or TRAIT_NAME.fullmatch(name) or is_text(cells(number)))
    ]
    counters = [number for number in others if is_row_number(names[number], cells(number))]
    choices = [number for number in others if SAMPLE_NAME.fullmatch(names[number])]
    rest = [number for number in others if not TRAIT_NAME.fullmatch(names[number])]
    choices += [number for number in rest if INDEX_NAME.fullmatch(names[number]) and number not in counters]
    choices += [number for number in rest if number not in counters and len(set(cells(number))) == len(cells(number))]
    name = next(iter(choices + rest), None)
    probes = sorted(set(range(len(names))) - set(others))
    described = [number for number in others if number != name and not INDEX_NAME.fullmatch(names[number])]
    return RowPlan(name, probes, described)

"""The formats of sequencing calls. Each turns rows into the position, strand and counts of a cytosine."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.positions import chromosome_name
from methylfill.formats.matrices.columns import ID_NAME, are_probes, check_names
from methylfill.formats.naming import sample_name
from methylfill.formats.options import ReadOptions
from methylfill.text.layout import TableLayout, find_layout
from methylfill.text.numbers import GROUPED, MISSING, clean_text, to_integer
from methylfill.text.rows import Types, fault_where, parse_rows

LAST_POSITION = np.iinfo(np.int32).max - 2


def _at(number: int) -> pl.Expr:
    return pl.col(str(number))


def _integers(*numbers: int) -> Types:
    return dict.fromkeys(numbers, pl.Int64)


@dataclass(frozen=True)
class Calls:
    """A file of calls, and how to read it."""

    form: str
    layout: TableLayout
    types: Types
    pos: pl.Expr  # 1-based
    counts: list[tuple[pl.Expr, pl.Expr]]  # Methylated and total, for each sample.
    stranded: bool  # Whether `pos` is already the C of the plus strand.
    chrom: pl.Expr = field(default_factory=lambda: _at(0))
    wanted: pl.Expr | None = None
    names: list[str] | None = None
    expected: str = "a chromosome, a position, and read counts that agree"

    @property
    def samples(self) -> list[str]:
        return self.names or [sample_name(self.layout.source)]

    def read(self) -> Iterator[tuple[str, NDArray[np.int32], NDArray[np.uint32]]]:
        """Runs of one chromosome's covered calls: positions, and counts as samples × (methylated, total) × calls."""
        for runs in parse_rows(self.layout, self.types, self._convert):
            yield from runs

    def _convert(self, frame: pl.DataFrame) -> list[tuple[str, NDArray[np.int32], NDArray[np.uint32]]]:
        frame = frame if self.wanted is None else frame.filter(self.wanted)
        counts = {f"{side}{n}": pair[side == "t"] for n, pair in enumerate(self.counts) for side in "mt"}
        frame = frame.select("line", chrom=self.chrom, pos=self.pos, **counts)
        right = [pl.col(f"m{n}").is_between(0, pl.col(f"t{n}")) for n in range(len(self.counts))]
        right += [pl.col("pos").is_between(1, LAST_POSITION), pl.col("chrom").is_not_null()]
        wrong = ~pl.all_horizontal(right).fill_null(False)
        fault_where(frame, wrong, f"a row of a {self.form} needs {self.expected}. Correct it, or copy the file again.")
        frame = frame.filter(pl.any_horizontal(pl.col(r"^t\d+$") > 0))
        runs, one_chromosome = [], frame.height and (frame["chrom"] == frame["chrom"][0]).all()
        for rows in [frame] if one_chromosome else frame.partition_by("chrom"):
            if chrom := chromosome_name(rows["chrom"][0]):
                values = rows[list(counts)].to_numpy().T.clip(0, 1 << 30).astype(np.uint32)
                runs.append((chrom, rows["pos"].to_numpy().astype(np.int32), values.reshape(-1, 2, rows.height)))
        return runs


def _like(layout: TableLayout, *patterns: str) -> bool:
    """Whether most of the first rows start with cells like these. The reader names the line of any other."""
    shapes = [re.compile(pattern) for pattern in patterns]
    fitting = sum(all(map(re.Pattern.fullmatch, shapes, row, strict=False)) for row in layout.rows)
    return layout.width >= len(patterns) and 2 * fitting > len(layout.rows)


WHOLE, NUMBER, ANY = rf"(\d+|{GROUPED})([.,]0+)?|\d(\.\d+)?e\+\d+", r"[\d.,eE+-]+|(?i:nan?)", r".*"


def _bare_bedgraph(layout: TableLayout, options: ReadOptions) -> None:
    if layout.names is None and layout.width == 4 and _like(layout, ANY, WHOLE, WHOLE, NUMBER):
        raise layout.source.error(
            "this bedGraph has no read counts. Give Bismark's .cov file, or MethylDackel's default bedGraph."
        )


def _six_columns(layout: TableLayout, options: ReadOptions) -> Calls | None:
    if any(any(row[6:]) for row in layout.rows) or not _like(layout, ANY, WHOLE, WHOLE, NUMBER, WHOLE, WHOLE):
        return None
    source = layout.source
    ends = pl.DataFrame({"1": layout.cells(1), "2": layout.cells(2)})
    spans = ends.select(to_integer(_at(2)) - to_integer(_at(1))).to_series().drop_nulls().to_list()
    span = max(set(spans), key=spans.count, default=0)
    track = next((line for line in layout.above if line.startswith("track")), "")
    name = source.file_name.lower()
    if span not in (0, 1, 2) or re.search(r"\bCH[GH] ", track) or ".gpc." in name:
        raise source.error("these calls are not at single CpGs. Give the file of the CpG context.")
    zero_based = span == 2 or options.coordinates == "zero-based"
    if span == 1 and options.coordinates == "auto":
        zero_based = bool(track) or re.search(r"\.(bedgraph|zero\.cov)", name) is not None
        if not zero_based and "merged" not in name:
            raise source.error(
                "six columns with end = start + 1 may be Bismark's merged CpGs or MethylDackel's calls. Give "
                "--coordinates one-based for Bismark, or --coordinates zero-based for MethylDackel."
            )
    zero_based &= span > 0
    form = (
        "MethylDackel bedGraph"
        if zero_based
        else "Bismark merged-CpG coverage file"
        if span
        else "Bismark coverage file"
    )
    pos = pl.when(_at(2) - _at(1) == span).then(_at(1) + int(zero_based))
    # The percentage is not needed, but shows whether the counts are the ones we take them for.
    total = _at(4) + _at(5)
    agreeing = pl.when(((100 * _at(4) - _at(3) * total).abs() <= 1.01 * total).fill_null(True) | (total == 0)).then(
        total
    )
    return Calls(
        form,
        layout,
        {**_integers(1, 2, 4, 5), 3: pl.Float32},
        pos,
        [(_at(4), agreeing)],
        stranded=span > zero_based,
        expected=f"end = start + {span}, then a percentage and the methylated and unmethylated counts that give it",
    )


def _plus_strand(pos: pl.Expr, strand: pl.Expr) -> pl.Expr:
    return pos - strand.str.strip_chars().is_in(["-", "R"]).cast(pl.Int64)


def _cytosine_report(layout: TableLayout, options: ReadOptions) -> Calls | None:
    if not _like(layout, ANY, WHOLE, "[+-]", WHOLE, WHOLE, r"C\w+"):
        return None
    counts, wanted = [(_at(3), _at(3) + _at(4))], _at(5).str.strip_chars().is_in(["CG", "CpG"])
    pos = _plus_strand(_at(1), _at(2))
    return Calls("Bismark cytosine report", layout, _integers(1, 3, 4), pos, counts, True, wanted=wanted)


def _bed_methyl(layout: TableLayout, options: ReadOptions) -> Calls | None:
    if layout.width == 10 and layout.separator == "\t":  # Older versions put spaces between the counts.
        rows = [[*row[:9], *row[9].split()] for row in layout.rows]
        width = max(map(len, rows), default=0)
        layout = replace(layout, rows=rows, width=width, prepare=lambda block: block.replace(b" ", b"\t"))
    if not _like(layout, ANY, WHOLE, WHOLE, ANY, ANY, r"[+.-]", WHOLE, WHOLE, ANY, WHOLE, NUMBER):
        return None
    pos = _plus_strand(_at(1) + 1, _at(5))
    if layout.width == 11:  # ENCODE's has no count of modified reads, and no code.
        counts = [((_at(9) * _at(10) / 100).round().cast(pl.Int64, strict=False), _at(9))]
        return Calls("bedMethyl file", layout, {**_integers(1, 9), 10: pl.Float64}, pos, counts, True)
    # 5mC, or all modifications of C together; with several motifs, the code is followed by the motif.
    wanted = _at(3).str.contains(r"^[mC](,CG,0)?$")
    return Calls("modkit bedMethyl file", layout, _integers(1, 9, 11), pos, [(_at(11), _at(9))], True, wanted=wanted)


def _methylkit(layout: TableLayout, options: ReadOptions) -> Calls | None:
    names = [name.lower() for name in layout.names or []]
    if not {"chr", "base", "strand", "coverage", "freqc"} <= set(names):
        return None
    chrom, base, strand, total, percent = map(names.index, ("chr", "base", "strand", "coverage", "freqc"))
    counts = [((_at(total) * _at(percent) / 100).round().cast(pl.Int64, strict=False), _at(total))]
    types: Types = {**_integers(base, total), percent: pl.Float64}
    return Calls("methylKit file", layout, types, _plus_strand(_at(base), _at(strand)), counts, True, _at(chrom))


def _count_table(layout: TableLayout, options: ReadOptions) -> Calls | None:
    if not layout.names or not layout.rows or not all(re.fullmatch(r".+:\d+", cell) for cell in layout.cells(0)[:5]):
        return None
    cells = [cell for row in layout.rows for cell in row[1:] if cell not in MISSING]
    pairs = [(int(pair[1]), int(pair[2])) for cell in cells if (pair := re.fullmatch(r"(\d+), ?([1-9]\d*|0)", cell))]
    # Betas with a decimal comma look the same, but for the first number: it is never above 1, and 1,0 is no count.
    if 10 * len(pairs) < 9 * len(cells) or options.values != "beta" or not any(1 <= m <= total for m, total in pairs):
        return None
    columns = [number for number, name in enumerate(layout.names) if number and (name or any(layout.cells(number)))]
    names = [layout.names[number] for number in columns]
    check_names(layout.source.label, names)

    def counts(number: int) -> tuple[pl.Expr, pl.Expr]:
        pair = clean_text(_at(number)).fill_null("0,0").str.splitn(",", 2).struct
        methylated, total = (pair[side].str.strip_chars().cast(pl.Int64, strict=False) for side in (0, 1))
        return methylated, total

    place = _at(0).str.strip_chars().str.extract_groups(r"^(.+):(\d+)$").struct
    return Calls(
        "count table",
        layout,
        {},
        place[1].cast(pl.Int64, strict=False),
        [counts(number) for number in columns],
        stranded=False,
        chrom=place[0],
        names=names,
        expected="chr:pos, then `methylated,total` or NA for each sample, with methylated at most total",
    )


Recogniser = Callable[[TableLayout, ReadOptions], Calls | None]
WITH_HEADER: tuple[Recogniser, ...] = (_methylkit, _count_table)
WITHOUT_HEADER: tuple[Recogniser, ...] = (_cytosine_report, _bed_methyl, _six_columns, _bare_bedgraph)


def recognise_calls(layout: TableLayout, options: ReadOptions) -> Calls | None:
    def first(recognisers: tuple[Recogniser, ...], layout: TableLayout) -> Calls | None:
        return next(filter(None, (recognise(layout, options) for recognise in recognisers)), None)

    names = layout.names
    if names and (calls := first(WITH_HEADER, layout)):
        return calls
    if layout.width < 4 or are_probes(layout.cells(0)) or (names and ID_NAME.fullmatch(names[0])):
        return None
    # The first row was taken for a header. It is one only if someone added it.
    return first(
        WITHOUT_HEADER,
        find_layout(layout.source, "", headed=False) if names and re.fullmatch(WHOLE, names[1]) else layout,
    )

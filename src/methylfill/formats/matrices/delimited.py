"""Matrices in text: TSV, CSV, worksheets, GenomeStudio reports and GDC files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import ALL, Floats
from methylfill.formats.matrices.columns import ID_NAME, Plan, RowPlan, plan_columns, plan_rows, samples_in_rows
from methylfill.formats.matrices.headers import with_one_header
from methylfill.formats.matrices.joining import join_cpgs, join_samples
from methylfill.formats.matrices.marks import is_signed, require_marks
from methylfill.formats.matrices.matrix import finish_columns, finish_rows, holds_fraction, probe_ids, unguarded
from methylfill.formats.naming import sample_name
from methylfill.formats.options import ReadOptions
from methylfill.text.layout import TableLayout, header_names, is_comment, split_rows
from methylfill.text.numbers import GROUPED
from methylfill.text.rows import Types, fault_where, parse_numbers, parse_rows


def _types(layout: TableLayout, plan: Plan) -> Types:
    types: dict[int, type[pl.DataType]] = dict.fromkeys(plan.values + plan.unmethylated, pl.Float32)
    if plan.unmethylated:
        signals = {row[number] for row in layout.rows for number in types}
        long = [cell for cell in signals if len(cell) > 3 and cell[0].isdigit()]
        if long and all(re.fullmatch(GROUPED, cell) for cell in long):  # 5,432 is no fraction here.
            types = dict.fromkeys(types, pl.Int32)
    return types | {number: pl.Float32 for number in plan.p_values if number is not None}


def _cpgs_in_rows(layout: TableLayout, names: list[str], form: str, options: ReadOptions) -> Dataset:
    source = layout.source
    plan = plan_columns(source.label, names, layout.cells)
    if layout.short_header and plan.ids == [0] and ID_NAME.fullmatch(names[1]):
        raise source.error("the rows have one cell more than the header. Give every sample a name.", layout.start)

    def convert(frame: pl.DataFrame) -> tuple[pl.DataFrame, Floats, int]:
        frame = frame.with_columns(probe_ids([pl.col(str(number)) for number in plan.ids]))
        fault_where(frame, pl.col("probe_id").is_null(), "this row has no probe id. Add it, or remove the row.")
        for number in plan.blank:
            filled = pl.col(str(number)).str.strip_chars() != ""
            fault_where(frame, filled, f"column {number + 1} has a value but no name. Give it one.")
        for number in plan.wordy:
            mixed = f"column {names[number]} has a value here, and text above. Write NA for a missing value."
            fault_where(frame, holds_fraction(pl.col(str(number))), mixed)

        def read(numbers: list[int]) -> Floats:
            return frame[[str(number) for number in numbers]].to_numpy(writable=True).T.astype(np.float32, copy=False)

        return frame.select("probe_id", *map(str, plan.labels)), *plan.betas(read, options, ALL)

    schema = dict.fromkeys(["probe_id", *map(str, plan.labels)], pl.String)
    texts, failures = [pl.DataFrame(schema=schema)], []

    def parts() -> Iterator[Floats]:
        for text, values, failed in parse_rows(layout, _types(layout, plan), convert):
            texts.append(text)
            failures.append(failed)
            yield values

    betas = join_cpgs(source.label, len(plan.samples), parts())
    ids, *labels = map(unguarded, pl.concat(texts))
    labels = [label.alias(names[number]) for number, label in zip(plan.labels, labels, strict=True)]
    form = "signal intensities" if plan.unmethylated else form
    return finish_columns(source, form, plan, betas, ids, labels, sum(failures), options)


def _sample_rows(layout: TableLayout, plan: RowPlan, described: list[list[str]]) -> Iterator[Floats]:
    """Polars is slow on a million columns, so each row is parsed as one column instead."""
    source, width, probes = layout.source, layout.width, pl.Series(plan.probes)
    assert layout.names is not None
    assert plan.name is not None
    written = [""]

    def lines() -> Iterator[str]:
        for written[0] in islice(source.lines(), layout.start - 1, None):
            yield written[0]

    for line, _, cells in split_rows(lines(), layout.separator, layout.start, source.error):
        if is_comment(cells, width):
            continue
        if problem := layout.ragged(cells):
            raise source.error(problem, line)
        text = pl.Series(cells).gather(probes)
        values, wrong = parse_numbers(text, pl.Float32)
        if len(wrong):
            raise source.error(
                f"{text[wrong[0]][:60]!r} at {layout.names[probes[wrong[0]]]} is not a number. "
                "Correct it, or write NA for a missing value.",
                line,
            )
        described.append([*header_names([cells[plan.name]], written[0]), *(cells[number] for number in plan.others)])
        yield values.to_numpy()[None, :]


def _samples_in_rows(layout: TableLayout, names: list[str], form: str, options: ReadOptions) -> Dataset:
    source, plan = layout.source, plan_rows(names, layout.cells)
    if plan.name is None:
        raise source.error("the samples are in rows, but no column has their names. Add one, named sample_id.")
    described: list[list[str]] = []
    betas = join_samples(source.label, len(plan.probes), _sample_rows(layout, plan, described))
    columns = ["sample_id", *(names[number] for number in plan.others)]
    samples = pl.DataFrame(
        {name: [row[place] for row in described] for place, name in reversed(list(enumerate(columns)))},
        schema=dict.fromkeys(columns, pl.String),
    )
    return finish_rows(source, form, betas, samples, pl.Series(names).gather(plan.probes), options)


def read_matrix(layout: TableLayout, options: ReadOptions) -> Dataset:
    layout = with_one_header(layout)
    source, names = layout.source, layout.names
    form = "text matrix" if source.content is None else "Excel workbook"
    if names is None:
        if layout.width > 2 and any(any(row[2:]) for row in layout.rows):
            raise source.error("the header is missing. Add a first row: probe_id, then the sample names.", layout.start)
        names = ["probe_id", sample_name(source), *[""] * (layout.width - 2)][: layout.width]
        layout, form = replace(layout, names=names), "two columns (GDC)"
    elif any(name.endswith(".AVG_Beta") for name in names[:100]):
        form = "GenomeStudio report"
    if layout.empty:
        raise source.error("there is a header, but no rows of values. Check the step that made the file.")
    read = _samples_in_rows if samples_in_rows(names, layout.cells, options) else _cpgs_in_rows
    signs = []

    def look_for_signs(block: bytes) -> bytes:
        signs.append(is_signed(block))
        return layout.prepare(block)

    dataset = read(replace(layout, prepare=look_for_signs), names, form, options)
    return require_marks(source, dataset, options, is_filled=any(signs))

"""Find an R file's one object with methylation values, and the table of its samples."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from methylfill.core import grid, progress
from methylfill.core.dataset import Dataset
from methylfill.core.phrases import listing
from methylfill.core.spool import Spool
from methylfill.formats.containers import R_WORKSPACE
from methylfill.formats.matrices.columns import has_probe_values
from methylfill.formats.matrices.frames import Columns, read_typed_table
from methylfill.formats.naming import sample_name
from methylfill.formats.r.experiments import Experiment, read_experiment
from methylfill.formats.r.objects import RValue
from methylfill.formats.r.parser import FAULTS, parse
from methylfill.formats.r.tables import FrameColumns, Matrix, MatrixColumns
from methylfill.formats.reader import DataFile, Reading
from methylfill.formats.samples.sheet import match_names
from methylfill.formats.samples.traits import normalise_traits

type Found = dict[str, Experiment | Columns]  # By what R would call each.

DEEPEST_LIST = 3
BETAS = re.compile(r"(.*\$)?betas?", re.IGNORECASE)


def _search(file: DataFile, name: str, value: RValue, depth: int = 0) -> Iterator[tuple[str, Experiment | Columns]]:
    if found := Experiment.of(file, value) or FrameColumns.of(file, value):
        yield name, found
    elif matrix := Matrix.of(value):
        names = matrix.column_names.strings() or [sample_name(file)] * (matrix.width == 1)
        if matrix.row_names and names:
            yield name, MatrixColumns(file, matrix.row_names.series(), [each or "" for each in names], matrix.columns)
    elif depth < DEEPEST_LIST and not value.is_environment:
        for number, (part, each) in enumerate(value.items(), 1):
            yield from _search(file, f"{name}${part or number}".removeprefix("$"), each, depth + 1)


@contextmanager
def _opened(file: DataFile) -> Iterator[tuple[Found, Found]]:
    """The objects that have methylation values, and the other tables."""
    with Spool(2 * grid.MEMORY_CELLS) as spool:
        value = RValue.of(parse(file, spool))
        try:
            found = dict(_search(file, "", value, -file.magic.startswith(R_WORKSPACE)))
            data = {
                name: each
                for name, each in found.items()
                if isinstance(each, Experiment) or (each.names and has_probe_values(each.names, each.cells))
            }
            yield data, {name: each for name, each in found.items() if name not in data}
        except (*FAULTS, pl.exceptions.PolarsError) as fault:
            reason = str(fault).partition("\n")[0]
            raise file.error(f"an object in this R file is damaged ({reason}). Copy or save it again.") from fault


def _choose(file: DataFile, data: Found, others: Found) -> str:
    names = list(data)
    if not names and len(others) == 1:
        return next(iter(others))  # Its ids may be the user's own. If not, its reader says what it lacks.
    if not names:
        raise file.error(
            "this R file has no matrix, data frame or SummarizedExperiment whose rows and columns are named by probe "
            "and by sample. In R, set rownames() and colnames() of the betas, and save them with saveRDS."
        )
    if len(chosen := names if len(names) == 1 else list(filter(BETAS.fullmatch, names))) != 1:
        raise file.error(
            f"this R file has several objects with a value per probe: {listing(names, 10)}. "
            "In R, save the one that you mean with saveRDS."
        )
    return chosen[0]


def _described(file: DataFile, dataset: Dataset, table: pl.DataFrame, rows: dict[str, int]) -> Dataset:
    names = dataset.samples["sample_id"]
    columns = [column.gather([rows[name] for name in names]) for column in table if column.name not in dataset.samples]
    stated = normalise_traits(file.label, pl.DataFrame([names, *columns]), strict=False)
    return replace(dataset, samples=dataset.samples.with_columns(stated))


def _with_sample_table(file: DataFile, dataset: Dataset, others: Found) -> Dataset:
    """From the one data frame that has a row for every sample, by name."""
    names, fitting = dataset.samples["sample_id"].to_list(), []
    for table in (each for each in others.values() if isinstance(each, FrameColumns)):
        if len(names) <= table.height <= max(10_000, 2 * len(names)):
            columns = (column.cast(pl.String) for column in table.read(list(range(len(table.names)))))
            matches = (match_names(names, column.to_list()) for column in columns if column.is_unique().all())
            fitting += [(table, rows) for rows in matches if len(rows) == len(names)][:1]
    return _described(file, dataset, fitting[0][0].described(), fitting[0][1]) if len(fitting) == 1 else dataset


def read_r_file(file: DataFile, reading: Reading) -> Dataset:
    with progress.step(f"Reading {file.file_name}"), _opened(file) as (data, others):
        name = _choose(file, data, others)
        chosen = data.pop(name, None) or others.pop(name)
        if isinstance(chosen, Experiment):
            dataset = read_experiment(chosen, reading)
            if chosen.samples:
                listed = chosen.sample_names.strings() or dataset.samples["sample_id"].to_list()
                rows = {sample or "": row for row, sample in enumerate(listed)}
                dataset = _described(file, dataset, chosen.samples.described(), rows)
        else:
            form = "R data frame" if isinstance(chosen, FrameColumns) else "R matrix"
            dataset = read_typed_table(chosen, form, reading.options)
        dataset = _with_sample_table(file, dataset, others)
    if data:
        message = f"Only {name} of {file.file_name} was read, and not {listing(data)}."
        dataset = dataset.with_notice(f"objects:{file.file_name}", message)
    return dataset


def holds_values(file: DataFile) -> bool:
    with _opened(file) as (data, _):
        return bool(data)

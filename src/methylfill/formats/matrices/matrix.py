"""The last steps of reading any matrix."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Grid
from methylfill.core.phrases import count, listing
from methylfill.formats.matrices.columns import P_VALUE, check_names
from methylfill.formats.matrices.scale import as_betas
from methylfill.formats.options import ReadOptions
from methylfill.formats.samples.traits import normalise_traits
from methylfill.text.formulas import unguard
from methylfill.text.input_file import InputFile
from methylfill.text.numbers import clean_text, to_integer

SUMMARY_ROW = r"(?i)^((grand )?totals?|sum|mean|average|median):?$"


def probe_ids(columns: Sequence[pl.Expr]) -> pl.Expr:
    """From one column of ids, or from a chromosome and a position."""
    ids = clean_text(columns[0].cast(pl.String))
    if len(columns) > 1:
        ids = ids + ":" + to_integer(columns[1].cast(pl.String)).cast(pl.String)
    return ids.alias("probe_id")


def holds_fraction(text: pl.Expr) -> pl.Expr:
    """A column that starts with words and goes on with these is a sample, and must not be left out as a label."""
    return text.cast(pl.String).str.contains(r"^\s*0?[.,]\d+\s*$")


def unguarded(text: pl.Series) -> pl.Series:
    return text.to_frame().select(unguard(pl.first())).to_series() if text.str.starts_with("'").any() else text


def with_input(dataset: Dataset, source: InputFile, form: str) -> Dataset:
    return dataset.with_record(inputs=[{"file": source.file_name, "format": form, "samples": dataset.shape[0]}])


def finish(
    source: InputFile,
    form: str,
    betas: Grid,
    samples: pl.DataFrame,
    ids: pl.Series,
    options: ReadOptions,
    ignored: Sequence[str] = (),
    failures: int = 0,
) -> Dataset:
    """Check the names and the scale, and note what was left out."""
    if not len(ids) or not samples.height:
        raise source.error("there is a header, but no rows of values. Check the step that made the file.")
    names = samples["sample_id"].fill_null("").to_list()
    check_names(source.label, names)
    if tests := [name for name in names if P_VALUE.fullmatch(name)]:
        raise source.error(f"the row {tests[0]} holds p-values. Save the matrix with a row per CpG, or remove them.")
    if ids[0].startswith("CG"):  # As a program that puts all headers in capitals leaves them.
        ids = ids.str.replace(r"^CG(\d{5})", "cg$1")
    dataset = Dataset(betas, normalise_traits(source.label, samples, strict=False), pl.DataFrame({"probe_id": ids}))
    name, left_out = source.file_name, list(ignored)
    if len(ids) > 1 and ids.tail(1).str.contains(SUMMARY_ROW).any():
        dataset, left_out = dataset.take(cpgs=np.arange(len(ids) - 1)), [*left_out, f"the row {ids[-1]}"]
    if left_out:
        message = f"Left out of {name}, as not being methylation values: {listing(left_out)}."
        dataset = dataset.with_notice(f"left-out:{name}", message)
    if source.other_sheets:
        message = f"Only one worksheet of {name} was read, and not {listing(source.other_sheets)}."
        dataset = dataset.with_notice(f"worksheets:{name}", message)
    if failures:
        message = f"{count(failures, 'value')} in {name} failed detection (p > {options.detection_p:g}): now missing."
        dataset = dataset.with_notice(f"detection:{name}", message, "info")
    return with_input(as_betas(source, dataset, options), source, form)

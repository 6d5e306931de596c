"""The last steps of reading any matrix."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Grid, take
from methylfill.core.phrases import listing
from methylfill.core.positions import all_sites
from methylfill.core.watermark import has_watermark
from methylfill.formats.matrices.columns import P_VALUE, Plan, check_names
from methylfill.formats.matrices.detection import note_failures
from methylfill.formats.matrices.excerpt import excerpt_of
from methylfill.formats.matrices.long_form import widen
from methylfill.formats.matrices.marks import with_marks, without_marks
from methylfill.formats.matrices.scale import as_betas, scale_of
from methylfill.formats.matrices.site_names import standard_site_names
from methylfill.formats.matrices.statistics import is_statistic
from methylfill.formats.matrices.zeros import look_like_p_values, settle_zeros
from methylfill.formats.options import ReadOptions
from methylfill.formats.samples.traits import normalise_traits
from methylfill.text.formulas import unguard
from methylfill.text.input_file import InputFile
from methylfill.text.numbers import clean_text, to_integer

SUMMARY_ROW = r"(?i)^((grand )?totals?|sum|mean|average|median|sd):?$"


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


def finish_columns(
    source: InputFile,
    form: str,
    plan: Plan,
    betas: Grid,
    ids: pl.Series,
    labels: list[pl.Series],
    failures: int,
    options: ReadOptions,
) -> Dataset:
    """`finish`, for a table with CpGs in its rows. `labels` are the columns of `plan.labels`, under their names."""
    names, ignored = pl.Series(plan.samples), plan.ignored
    if len(ids) and (wide := widen(source, betas, ids, labels)):
        betas, names, ids = wide
        ignored, form = [name for name in ignored if name != names.name], "long table"
    dataset = finish(source, form, betas, names.to_frame("sample_id"), ids, options, ignored)
    return note_failures(dataset, source.file_name, failures, options.detection_limit(poobah=plan.poobah))


def finish_rows(
    source: InputFile, form: str, betas: Grid, samples: pl.DataFrame, ids: pl.Series, options: ReadOptions
) -> Dataset:
    """`finish`, for a table with samples in its rows."""
    names = samples["sample_id"].fill_null("")
    if tests := [name for name in names if P_VALUE.fullmatch(name) or is_statistic(name)]:
        raise source.error(f"the row {tests[0]} holds a statistic. Save the matrix with a row per CpG, or remove it.")
    kept = ~names.str.contains(SUMMARY_ROW)
    if kept.all() or not kept.any():
        return finish(source, form, betas, samples, ids, options)
    left_out = [f"the row {name}" for name in names.filter(~kept)]
    return finish(source, form, take(betas, kept.arg_true().to_numpy()), samples.filter(kept), ids, options, left_out)


def finish(
    source: InputFile,
    form: str,
    betas: Grid,
    samples: pl.DataFrame,
    ids: pl.Series,
    options: ReadOptions,
    ignored: Sequence[str] = (),
) -> Dataset:
    """Check the names and the scale, and note what was left out."""
    if not len(ids) or not samples.height:
        raise source.error("there is a header, but no rows of values. Check the step that made the file.")
    names = samples["sample_id"].fill_null("").to_list()
    check_names(source.label, names)
    ids = standard_site_names(source, ids, options)
    if ids[0].startswith("CG"):  # As a program that puts all headers in capitals leaves them.
        ids = ids.str.replace(r"^CG(\d{5})", "cg$1")
    dataset = Dataset(betas, normalise_traits(source.label, samples, strict=False), pl.DataFrame({"probe_id": ids}))
    name, left_out = source.file_name, list(ignored)
    if len(ids) > 1 and ids.tail(1).str.contains(SUMMARY_ROW).any():
        dataset, left_out = dataset.take(cpgs=np.arange(len(ids) - 1)), [*left_out, f"the row {ids[-1]}"]
    if left_out:
        message = f"Left out of {name}, as not being methylation values: {listing(dict.fromkeys(left_out))}."
        dataset = dataset.with_notice(f"left-out:{name}", message)
    if source.other_sheets:
        message = f"Only one worksheet of {name} was read, and not {listing(source.other_sheets)}."
        dataset = dataset.with_notice(f"worksheets:{name}", message)
    return with_input(_checked_values(source, dataset, options), source, form)


def _checked_values(source: InputFile, dataset: Dataset, options: ReadOptions) -> Dataset:
    if marked := with_marks(source, dataset, options):
        return marked
    excerpt = excerpt_of(dataset.betas)
    if has_watermark(excerpt):
        dataset = without_marks(source, dataset, options)
    named_so = re.search(r"det(ection)?[\W_]?p|p[\W_]?val|poobah", source.file_name, re.IGNORECASE) is not None
    on_array = options.zeros != "measured" and not all_sites(dataset.cpgs["probe_id"])
    if on_array and look_like_p_values(excerpt, named_so=named_so):
        raise source.error(
            "nearly all of its values are about 0, so they look like detection p-values. Give those as "
            "--detection-p-values, beside the betas. If they are betas, give --zeros measured."
        )
    scale = scale_of(source, dataset, excerpt, options)
    return as_betas(source, settle_zeros(source, dataset, excerpt, scale, options), scale, options)

"""The whole run, and the two stages that describe data. Each writes all of its files or none."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from methylfill.annotation.annotate import annotate
from methylfill.annotation.options import GenomeOptions
from methylfill.core import progress
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.formats.writing.atomic import atomic_file, atomic_folder
from methylfill.formats.writing.write import check_output, write, write_table
from methylfill.qc.filters import apply_filters
from methylfill.qc.findings import with_findings
from methylfill.qc.options import FilterOptions
from methylfill.qc.quality import Quality, check_quality
from methylfill.qc.tables import TABLES, write_tables
from methylfill.reference.load import check_reference
from methylfill.report import multiqc
from methylfill.report.options import ReportOptions, RunOptions
from methylfill.report.summary import summary_table
from methylfill.scoring.ages import FILES as AGE_FILES
from methylfill.scoring.ages import AgeTables, age_tables
from methylfill.scoring.coefficients import read_coefficients
from methylfill.scoring.locate import with_clock_sites
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.score import score_clocks
from methylfill.scoring.table import read_scores
from methylfill.stages.load import load, load_annotated

OPTIONAL_FILES = ("betas.tsv.gz", *AGE_FILES)


def qc_files(folder: Path) -> list[Path]:
    return [folder / name for name in TABLES]


def report_files(page: Path, options: ReportOptions) -> list[Path]:
    sections = [options.save_multiqc / name for name in multiqc.FILES.values()] if options.save_multiqc else []
    return [page, *filter(None, [options.save_summary]), *sections]


def run_files(outdir: Path) -> list[Path]:
    """Every file that a run may write or remove."""
    own = [outdir / name for name in ("betas.h5ad", "clocks.tsv", *OPTIONAL_FILES)]
    return [*own, *qc_files(outdir / "qc"), *report_files(outdir / "report.html", _report_options(outdir))]


def _report_options(outdir: Path) -> ReportOptions:
    return ReportOptions(save_summary=outdir / "summary.tsv", save_multiqc=outdir / "multiqc")


def run(
    inputs: Sequence[Path],
    outdir: Path,
    *,
    running: RunOptions,
    filling: FillOptions,
    scoring: ClockOptions,
    filters: FilterOptions,
    reading: ReadOptions,
    genome: GenomeOptions,
) -> tuple[Dataset, pl.DataFrame]:
    """The filled dataset, with QC's findings among its notices, and the clock scores."""
    _check_targets(run_files(outdir))
    check_reference(filling.reference)
    if scoring.coefficients:
        read_coefficients(scoring.coefficients)
    filled = fill(load_annotated(inputs, reading, genome, filters), filling)
    # QC looks only at measured values, so one look after filling serves the tables and the report alike.
    quality = check_quality(with_clock_sites(filled, genome, scoring))
    scores = score_clocks(quality.dataset, scoring, filling, genome)
    ages = age_tables(quality.dataset, scores, scoring)
    with atomic_folder(outdir) as folder:
        write(quality.dataset, folder / "betas.h5ad")
        if running.tsv:
            write(quality.dataset, folder / "betas.tsv.gz")
        write_table(scores, folder / "clocks.tsv")
        if ages:
            ages.write(folder)
        write_tables(quality, folder / "qc")
        _write_report(quality, scores, ages, folder / "report.html", _report_options(folder))
        absent = [name for name in OPTIONAL_FILES if not (folder / name).exists()]
    # An earlier run's would pass for this one's.
    for name in absent:
        (outdir / name).unlink(missing_ok=True)
    return with_findings(quality), scores


def qc(
    inputs: Sequence[Path], output: Path, filters: FilterOptions, reading: ReadOptions, genome: GenomeOptions
) -> Quality:
    _check_targets(qc_files(output))
    quality = _inspect(apply_filters(load(inputs, reading, genome), filters), genome)
    with atomic_folder(output) as folder:
        write_tables(quality, folder)
    return quality


def report(
    inputs: Sequence[Path], output: Path, options: ReportOptions, reading: ReadOptions, genome: GenomeOptions
) -> Quality:
    check_output(output, (".html", ".htm"))
    _check_targets(report_files(output, options))
    scores = read_scores(options.clock_scores) if options.clock_scores else None
    quality = _inspect(load(inputs, reading, genome), genome)
    if scores is not None and (foreign := set(scores["sample_id"]) - set(quality.samples["sample_id"])):
        raise MethylfillError(
            f"{options.clock_scores}: the sample {min(map(str, foreign))!r} is not in the matrix. "
            "Give the table that `methylfill clocks` wrote for this matrix."
        )
    ages = None if scores is None else age_tables(quality.dataset, scores)
    _write_report(quality, scores, ages, output, options)
    return quality


def _inspect(dataset: Dataset, genome: GenomeOptions) -> Quality:
    """A filled matrix keeps the annotation that it was filled with: a better one would hide what filling lacked."""
    return check_quality(dataset if dataset.record.get("stages") else annotate(dataset, genome))


def _check_targets(files: Sequence[Path]) -> None:
    """Find now what would stop the last file from moving into place, after the work and after the others."""
    for path in files:
        if path.is_dir():
            raise MethylfillError(f"{path}: is a folder, and a file must be written there. Choose another output.")
        folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not folder.is_dir():
            raise MethylfillError(f"{folder}: is a file, and a folder is needed there. Choose another output.")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise MethylfillError(f"{folder}: cannot be written. Check its permissions, or choose another output.")


def _write_report(
    quality: Quality, scores: pl.DataFrame | None, ages: AgeTables | None, page: Path, options: ReportOptions
) -> None:
    from methylfill.report.page import render

    with progress.step("Writing the report"), ExitStack() as outputs:
        outputs.enter_context(atomic_file(page)).write_text(render(quality, scores, ages), encoding="utf-8")
        if options.save_summary:
            write_table(summary_table(with_findings(quality)), outputs.enter_context(atomic_file(options.save_summary)))
        if options.save_multiqc:
            multiqc.write_multiqc(quality, outputs.enter_context(atomic_folder(options.save_multiqc)))

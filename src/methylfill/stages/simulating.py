"""The files of a simulated cohort."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from methylfill.core import progress
from methylfill.formats.writing.atomic import atomic_folder
from methylfill.formats.writing.write import check_output, write
from methylfill.simulation.cohort import Cohort
from methylfill.simulation.designs import sequenced_cohort, simulate_calls, simulate_visits
from methylfill.simulation.options import SimulateOptions
from methylfill.stages.earlier import refuse_foreign

SHEET = "samples.tsv"


def write_cohort(options: SimulateOptions, outdir: Path) -> list[str]:
    """Returns the names of the files."""
    extension = check_output(outdir / f"betas.{options.format.lstrip('.')}").lstrip(".")
    with atomic_folder(outdir) as folder, progress.step("Writing the simulated cohort"):
        cohort, sheet = DESIGNS[options.design](options, folder, extension)
        if options.truth:
            write(cohort.truth(), folder / f"truth.{extension}")
        sheet.write_csv(folder / SHEET, separator="\t")
        if options.annotation_table:
            cohort.annotation().write_csv(folder / "annotation.tsv", separator="\t")
        names = sorted(path.name for path in folder.iterdir())
        if not _holds_simulation(outdir):
            refuse_foreign([outdir / name for name in names], set())
        return names


def _write_arrays(options: SimulateOptions, folder: Path, extension: str) -> tuple[Cohort, pl.DataFrame]:
    cohort = Cohort(options)
    if options.per_platform:
        for platform in range(cohort.platforms):
            part = replace(cohort.observed(), source=None).take(*cohort.platform_members(platform))
            write(part, folder / f"platform{platform + 1}.{extension}")
    else:
        write(cohort.observed(), folder / f"betas.{extension}")
    return cohort, cohort.samples


def _write_visits(options: SimulateOptions, folder: Path, extension: str) -> tuple[Cohort, pl.DataFrame]:
    visits = simulate_visits(options)
    write(visits.first, folder / f"old_array.{extension}")
    write(visits.second, folder / f"new_array.{extension}")
    return Cohort(options), visits.sheet


def _write_reads(options: SimulateOptions, folder: Path, extension: str) -> tuple[Cohort, pl.DataFrame]:
    cohort = sequenced_cohort(options)
    for name, calls in simulate_calls(cohort, options):
        calls.write_csv(folder / f"{name}.bismark.cov", separator="\t", include_header=False)
    return cohort, cohort.samples.drop("platform")


DESIGNS = {"cohort": _write_arrays, "visits": _write_visits, "reads": _write_reads}


def _holds_simulation(folder: Path) -> bool:
    sheet = folder / SHEET
    return sheet.is_file() and re.match(rb"sample_id\t.*\nsim\d+[\t-]", sheet.read_bytes()) is not None

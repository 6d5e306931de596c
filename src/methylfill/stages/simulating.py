"""The files of a simulated cohort."""

import re
from dataclasses import replace
from pathlib import Path

from methylfill.core import progress
from methylfill.formats.writing.atomic import atomic_folder
from methylfill.formats.writing.write import check_output, write
from methylfill.simulation.cohort import Cohort
from methylfill.simulation.options import SimulateOptions
from methylfill.stages.earlier import refuse_foreign

SHEET = "samples.tsv"


def write_cohort(options: SimulateOptions, outdir: Path) -> list[str]:
    """Returns the names of the files."""
    extension = check_output(outdir / f"betas.{options.format.lstrip('.')}").lstrip(".")
    cohort = Cohort(options)
    with atomic_folder(outdir) as folder, progress.step("Writing the simulated cohort"):
        if options.per_platform:
            for platform in range(cohort.platforms):
                part = replace(cohort.observed(), source=None).take(*cohort.platform_members(platform))
                write(part, folder / f"platform{platform + 1}.{extension}")
        else:
            write(cohort.observed(), folder / f"betas.{extension}")
        if options.truth:
            write(cohort.truth(), folder / f"truth.{extension}")
        cohort.samples.write_csv(folder / SHEET, separator="\t")
        if options.annotation_table:
            cohort.annotation().write_csv(folder / "annotation.tsv", separator="\t")
        names = sorted(path.name for path in folder.iterdir())
        if not _holds_simulation(outdir):
            refuse_foreign([outdir / name for name in names], set())
        return names


def _holds_simulation(folder: Path) -> bool:
    sheet = folder / SHEET
    return sheet.is_file() and re.match(rb"sample_id\t.*\nsim\d+\t", sheet.read_bytes()) is not None

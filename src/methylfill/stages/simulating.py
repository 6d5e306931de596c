"""The files of a simulated cohort."""

from dataclasses import replace
from pathlib import Path

from methylfill.core import progress
from methylfill.formats.writing.atomic import atomic_folder
from methylfill.formats.writing.write import check_output, write
from methylfill.simulation.cohort import Cohort
from methylfill.simulation.options import SimulateOptions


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
        cohort.samples.write_csv(folder / "samples.tsv", separator="\t")
        if options.annotation_table:
            cohort.annotation().write_csv(folder / "annotation.tsv", separator="\t")
        return sorted(path.name for path in folder.iterdir())

"""The pipeline's samplesheet, which lists data files and groups them into cohorts."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from methylfill.core.errors import MethylfillError

COLUMNS = {
    "file": "A data file or folder. A relative path starts at the samplesheet's folder.",
    "cohort": "The files of a cohort are merged and filled together.",
    "samples": "The cohort's sample sheet, in place of --samples. One row of the cohort is enough.",
}
# A cohort's name names a folder, and is a cell in tables that spreadsheets open.
COHORT_PATTERN = r"^[^.=+@/\x00-\x1f\x7f-][^/\x00-\x1f\x7f]*$"
COHORT_BYTES = 100
COHORT_RULE = f"Use at most {COHORT_BYTES} bytes, no slash, and none of . = + - @ at the start."
PIPELINE_OUTPUTS = ("multiqc", "pipeline_info", "status.tsv", "clocks.tsv")
ONLY_COHORT = "all"


@dataclass
class Cohort:
    name: str
    files: dict[str, str] = field(default_factory=dict)  # Each path as written, with the row that names it.
    samples: str | None = None


def read_cohorts(sheet: Path) -> tuple[list[Cohort], list[str]]:
    """The cohorts, and a warning for each column that is not read."""
    from methylfill.formats.small_tables import read_table

    table = read_table(sheet, "|".join(COLUMNS))
    names = [name.lower() for name in table.columns]
    if names.count("file") != 1:
        raise MethylfillError(
            f"{sheet.name}: a samplesheet needs one column named 'file'. This one has: {', '.join(names)}."
        )
    cohorts: dict[str, Cohort] = {}
    for number, cells in enumerate(table.iter_rows(), 1):
        if any(cells):
            _add_row(cohorts, dict(zip(names, cells, strict=True)), f"{sheet.name}, row {number}")
    if not cohorts:
        raise MethylfillError(f"{sheet.name}: the samplesheet lists no file. Add a row for each data file.")
    ignored = [f"{sheet.name}: the column '{name}' is ignored." for name in names if name not in COLUMNS]
    return list(cohorts.values()), ignored


def _add_row(cohorts: dict[str, Cohort], row: dict[str, str], place: str) -> None:
    for column in ("file", "cohort"):
        if column in row and not row[column]:
            raise MethylfillError(f"{place}: '{column}' is empty. Fill it in, or remove the row.")
    name = row.get("cohort", ONLY_COHORT)
    if not re.fullmatch(COHORT_PATTERN, name) or len(name.encode()) > COHORT_BYTES:
        raise MethylfillError(f"{place}: '{name}' cannot name a cohort. {COHORT_RULE}")
    if name.lower() in PIPELINE_OUTPUTS:
        raise MethylfillError(
            f"{place}: '{name}' cannot name a cohort, because the pipeline writes that itself. Choose another name."
        )
    cohort = cohorts.setdefault(name.lower(), Cohort(name))
    if cohort.name != name:
        raise MethylfillError(
            f"{place}: the cohorts '{cohort.name}' and '{name}' differ only in case. Spell them alike, or rename one."
        )
    if (file := _normalised(row["file"])) in cohort.files:
        raise MethylfillError(f"{place}: {file} is already in this cohort. Remove the row.")
    cohort.files[file] = place
    if row.get("samples"):
        samples = _normalised(row["samples"])
        if cohort.samples not in (None, samples):
            raise MethylfillError(
                f"{place}: this cohort already has the sample sheet {cohort.samples}. Give each cohort one."
            )
        cohort.samples = samples


def _normalised(path: str) -> str:
    return path if "://" in path else posixpath.normpath(path)


def job_names(cohorts: Sequence[Cohort]) -> list[str]:
    """For each cohort, a distinct form of its name that schedulers accept."""
    plain = [re.sub(r"[^A-Za-z0-9_-]", "_", cohort.name) for cohort in cohorts]
    times = Counter(plain)
    return [f"{name}.{number}" if times[name] > 1 else name for number, name in enumerate(plain, 1)]

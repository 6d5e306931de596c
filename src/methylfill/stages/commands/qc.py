from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from methylfill.bridging.options import BridgeOptions
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Destination, Output, RunStep, Stage

if TYPE_CHECKING:
    from methylfill.core.dataset import Dataset

# Each is made by the function of its name in qc/tables.py.
TABLES = (
    Output("sheet", "qc/samples.tsv", "The sample sheet, with each sample's platform."),
    Output("gap_kinds", "qc/gaps.tsv", "The number of cells of each kind."),
    Output("sample_qc", "qc/sample_qc.tsv", "Each sample's gaps, sex and flags."),
    Output("cpg_qc", "qc/cpg_qc.tsv.gz", "Each CpG's gaps."),
    Output("groups", "qc/groups.tsv", "Each platform's samples, CpGs and gaps."),
    Output("overlap", "qc/overlap.tsv", "The CpGs that each pair of platforms shares."),
    Output("densities", "qc/densities.tsv", "The density of each sample's betas."),
    Output("associations", "qc/associations.tsv", "Tests of the gaps against the columns of the sheet."),
    Output("warnings", "qc/warnings.tsv", "Warnings and notes."),
)
SHIFT = Output("platform_shift", "qc/platform_shift.tsv", "How far each platform is shifted, in betas and in clocks.")
IDENTITY = Output("identity", "qc/identity.tsv", "Samples that are said to be of one person, or that look it.")
OFFSETS = Output("saved_offsets", "qc/offsets.npz", "The bridge's offsets, for --offsets.", "files", optional=True)


def _check(job: Job) -> None:
    from methylfill.formats.offsets_file import read_offsets

    if path := job[BridgeOptions].offsets:
        read_offsets(path)


def _write_offsets(dataset: Dataset, folder: Path) -> None:
    from methylfill.formats.offsets_file import write_offsets

    write_offsets(dataset.offsets, folder / Path(OFFSETS.file).name)


def _step(job: Job) -> None:
    from methylfill.bridging.findings import identity_table, shift_table
    from methylfill.quality import tables

    for output in TABLES:
        job.keep(output, getattr(tables, output.name)(job.quality()))
    job.keep(SHIFT, shift_table(job.dataset))
    job.keep(IDENTITY, identity_table(job.dataset))
    if job.dataset.offsets and not job.dataset.record["bridge"]["saved"]:
        job.keep(OFFSETS, partial(_write_offsets, job.dataset))


def _work(job: Job) -> None:
    from methylfill.quality.findings import describe_gaps

    job.load_as_filled()
    _step(job)
    job.say(*describe_gaps(job.quality()))


STAGE = Stage(
    name="qc",
    summary="Count the gaps, find platforms, their shifts and failed samples, and check the sample sheet.",
    order=60,
    work=_work,
    options=(BridgeOptions, *LOADING),
    destinations=(
        Destination("output", "The folder to write the tables into.", (*TABLES, SHIFT, IDENTITY, OFFSETS), folder=True),
    ),
    in_run=RunStep(_step, (BridgeOptions,), _check),
    example='methylfill.qc("betas.tsv", samples="samples.csv").sample_qc',
)

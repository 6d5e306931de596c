from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Destination, Output, RunStep, Stage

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


def _step(job: Job) -> None:
    from methylfill.qc import tables

    for output in TABLES:
        job.keep(output, getattr(tables, output.name)(job.quality()))


def _work(job: Job) -> None:
    from methylfill.qc.findings import describe_gaps

    job.load_as_filled()
    _step(job)
    job.say(*describe_gaps(job.quality()))


STAGE = Stage(
    name="qc",
    summary="Count the gaps, find platforms and failed samples, and check the sample sheet.",
    order=60,
    work=_work,
    options=LOADING,
    destinations=(Destination("output", "The folder to write the tables into.", TABLES, folder=True),),
    in_run=RunStep(_step),
    example='methylfill.qc("betas.tsv", samples="samples.csv").sample_qc',
)

from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Output, Stage, matrix_file

IMPORTED = Output("matrix", "imported.h5ad", "The inputs as one matrix.", "matrix")


def _work(job: Job) -> None:
    job.keeps_denoised = True
    job.keep(IMPORTED, job.load())


STAGE = Stage(
    name="import",
    summary="Read any supported files, and merge them into one matrix.",
    order=90,
    work=_work,
    options=LOADING,
    destinations=(matrix_file(IMPORTED),),
    unused=("islands",),
    function="read",
    returns=IMPORTED,
    example='methylfill.read(["450k.tsv", "epic.tsv"], samples="samples.csv").betas',
)

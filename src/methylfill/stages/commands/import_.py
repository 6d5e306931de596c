from methylfill.stages.stage import LOADING, Output, Stage, matrix_file

IMPORTED = Output("matrix", "imported.h5ad", "The inputs as one matrix.", "matrix")

STAGE = Stage(
    name="import",
    summary="Read any supported files, and merge them into one matrix.",
    order=90,
    work=lambda job: job.keep(IMPORTED, job.load()),
    options=LOADING,
    destinations=(matrix_file(IMPORTED),),
    unused=("islands",),
    function="read",
    returns=IMPORTED,
    example='methylfill.read(["450k.tsv", "epic.tsv"], samples="samples.csv").betas',
)

from functools import partial

from methylfill.formats.options import ExportOptions
from methylfill.formats.writing.write import check_layer, write
from methylfill.stages.job import Job
from methylfill.stages.stage import READING, Destination, Output, Stage

LAYER = Output("table", "layer.tsv.gz", "One layer of the matrix, a row per CpG.", "files")


def _work(job: Job) -> None:
    layer = job[ExportOptions].layer
    check_layer(job.places["output"], layer)
    job.summarise = False
    job.keep(LAYER, partial(write, job.load(), layer=layer))


STAGE = Stage(
    name="export",
    summary="Write a result's values, or their sources or errors, as a table.",
    order=91,
    work=_work,
    options=(ExportOptions, *READING),
    destinations=(Destination("output", "The file to write. Its extension names the format.", (LAYER,)),),
    unused=("islands",),
    example='methylfill.export("filled.h5ad", layer="error", output="error.tsv.gz")',
)

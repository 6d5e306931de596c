from functools import partial

from methylfill.bridging.options import BridgeOptions
from methylfill.formats.options import ExportOptions
from methylfill.formats.writing.write import check_export, write
from methylfill.stages.job import Job
from methylfill.stages.stage import READING, Destination, Output, Stage

LAYER = Output("table", "layer.tsv.gz", "One layer of the matrix, a row per CpG.", "files")


def _work(job: Job) -> None:
    export = job[ExportOptions]
    check_export(job.places["output"], export)
    job.summarise = False
    if export.layer == "harmonised":
        job.load_as_filled()
        job.bridge()
    else:
        job.keeps_denoised = True
        job.load()
    job.keep(LAYER, partial(write, job.dataset, layer=export.layer, scale=export.scale))


STAGE = Stage(
    name="export",
    summary="Write one layer of a result as a table: its values, only the measured ones, or their errors.",
    order=91,
    work=_work,
    options=(ExportOptions, BridgeOptions, *READING),
    destinations=(Destination("output", "The file to write. Its extension names the format.", (LAYER,)),),
    unused=("islands", "bridge"),
    example='methylfill.export("filled.h5ad", layer="error", output="error.tsv.gz")',
)

from functools import partial

from methylfill.core.errors import MethylfillError
from methylfill.formats.writing.write import write
from methylfill.stages.job import Job
from methylfill.stages.stage import READING, Destination, Output, Stage

ANNOTATION = Output("annotation", "annotation.tsv", "Each CpG's position and island, for --annotation.", "files")


def _work(job: Job) -> None:
    from methylfill.annotation.annotate import write_annotation

    dataset = job.load_annotated()
    if not (placed := dataset.record["annotation"]["placed"]):
        raise MethylfillError(
            "Give --annotation or --annotation-dir: none of the CpGs has a position in the annotation at hand."
        )
    job.keep(ANNOTATION, partial(write if job.places["output"].suffix == ".h5ad" else write_annotation, dataset))
    job.say(f"{placed:,} CpGs have a position")


STAGE = Stage(
    name="annotate",
    summary="Write each CpG's position and island, as a table that --annotation takes.",
    order=92,
    work=_work,
    options=READING,
    destinations=(Destination("output", "The table to write, or an .h5ad for the matrix with it.", (ANNOTATION,)),),
    example='methylfill.annotate("betas.tsv", genome="hg38", output="annotation.tsv")',
)

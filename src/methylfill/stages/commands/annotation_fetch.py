from methylfill.annotation.options import GenomeOptions
from methylfill.core.platforms import PLATFORMS
from methylfill.formats.options import ReadOptions
from methylfill.stages.job import Job
from methylfill.stages.stage import READING, Destination, Input, Output, Stage

PREPARED = Output("folder", "*.parquet", "The tables that --annotation-dir takes.", "files")


def _work(job: Job) -> None:
    from methylfill.stages.fetching import fetch

    folder = fetch(job.inputs, job.places.get("output"), job[ReadOptions], job[GenomeOptions])
    job.say(f"{folder} has: {', '.join(sorted(path.stem for path in folder.glob(PREPARED.file))) or 'nothing'}")


STAGE = Stage(
    name="annotation fetch",
    summary="Download the annotation that some platforms or data files need, for later runs without a network.",
    order=93,
    work=_work,
    inputs=Input(
        "[PLATFORM|INPUT]...", f"Data files, or any of: {', '.join(PLATFORMS)}. Default: all of those.", optional=True
    ),
    options=READING,
    destinations=(
        Destination(
            "output",
            "The folder to prepare for --annotation-dir. Default: the cache.",
            (PREPARED,),
            folder=True,
            required=False,
        ),
    ),
    unused=("samples", "ignore_extra_samples"),
    example='methylfill.annotation_fetch(["450k", "epic"], output="annotation")',
)

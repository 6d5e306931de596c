from dataclasses import dataclass

from methylfill.annotation.options import GenomeOptions
from methylfill.core.options import OptionGroup, required
from methylfill.filling.options import FillOptions
from methylfill.filling.registry import SHARDABLE
from methylfill.stages.filling_stage import unused_options
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Destination, Output, Stage

MODEL = Output("model", "model.npz", "The fitted model.", "files")
SHARDS = Output("shards", "shard-*.npz", "A stretch of the genome each.", "files")


@dataclass(frozen=True, kw_only=True)
class SplitOptions(OptionGroup):
    title = "Shards"

    shards: int = required("Into how many stretches to cut the genome.", minimum=1, maximum=9999)


def _work(job: Job) -> None:
    from methylfill.stages.shards import split

    asked, folder = job[SplitOptions].shards, job.places["output"]
    written = split(job.load_annotated(), job[FillOptions], asked, folder, job[GenomeOptions])
    job.summarise = False
    job.say(f"Wrote the model and {written} of the {asked} shards asked for to {folder}")


STAGE = Stage(
    name="shard split",
    summary="Fit boost once, and cut the matrix into shards.",
    order=120,
    work=_work,
    options=(SplitOptions, FillOptions, *LOADING),
    unused=unused_options(methods=SHARDABLE),
    destinations=(Destination("output", "The folder for the model and the shards.", (MODEL, SHARDS), folder=True),),
    example='methylfill.shard_split("betas.h5ad", shards=8, output="shards")',
)

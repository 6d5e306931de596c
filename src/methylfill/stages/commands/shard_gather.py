from dataclasses import dataclass
from pathlib import Path

from methylfill.annotation.options import GenomeOptions
from methylfill.core.options import OptionGroup, required
from methylfill.filling.options import FillOptions
from methylfill.filling.registry import SHARDABLE
from methylfill.quality.options import R2Options
from methylfill.stages.commands.shard_fill import PART
from methylfill.stages.commands.shard_split import MODEL
from methylfill.stages.filling_stage import MATRIX, check_min_r2, rate_cpgs, unused_options
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Stage, matrix_file


@dataclass(frozen=True, kw_only=True)
class GatherOptions(OptionGroup):
    title = "Shards"

    parts: Path = required(f"The folder with {MODEL.file} and every {PART.file}.")


def _work(job: Job) -> None:
    from methylfill.stages.shards import gather

    job.dataset = gather(job.load_annotated(), job[FillOptions], job[GatherOptions].parts, job[GenomeOptions])
    check_min_r2(job)
    rate_cpgs(job)
    job.keep(MATRIX, job.dataset)


STAGE = Stage(
    name="shard gather",
    summary="Put the filled shards into the matrix. Give the inputs and options of the split.",
    order=122,
    work=_work,
    options=(GatherOptions, FillOptions, R2Options, *LOADING),
    unused=unused_options(methods=SHARDABLE),
    destinations=(matrix_file(MATRIX),),
    returns=MATRIX,
    example='methylfill.shard_gather("betas.h5ad", parts="shards").write("filled.h5ad")',
)

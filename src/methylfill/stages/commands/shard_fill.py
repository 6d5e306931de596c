from dataclasses import dataclass
from functools import partial
from pathlib import Path

from methylfill.core.options import OptionGroup, required
from methylfill.stages.commands.shard_split import MODEL
from methylfill.stages.job import Job
from methylfill.stages.stage import Destination, Input, Output, Stage

PART = Output("part", "part-*.npz", "The filled cells of one shard.", "files")


@dataclass(frozen=True, kw_only=True)
class ShardOptions(OptionGroup):
    title = "Shards"

    model: Path = required(f"The {MODEL.file} of the same split.")


def _work(job: Job) -> None:
    from methylfill.stages.shards import fill_shard

    job.keep(PART, partial(fill_shard, job.inputs[0], job[ShardOptions].model))


STAGE = Stage(
    name="shard fill",
    summary="Fill one shard.",
    order=121,
    work=_work,
    inputs=Input("SHARD", "One shard from `methylfill shard split`.", many=False),
    options=(ShardOptions,),
    destinations=(Destination("output", f"The file to write, named like {PART.file}.", (PART,)),),
    example='methylfill.shard_fill("shards/shard-0001.npz", model="shards/model.npz", output="shards/part-0001.npz")',
)

"""What the stages that fill gaps share."""

from functools import partial
from typing import Any

from methylfill.filling.options import FillOptions
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Output, Stage, matrix_file

MATRIX = Output("matrix", "betas.h5ad", "The filled matrix, with each cell's source and error.", "matrix")


def fill_dataset(job: Job, kinds: int = 3) -> None:
    """Fill the first kinds of gap (sporadic, block, unshared), where no earlier stage has."""
    from methylfill.core.dataset import GAP_KINDS
    from methylfill.filling.fill import fill

    job.dataset = fill(job.dataset, job[FillOptions], GAP_KINDS[:kinds])
    job.keep(MATRIX, job.dataset)


def _work(job: Job, kinds: int) -> None:
    job.load_annotated()
    fill_dataset(job, kinds)


def filling_stage(*, kinds: int, **declared: Any) -> Stage:
    return Stage(
        work=partial(_work, kinds=kinds),
        options=(FillOptions, *LOADING),
        destinations=(matrix_file(MATRIX),),
        returns=MATRIX,
        **declared,
    )

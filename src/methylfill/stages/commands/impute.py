from methylfill.filling.options import FillOptions
from methylfill.quality.options import R2Options
from methylfill.stages.batch import BatchOptions
from methylfill.stages.filling_stage import fill_dataset, filling_stage
from methylfill.stages.job import Job
from methylfill.stages.stage import RunStep


def _check(job: Job) -> None:
    from methylfill.stages.filling import check_reference

    check_reference(job[FillOptions].reference)


STAGE = filling_stage(
    name="impute",
    summary="Fill every gap.",
    order=10,
    kinds=3,
    in_run=RunStep(fill_dataset, (FillOptions, R2Options, BatchOptions), _check),
    example='result = methylfill.impute("betas.tsv", max_error=0.1)\nresult.write("filled.h5ad")',
)

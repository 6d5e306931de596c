"""`run`: every stage that has a part in it, in order, on one reading of the data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from methylfill.core.options import OptionGroup, option
from methylfill.stages.execute import check_folders
from methylfill.stages.filling_stage import MATRIX
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Destination, Output, Stage

BETAS = Output("table", "betas.tsv.gz", "The filled betas, a row per CpG.", "matrix", optional=True)


@dataclass(frozen=True, kw_only=True)
class RunOptions(OptionGroup):
    title = "Outputs"

    tsv: bool = option(True, f"Write the filled matrix as {BETAS.file} too, beside {MATRIX.file}.")


def compose(stages: Sequence[Stage]) -> Stage:
    steps = [(stage, stage.in_run) for stage in stages if stage.in_run]
    outputs = [
        replace(output, optional=output.optional or step.optional) for stage, step in steps for output in stage.outputs
    ]
    outputs.insert(outputs.index(MATRIX) + 1, BETAS)

    def work(job: Job) -> None:
        if job[RunOptions].tsv:
            check_folders(job, [BETAS])
        for _, step in steps:
            if step.check:
                step.check(job)
        job.load_annotated()
        for _, step in steps:
            if step.check_data:
                step.check_data(job)
        from methylfill.core.reads import as_sequenced, with_values_of

        for _, step in steps:
            step.work(job)
            job.dataset = as_sequenced(job.dataset)
        matrix = with_values_of(job.kept[MATRIX.name], job.dataset)  # Later steps add to its record.
        job.keep(MATRIX, matrix)
        if job[RunOptions].tsv:
            job.keep(BETAS, matrix)

    return Stage(
        name="run",
        summary="Do everything: check quality, fill every gap, score the clocks and write a report.",
        order=0,
        work=work,
        options=(RunOptions, *dict.fromkeys(group for _, step in steps for group in step.options), *LOADING),
        destinations=(
            Destination("outdir", "The folder to write the results into.", tuple(outputs), folder=True, listed=True),
        ),
        example='results = methylfill.run("betas.tsv", samples="samples.csv", outdir="results")\nresults.scores',
    )

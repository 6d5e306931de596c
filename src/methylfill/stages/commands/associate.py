from methylfill.association.options import AssociationOptions
from methylfill.core.errors import MethylfillError
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Output, RunStep, Stage, table_file

CPG_TESTS = Output("cpg_tests", "cpg_tests.tsv", "A test of each CpG against the trait.")


def _check(job: Job) -> None:
    options = job[AssociationOptions]
    if not options.trait and (job.stage is STAGE or options.covariates):
        raise MethylfillError(
            "There is no trait to test the CpGs against. Give a column of the sample sheet as --trait."
        )


def _check_design(job: Job) -> None:
    if job[AssociationOptions].trait:
        from methylfill.association.associate import study_design
        from methylfill.core.sites import Sites

        study_design(job.dataset, Sites.of(job.dataset.cpgs), job[AssociationOptions])


def _step(job: Job) -> None:
    if not job[AssociationOptions].trait:
        return
    from methylfill.association.associate import associate
    from methylfill.association.table import describe_tests, doubts

    table, notices = associate(job.dataset, job[AssociationOptions])
    for notice in (*notices, *doubts(table)):
        job.dataset = job.dataset.with_notice(**notice)
    job.keep(CPG_TESTS, table)
    job.say(*describe_tests(table))


def _work(job: Job) -> None:
    _check(job)
    job.load_as_filled()
    _step(job)


STAGE = Stage(
    name="associate",
    summary="Test each CpG against a trait, in a way that stays valid whatever is missing or was filled.",
    order=28,
    work=_work,
    options=(AssociationOptions, *LOADING),
    destinations=(table_file(CPG_TESTS),),
    in_run=RunStep(_step, (AssociationOptions,), _check, _check_design, optional=True),
    returns=CPG_TESTS,
    example='methylfill.associate("betas.tsv", samples="samples.csv", trait="group", covariates=["age", "sex"])',
)

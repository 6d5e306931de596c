from dataclasses import fields
from typing import TYPE_CHECKING

from methylfill.association.options import CELLS, AssociationOptions, split
from methylfill.bridging.options import BridgeOptions
from methylfill.core.errors import MethylfillError
from methylfill.stages.commands.cells import CellOptions, cells_of, check_cell_reference
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Output, RunStep, Stage, table_file

if TYPE_CHECKING:
    import polars as pl

CPG_TESTS = Output(
    "cpg_tests",
    "cpg_tests.tsv",
    "A test of each CpG against the trait.",
    heading="probe_id\teffect\tse\tp\tq\t",
)


def _check(job: Job) -> None:
    options = job[AssociationOptions]
    if not options.trait and (job.stage is STAGE or options.covariates):
        raise MethylfillError(
            "There is no trait to test the CpGs against. Give a column of the sample sheet as --trait."
        )


def _cell_fractions(job: Job) -> pl.DataFrame | None:
    """If they are among the covariates."""
    from methylfill.scoring.composition import describe_cells, fractions_by_sample

    if CELLS not in split(job[AssociationOptions].covariates) or CELLS in job.dataset.samples.columns:
        return None
    cells = cells_of(job)
    if cells is None or (fractions := fractions_by_sample(cells)).is_empty():
        why = [] if cells is None else describe_cells(cells)
        remedy = f"Give a --cell-reference that suits the data, or take {CELLS} out of --covariates."
        raise MethylfillError(" ".join(["No sample has cell fractions to adjust for.", *why, remedy]))
    return fractions


def _check_design(job: Job) -> None:
    if job[AssociationOptions].trait:
        from methylfill.association.associate import study_design
        from methylfill.core.sites import Sites

        study_design(job.dataset, Sites.of(job.dataset.cpgs), job[AssociationOptions], _cell_fractions(job))


def _step(job: Job) -> None:
    if not job[AssociationOptions].trait:
        return
    from methylfill.association.associate import associate
    from methylfill.association.table import describe_tests, doubts

    job.quality()  # It finds the duplicates that the sheet does not state.
    table, notices = associate(job.dataset, job[AssociationOptions], _cell_fractions(job))
    for notice in (*notices, *doubts(table)):
        job.dataset = job.dataset.with_notice(**notice)
    job.keep(CPG_TESTS, table)
    job.say(*describe_tests(table))


def _work(job: Job) -> None:
    _check(job)
    check_cell_reference(job)
    record = job.load_as_filled().record
    if "stages" not in record and any(notice["code"] == "no-positions" for notice in record.get("notices", [])):
        message = "No CpG has a position, so the table has none. To add them, give --annotation."
        job.dataset = job.dataset.with_notice("no-positions", message, "info")
    _step(job)


STAGE = Stage(
    name="associate",
    summary="Test each CpG against a trait, in a way that stays valid whatever is missing or was filled.",
    order=28,
    work=_work,
    options=(AssociationOptions, CellOptions, BridgeOptions, *LOADING),
    # Comparing samples and platforms is of use here, but offsets are not: the platform is a covariate.
    defaults={"bridge": False},
    unused=tuple(declared.name for declared in fields(BridgeOptions)),
    destinations=(table_file(CPG_TESTS),),
    in_run=RunStep(_step, (AssociationOptions,), _check, _check_design, optional=True),
    returns=CPG_TESTS,
    example='methylfill.associate("betas.tsv", samples="samples.csv", trait="group", covariates=["age", "sex"])',
)

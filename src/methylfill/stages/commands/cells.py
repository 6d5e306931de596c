from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from methylfill.annotation.options import GenomeOptions
from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option
from methylfill.formats.options import ReadOptions
from methylfill.scoring.options import ClockOptions
from methylfill.stages.batch import BatchOptions
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING_TO_SCORE, Output, RunStep, Stage, table_file

if TYPE_CHECKING:
    import polars as pl

    from methylfill.scoring.composition import CellReference

CELLS = Output(
    "cells",
    "cells.tsv",
    "Each sample's cell fractions, with intervals and a measure of fit.",
    heading="sample_id\tcell_type\tfraction\tlower\tupper\trmse\t",
)

# Each keyword of --cell-reference, with the bundled references that it chooses among.
SIX_TYPES = ("blood6-450k", "blood6-epic")
CELL_REFERENCES = {
    "auto": SIX_TYPES,
    "blood6": SIX_TYPES,
    **{name: (name,) for name in (*SIX_TYPES, "blood12")},
    "none": (),
}


@dataclass(frozen=True, kw_only=True)
class CellOptions(OptionGroup):
    title = "Cell fractions"

    cell_reference: str = option(
        "auto",
        "The cell types to estimate: 'auto' for six types in the samples that are blood, 'blood6' or 'blood12' in "
        "every sample, 'none', or a table with a row per marker CpG and a column of betas per cell type.",
    )


def _references(job: Job) -> list[CellReference]:
    from methylfill.scoring.composition import CellReference
    from methylfill.stages.load import load

    name = job[CellOptions].cell_reference
    if name in CELL_REFERENCES:
        return list(map(CellReference.bundled, CELL_REFERENCES[name]))
    if not Path(name).is_file():
        raise MethylfillError(
            f"{name}: there is no such file. Give --cell-reference a table, or one of: {', '.join(CELL_REFERENCES)}."
        )
    return [CellReference.of(Path(name).name, load([Path(name)], ReadOptions(), GenomeOptions(offline=True)))]


def check_cell_reference(job: Job) -> None:
    if job[CellOptions].cell_reference not in CELL_REFERENCES:
        _references(job)


def cells_of(job: Job) -> pl.DataFrame | None:
    """The table of the job's dataset, made once for all the steps that use it. None under `--cell-reference none`."""
    from methylfill.scoring.composition import cell_fractions
    from methylfill.scoring.subjects import stated_tissues

    if CELLS.name not in job.kept and (references := _references(job)):
        stated = job[ClockOptions].tissue if ClockOptions in job.stage.options else None
        tissues = stated_tissues(job.dataset, stated) if job[CellOptions].cell_reference == "auto" else None
        job.keep(CELLS, cell_fractions(job.dataset, references, tissues=tissues, each_alone=job.each_alone))
    return job.kept.get(CELLS.name)


def _step(job: Job) -> None:
    from methylfill.scoring.composition import describe_cells

    if (cells := cells_of(job)) is not None and cells["fraction"].count():
        job.say(*describe_cells(cells))


def _work(job: Job) -> None:
    from methylfill.annotation.annotate import annotate
    from methylfill.core.name_matching import on_probes
    from methylfill.scoring.composition import describe_cells

    check_cell_reference(job)
    if job[CellOptions].cell_reference == "none":
        raise MethylfillError("--cell-reference is 'none', so there is nothing to estimate. Leave it out.")
    # Only sequenced sites need annotation, which tells the probes that they sit on.
    if not on_probes(job.load().cpgs).all():
        job.dataset = annotate(job.dataset, job[GenomeOptions])
    cells, job.summarise = cells_of(job), False
    assert cells is not None
    if not cells["fraction"].count():
        remedy = "Give a --cell-reference that suits the data; sequencing calls also need --genome."
        raise MethylfillError(" ".join([*describe_cells(cells), remedy]))
    _step(job)


STAGE = Stage(
    name="cells",
    summary="Estimate the fractions of blood cell types, or of the cell types in your own reference.",
    order=20,
    work=_work,
    options=(CellOptions, BatchOptions, *LOADING_TO_SCORE),
    destinations=(table_file(CELLS),),
    in_run=RunStep(_step, (CellOptions,), check_cell_reference, optional=True),
    returns=CELLS,
    example='cells = methylfill.cells("betas.tsv", cell_reference="blood12")',
)

from methylfill.core.phrases import count
from methylfill.reference.options import PanelOptions
from methylfill.stages.job import Job
from methylfill.stages.stage import READING, Destination, Output, Stage

PANEL = Output("panel", "panel.h5ad", "A panel for --reference.", "matrix")


def _work(job: Job) -> None:
    from methylfill.reference.build import build_panel

    cohort = job.load_annotated()
    panel = build_panel(cohort, job[PanelOptions].donors)
    job.keep(PANEL, panel)
    job.summarise = False
    job.say(
        f"The panel has {panel.shape[0]:,} of {count(cohort.shape[0], 'sample')}, at {count(panel.shape[1], 'CpG')}."
    )


STAGE = Stage(
    name="reference build",
    summary="Make a panel for --reference from your own cohort.",
    order=110,
    work=_work,
    options=(PanelOptions, *READING),
    destinations=(Destination("output", "The panel to write, ending in .h5ad.", (PANEL,), extensions=(".h5ad",)),),
    returns=PANEL,
    example='methylfill.reference_build("cohort.tsv", donors=32, output="panel.h5ad")',
)

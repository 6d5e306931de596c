from methylfill.simulation.options import SimulateOptions
from methylfill.stages.job import Job
from methylfill.stages.stage import Destination, Output, Stage

COHORT = Output("cohort", "*.*", "The betas with gaps and without, their sample sheet and their annotation.", "files")


def _work(job: Job) -> None:
    from methylfill.stages.simulating import write_cohort

    outdir = job.places["outdir"]
    job.text = "\n".join(str(outdir / name) for name in write_cohort(job[SimulateOptions], outdir))


STAGE = Stage(
    name="simulate",
    summary="Invent a cohort with gaps, for tests and timing.",
    order=100,
    work=_work,
    inputs=None,
    options=(SimulateOptions,),
    destinations=(Destination("outdir", "The folder to write into.", (COHORT,), folder=True),),
    example='methylfill.simulate(outdir="cohort", n_samples=48, n_cpgs=20_000)',
)

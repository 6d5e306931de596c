from methylfill.annotation.options import GenomeOptions
from methylfill.evaluation.options import EvaluateOptions
from methylfill.filling.options import METHOD_SETTINGS, FillOptions
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Destination, Output, Stage

# Each is the attribute of its name in an Evaluation.
TABLES = (
    Output("ranking", "ranking.tsv", "Each method's errors, time and memory, best first."),
    Output("breakdown", "breakdown.tsv", "The errors by kind of CpG."),
    Output("components", "components.tsv", "How well the principal components are kept."),
    Output("clocks", "clocks.tsv", "How far each method moves the clocks."),
    Output("clock_scores", "clock_scores.tsv", "Each sample's clock scores with true and with filled values."),
    Output("reliability", "reliability.tsv", "Each method's residual variance in a one-factor model of the scores."),
    Output("reliability_differences", "reliability_differences.tsv", "The differences between those variances."),
)


def _work(job: Job) -> None:
    import polars as pl

    from methylfill.stages.evaluating import evaluate_methods

    found = evaluate_methods(job.load_annotated(), job[EvaluateOptions], job[FillOptions], job[GenomeOptions])
    job.summarise, job.text = False, str(found)
    for output in TABLES:
        job.keep(output, getattr(found, output.name).with_columns(pl.col(pl.Float64).round(6)))


STAGE = Stage(
    name="evaluate",
    summary="Hide measured values, and rank methods by how well they restore them.",
    order=80,
    work=_work,
    options=(EvaluateOptions, FillOptions, *LOADING),
    unused=("max_error", "self_check", "model", "save_model"),
    rare=METHOD_SETTINGS,
    destinations=(Destination("outdir", "A folder to write the tables into.", TABLES, folder=True, required=False),),
    example='methylfill.evaluate("betas.tsv", methods=["boost", "knn"]).ranking',
)

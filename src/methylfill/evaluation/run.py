"""Hide measured values, and rank methods by how well they restore them."""

import polars as pl
from threadpoolctl import threadpool_limits

from methylfill.core.dataset import GAP_KINDS, Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import find_gaps
from methylfill.core.options import flag
from methylfill.core.panel import Reference
from methylfill.core.phrases import count, listing
from methylfill.core.sites import Sites
from methylfill.evaluation.attempt import attempt
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.protocols import Experiment, Protocols
from methylfill.evaluation.reliability import Row
from methylfill.evaluation.results import TABLES, Evaluation
from methylfill.evaluation.tally import Tally
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Problem
from methylfill.filling.registry import DEFAULT_METHOD
from methylfill.quality.filters import complete_cases

USUAL_METHODS = {
    "sporadic": ("knn", "buck", "softimpute", "methylimp"),
    "block": ("morel-knn", "morel-rf", "buck", "methylimp"),
    "unshared": ("osmi", "osmi-island"),
    "grid": ("osmi", "cpg-knn", "methylimp"),  # The OSMI paper's three.
}


def evaluate(
    dataset: Dataset,
    options: EvaluateOptions,
    filling: FillOptions,
    reference: Reference | None = None,
    kept_cpgs: pl.Series | None = None,
) -> Evaluation:
    """`dataset` is annotated. Values that an earlier run filled in it count as gaps.

    `reference` and `kept_cpgs` are what --reference and --keep-cpgs name.
    """
    _check_columns(dataset, options)
    notes = []
    if options.complete_truth:
        dataset = complete_cases(dataset)
        notes.append(f"The complete cases are {count(dataset.shape[0], 'sample')} × {count(dataset.shape[1], 'CpG')}.")
    sites = Sites.of(dataset.cpgs)
    whole = Problem(dataset.with_record(stages={}), sites, find_gaps(dataset, sites), GAP_KINDS)
    protocols = Protocols(whole, options, filling.seed, reference, kept_cpgs)

    rows: dict[str, list[Row]] = {name: [] for name in TABLES}
    with threadpool_limits(1):
        for experiment in protocols.experiments():
            if tally := _run_experiment(experiment, options, filling, reference):
                for name, more in tally.tables().items():
                    rows[name] += more
            else:
                kind = experiment.kind.name.lower()
                notes.append(f"No value could be hidden as {kind} gaps ({experiment.protocol}: {experiment.setting}).")
    notes += protocols.notes
    if not rows["ranking"]:
        raise MethylfillError(
            f"There is nothing to evaluate. {' '.join(notes)} Give more measured values, or choose other --protocols."
        )
    return Evaluation(**{name: pl.DataFrame(rows[name], schema) for name, schema in TABLES.items()}, notes=tuple(notes))


def _check_columns(dataset: Dataset, options: EvaluateOptions) -> None:
    for name in ("compare_column", "split_column"):
        column = getattr(options, name)
        if column is not None and column not in dataset.samples.columns:
            raise MethylfillError(
                f"{flag(name)} is {column!r}, but the samples have only {listing(dataset.samples.columns, most=12)}. "
                "Give a sheet with that column as --samples."
            )
        if column is not None and not 1 < dataset.samples[column].drop_nulls().n_unique() < dataset.shape[0]:
            raise MethylfillError(
                f"{flag(name)} is {column!r}, which does not sort the samples into groups. Choose another."
            )


def _methods(experiment: Experiment, options: EvaluateOptions, filling: FillOptions) -> list[str]:
    usual = USUAL_METHODS.get(experiment.protocol) or USUAL_METHODS[experiment.kind.name.lower()]
    chosen = options.method_names() or [DEFAULT_METHOD, *usual]
    return list(dict.fromkeys(chosen if filling.method == DEFAULT_METHOD else [*chosen, filling.method]))


def _run_experiment(
    experiment: Experiment, options: EvaluateOptions, filling: FillOptions, reference: Reference | None
) -> Tally:
    tally = Tally(experiment, options)
    for trial in experiment.trials:
        if not trial.counted[trial.holdout.cpgs].any():
            continue
        attempts = {}
        for method in _methods(experiment, options, filling):
            if method in tally.failures:
                continue
            try:
                attempts[method] = attempt(method, trial.holdout, filling, reference)
            except MethylfillError as fault:
                tally.failures[method] = str(fault)
            except Exception as fault:  # One method's failure must not cost the others their results.
                tally.failures[method] = f"It failed with {type(fault).__name__}: {fault}"
        tally.add(trial, attempts)
    return tally

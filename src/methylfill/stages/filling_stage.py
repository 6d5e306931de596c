"""What the stages that fill gaps share."""

from collections.abc import Collection
from dataclasses import fields, replace
from functools import partial
from typing import Any

from methylfill.annotation.options import GenomeOptions
from methylfill.bridging.options import BridgeOptions
from methylfill.core.errors import MethylfillError
from methylfill.filling.options import METHOD_SETTINGS, FillOptions, option_names
from methylfill.filling.registry import ALL_KINDS, METHODS, methods_for
from methylfill.quality.options import R2Options
from methylfill.stages.batch import BatchOptions
from methylfill.stages.job import Job
from methylfill.stages.stage import LOADING, Output, Stage, matrix_file

MATRIX = Output("matrix", "betas.h5ad", "The filled matrix, with each cell's source and error.", "matrix")


def unused_options(kinds: Collection[str] = ALL_KINDS, methods: Collection[str] = METHODS) -> tuple[str, ...]:
    used = option_names(kinds, methods)
    return tuple(declared.name for declared in fields(FillOptions) if declared.name not in used)


def settings_of_others(methods: Collection[str]) -> tuple[str, ...]:
    """The settings that tune none of these methods."""
    return tuple(name for name in METHOD_SETTINGS if not any(name in METHODS[each].options for each in methods))


def fill_dataset(job: Job, kinds: int = 3) -> None:
    """Fill the first kinds of gap (sporadic, block, unshared), where no earlier stage has."""
    from methylfill.core.dataset import GAP_KINDS, Dataset
    from methylfill.stages.filling import fill_gaps

    options = job[FillOptions]
    check_min_r2(job)

    def fill(dataset: Dataset) -> Dataset:
        # Taken alone, an array among sequenced samples has nothing to denoise.
        is_array = dataset.methylated is None and job.dataset.methylated is not None
        its_options = replace(options, denoise=False) if is_array else options
        return fill_gaps(dataset, its_options, GAP_KINDS[:kinds], job[GenomeOptions])

    if job.each_alone:
        from methylfill.stages.alone import fill_each

        if "unshared" not in options.kinds_of(options.method):
            raise MethylfillError(
                f"The method {options.method} learns from other samples, which --each-alone forbids. "
                f"Choose from: {', '.join(methods_for('unshared'))}."
            )
        job.dataset = fill_each(job.dataset, job.listed, job[GenomeOptions], fill, again=options.denoise)
    else:
        job.dataset = fill(job.dataset)
        rate_cpgs(job)
    job.keep(MATRIX, job.dataset)


def check_min_r2(job: Job) -> None:
    from methylfill.quality.r2 import FEWEST_SAMPLES

    if job[R2Options].min_r2 is None:
        return
    if not METHODS[method := job[FillOptions].method].gives_errors:
        raise MethylfillError(f"--min-r2 needs error bars, which {method} does not give. Use the method boost.")
    if job.each_alone or job.dataset.shape[0] < FEWEST_SAMPLES:
        raise MethylfillError(
            f"--min-r2 needs at least {FEWEST_SAMPLES} samples that are filled together, since r2 is about the "
            "differences between them. Use --max-error instead."
        )


def rate_cpgs(job: Job) -> None:
    """Give the filled dataset its r2, and apply --min-r2."""
    from methylfill.quality.r2 import with_r2, without_low_r2

    job.dataset = with_r2(job.dataset)
    if (least := job[R2Options].min_r2) is not None:
        job.dataset = without_low_r2(job.dataset, least)


def _work(job: Job, kinds: int) -> None:
    job.load_annotated()
    job.bridge()
    fill_dataset(job, kinds)


def filling_stage(*, kinds: int, **declared: Any) -> Stage:
    # A lone sample has only unshared gaps.
    batches = (BatchOptions,) if kinds == len(ALL_KINDS) else ()
    return Stage(
        work=partial(_work, kinds=kinds),
        options=(FillOptions, R2Options, *batches, BridgeOptions, *LOADING),
        destinations=(matrix_file(MATRIX),),
        unused=unused_options(ALL_KINDS[:kinds]),
        returns=MATRIX,
        **declared,
    )

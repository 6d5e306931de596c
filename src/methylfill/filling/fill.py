"""The filling stages: send each kind of gap to its method."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import groupby
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from methylfill.core import progress
from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import find_gaps
from methylfill.core.grid import work_blocks
from methylfill.core.panel import Reference
from methylfill.core.parallel import thread_map
from methylfill.core.sex import FEMALE, MALE
from methylfill.core.sites import Sites
from methylfill.filling.estimates import Estimates, with_denoised, with_estimates
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Imputer, Problem, SavedModel
from methylfill.filling.reads.solve import Reads
from methylfill.filling.registry import METHODS, Method
from methylfill.filling.routing import check_routing, note_fallbacks
from methylfill.filling.validation.check import self_check


def fill(
    dataset: Dataset,
    options: FillOptions,
    kinds: Sequence[Source] = GAP_KINDS,
    *,
    reference: Reference | None = None,
    model: SavedModel | None = None,
    keep_model: Callable[[SavedModel], None] | None = None,
    check: bool = True,
    solve: Imputer | None = None,
) -> Dataset:
    """Fill the open gaps of these kinds in an annotated dataset.

    It opens no file: the caller loads the `reference` and `model` that the options name, and `keep_model` receives a
    model that the method trained. `solve` stands in for a method that ran elsewhere.

    `record["stages"][kind]` then has the `method` that ran, its `options`, `seed` and `reference`, the number of `gaps`
    and the method's own details; `record["cells"]` counts the cells of each source.
    """
    problem = build_problem(dataset, kinds)
    gaps = open_gaps(problem)
    plan = [
        (METHODS[name], tuple(run))
        for name, run in groupby(
            (kind for kind in kinds if gaps[kind]), lambda kind: options.method_for(kind.name.lower())
        )
    ]
    for method, _ in plan:
        _check_needs(method, problem.sites, options, reference)
    dataset = check_routing(dataset, options, [method.name for method, _ in plan], kinds)
    denoise = options.denoise and Source.UNSHARED in kinds
    if denoise and dataset.methylated is None:
        raise MethylfillError(
            "--denoise needs read counts, and the input has none. Give the sequencing calls themselves, or leave out "
            "--denoise."
        )
    if "denoised" in dataset.record and dataset.methylated is not None:  # Loading has restored the raw values.
        earlier = dataset.record.copy()
        del earlier["denoised"]
        dataset = replace(dataset, record=earlier)
    reads = None
    if dataset.methylated is not None and (denoise or any(method.takes_reads for method, _ in plan)):
        reference = panel = reference.panel_for(dataset) if reference else None
        reads = Reads(replace(problem, panel=panel), options.seed)

    if not plan:
        dataset, cells = with_estimates(replace(problem, dataset=dataset), Estimates(dataset.shape), None)
        dataset = dataset.with_record(cells=cells)
    for method, its_kinds in plan:
        its_problem = with_panel(replace(problem, dataset=dataset, kinds=its_kinds, model=model), method, reference)
        its_solve = solve or imputer(method)
        if reads and method.takes_reads:
            its_solve = reads.before(its_solve)
        dataset, trained = _run(method, its_solve, its_problem, options, gaps, check and options.self_check)
        if keep_model and trained:
            keep_model(trained)
    if reads and denoise:
        dataset = _denoise(dataset, reads)
    return note_fallbacks(dataset)


def _denoise(dataset: Dataset, reads: Reads) -> Dataset:
    estimates, counts = Estimates(dataset.shape), dataset.record["cells"]
    with threadpool_limits(1), progress.step("Denoising measured values"):
        for cells in reads.denoised():
            estimates.add(cells)
    dataset, denoised = with_denoised(dataset, estimates)
    counts = counts | {"measured": counts["measured"] - denoised, "denoised": denoised}
    return dataset.with_record(cells=counts, denoised=reads.record(denoised))


def build_problem(dataset: Dataset, kinds: Sequence[Source]) -> Problem:
    sites = Sites.of(dataset.cpgs)
    return Problem(dataset, sites, find_gaps(dataset, sites), tuple(kinds))


def with_panel(problem: Problem, method: Method, reference: Reference | None) -> Problem:
    """Line the reference up with the dataset, if the method has a use for it."""
    wanted = method.takes_reference and (Source.UNSHARED in problem.kinds or _one_sex_lacks_chrx_cpgs(problem))
    if reference and (wanted or "reference" in method.needs):
        return replace(problem, panel=reference.panel_for(problem.dataset))
    return problem


def _one_sex_lacks_chrx_cpgs(problem: Problem) -> bool:
    """Whether some gap has donors of the other sex only, as each of a lone male's does on chrX."""
    gaps, cpgs = problem.gaps, problem.shape[1]
    if FEMALE not in gaps.sex or MALE not in gaps.sex:
        return False
    females, males = (np.bitwise_and.reduce(gaps.missing_bits[gaps.sex == sex]) for sex in (FEMALE, MALE))
    return bool(np.unpackbits(females ^ males, count=cpgs)[problem.sites.on_x].any())


def open_gaps(problem: Problem) -> dict[Source, int]:
    """How many gaps of each kind no stage has dealt with."""

    def count(block: slice) -> list[int]:
        kinds = problem.gaps.kinds(block)
        if problem.dataset.record.get("stages"):
            kinds *= problem.dataset.sources(block) == np.uint8(Source.MISSING)
        return [int(np.count_nonzero(kinds == np.uint8(kind))) for kind in GAP_KINDS]

    totals = np.sum(list(thread_map(count, work_blocks(problem.shape))), axis=0)
    return dict(zip(GAP_KINDS, totals.tolist(), strict=True))


def imputer(method: Method) -> Imputer:
    module, function = method.entry.split(":")
    solve: Imputer = getattr(import_module(f"methylfill.filling.{module}"), function)
    return solve


def _check_needs(method: Method, sites: Sites, options: FillOptions, reference: Reference | None) -> None:
    if "positions" in method.needs and not sites.placed.any():
        raise MethylfillError(
            f"The method {method.name} needs CpG positions, and no CpG has one. Give --annotation, "
            "or prepare a folder with `methylfill annotation fetch`."
        )
    if "islands" in method.needs and (sites.island < 0).all() and (sites.relation < 0).all():
        raise MethylfillError(
            f"The method {method.name} needs CpG islands, and the annotation has none. Give --islands."
        )
    if "reference" in method.needs and reference is None:
        raise MethylfillError(f"The method {method.name} needs a reference. Give a panel or a matrix as --reference.")
    if options.max_error is not None and not method.gives_errors:
        raise MethylfillError(f"--max-error needs error bars, which {method.name} does not give. Use the method boost.")


def _run(
    method: Method, solve: Imputer, problem: Problem, options: FillOptions, gaps: dict[Source, int], check: bool
) -> tuple[Dataset, SavedModel]:
    estimates = Estimates(problem.shape)
    names = [kind.name.lower() for kind in problem.kinds]
    description = f"Filling {', '.join(names)} gaps with {method.name}"
    with threadpool_limits(1), progress.step(description, sum(gaps[kind] for kind in problem.kinds)) as advance:
        solution = solve(problem, options)
        for cells in solution.cells:
            estimates.add(cells)
            advance(len(cells.values))
        checks = self_check(replace(problem, model=None), solve, options) if check and not method.gives_errors else {}
    filled, counts = with_estimates(problem, estimates, options.max_error)

    stages: dict[str, Any] = dict(filled.record.get("stages", {}))
    for kind, name in zip(problem.kinds, names, strict=True):
        stages[name] = {
            "method": method.name,
            "options": {key: value for key, value in options.record().items() if key in (*method.options, "max_error")},
            "seed": options.seed,
            "reference": problem.panel and problem.panel.record(),
            "gaps": gaps[kind],
            **({"check": checks[name]} if name in checks else {}),
            **({} if options.self_check or method.gives_errors else {"unchecked": True}),
            **solution.details.get(name, {}),
        }
    return filled.with_record(stages=stages, cells=counts), solution.model

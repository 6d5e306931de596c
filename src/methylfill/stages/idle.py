"""Options that were given and had no effect. A user who set one expects something that did not happen."""

from collections.abc import Callable, Iterator
from dataclasses import fields

from methylfill.association.options import AssociationOptions
from methylfill.core.options import flag
from methylfill.core.platforms import SEQUENCING
from methylfill.core.record import Record
from methylfill.evaluation.options import EvaluateOptions
from methylfill.filling.options import METHOD_SETTINGS, FillOptions
from methylfill.filling.registry import ALL_KINDS, DEFAULT_METHOD, METHODS
from methylfill.formats.options import ReadOptions
from methylfill.scoring.options import ClockOptions
from methylfill.stages.commands.cells import CELLS, CellOptions
from methylfill.stages.filling_stage import MATRIX
from methylfill.stages.job import Job

type Condition = Callable[[Job], bool]


def _methods(job: Job) -> set[str]:
    """Those that the options choose."""
    filling = job[FillOptions]
    chosen = {filling.method_for(kind) for kind in ALL_KINDS}
    if EvaluateOptions in job.stage.options:
        return chosen | set(job.kept["ranking"]["method"])
    return chosen


def _tunes_a_method(setting: str) -> Condition:
    return lambda job: any(setting in METHODS[name].options for name in _methods(job))


def _recorded(is_met: Callable[[Record], bool]) -> Condition:
    """For a stage whose record shows all of its filling. Clocks, evaluations and shards fill out of its sight."""

    def condition(job: Job) -> bool:
        scores = ClockOptions in job.stage.options and _has_scores(job)
        return scores or MATRIX.name not in job.kept or is_met(job.dataset.record)

    return condition


def _has_filled(record: Record) -> bool:
    return bool(record.get("stages")) or "denoised" in record


def _tuned_a_filling(setting: str) -> Condition:
    return _recorded(lambda record: any(setting in stage["options"] for stage in record.get("stages", {}).values()))


def _has_use_for_reference(job: Job) -> bool:
    def used(record: Record) -> bool:
        stages = record.get("stages", {}).values()
        if job[FillOptions].reference == "none":
            return any(METHODS[stage["method"]].takes_reference for stage in stages)
        return any(stage["reference"] for stage in stages)

    return job.dataset.methylated is not None or _recorded(used)(job)


def _may_bridge(job: Job) -> bool:
    from methylfill.bridging.people import pair_column

    is_raw = bool(job.raw_kinds)  # A result may have brought offsets.
    return not is_raw or pair_column(job.dataset.samples) is not None


def _took_filled(job: Job) -> bool:
    return any(notice["code"].startswith("filled-as-measured") for notice in job.dataset.record.get("notices", []))


def _has_protocol(*names: str) -> Condition:
    return lambda job: not set(names).isdisjoint(job[EvaluateOptions].protocol_names())


def _has_p_values(job: Job) -> bool:
    return bool(job.raw_kinds & {"matrix", "idat"} or job[ReadOptions].detection_p_values)


def _has_scores(job: Job) -> bool:
    return job[ClockOptions].keyword != "none" or job[ClockOptions].coefficients is not None


def _has_trait(job: Job) -> bool:
    return AssociationOptions not in job.stage.options or job[AssociationOptions].trait is not None


def _has_sites(job: Job) -> bool:
    return any(entry["platform"] == SEQUENCING for entry in job.dataset.record.get("platforms", []))


# Options, what they need in order to have an effect, and what to say if that is lacking.
NEEDS: tuple[tuple[tuple[str, ...], Condition, str], ...] = (
    (
        ("values", "samples_in", "zeros"),
        lambda job: "matrix" in job.raw_kinds,
        "it is only for matrices of your own, not for results, calls or IDAT files",
    ),
    (("detection_p",), _has_p_values, "no input can have detection p-values"),
    (("min_depth", "coordinates", "fasta"), lambda job: "calls" in job.raw_kinds, "no input holds sequencing calls"),
    (("probes_only",), _has_sites, "no input holds sequenced sites"),
    (
        ("ignore_extra_samples",),
        lambda job: job.sheet is not None or job[ReadOptions].samples is not None,
        "there is no --samples",
    ),
    (("self_check",), lambda job: _methods(job) != {DEFAULT_METHOD}, f"{DEFAULT_METHOD} always estimates its error"),
    *(((name,), _tunes_a_method(name), "it is a setting of a method that was not chosen") for name in METHOD_SETTINGS),
    *(((name,), _tuned_a_filling(name), "its method found no gap to fill") for name in METHOD_SETTINGS),
    (("seed", "max_error", "min_r2"), _recorded(_has_filled), "there was no gap to fill"),
    (
        ("sporadic_method",),
        _recorded(lambda record: "sporadic" in record.get("stages", {})),
        "there was no sporadic gap to fill",
    ),
    (("reference",), _has_use_for_reference, "no gap was filled from a reference"),
    (("bridge",), _may_bridge, "no samples are paired across platforms"),
    (("filled_as_measured",), _took_filled, "no input is a filled table"),
    (("min_measured", "score_failed", "species", "bmiq"), _has_scores, "no clock was chosen"),
    (("scale", "baseline", "categorical", "person", "adjust_platform"), _has_trait, "there is no --trait"),
    (
        ("cell_reference",),
        lambda job: job[CellOptions].cell_reference == "none" or CELLS.name in job.kept,
        "nothing that was asked for uses cell fractions",
    ),
    (("baseline_platform",), lambda job: "bridge" in job.dataset.record, "no platforms were compared"),
    (("block_shares",), _has_protocol("blocks"), "--protocols does not have blocks"),
    (("grid_samples", "grid_cpgs"), _has_protocol("grid"), "--protocols does not have grid"),
    (("densities",), _has_protocol("density"), "--protocols does not have density"),
)


def idle_options(job: Job) -> Iterator[str]:
    """A message for each, once the work is done. An option at its default counts as not given."""
    for group in job.groups:
        for declared in fields(group):
            if getattr(group, declared.name) != job.stage.default(declared) and (why := _why_idle(declared.name, job)):
                name = f"--no-{flag(declared.name)[2:]}" if declared.default is True else flag(declared.name)
                yield f"{name} had no effect: {why}."


def _why_idle(name: str, job: Job) -> str | None:
    if name in job.stage.unused:
        return f"`methylfill {job.stage.name}` does not use it"
    if not hasattr(job, "dataset"):
        return None
    return next((why for names, is_met, why in NEEDS if name in names and not is_met(job)), None)

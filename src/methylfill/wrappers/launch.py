"""Check a launch of the pipeline with the package's own rules, before any cohort starts."""

import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option
from methylfill.core.platforms import PLATFORMS, platform_named
from methylfill.filling.options import FillOptions
from methylfill.stages.job import Job
from methylfill.stages.registry import STAGES
from methylfill.wrappers.samplesheet import ONLY_COHORT, Cohort, job_names, read_cohorts

# Options of `run` that the pipeline refuses, each with what to do instead.
LEFT_OUT = {
    "names": "It is keyed by the inputs' paths, which staging changes. Rename the files.",
    "save_model": "Train with `methylfill morel`, and give the networks that it saves as --model.",
    "threads": "Each task uses its `cpus`. Set those, or `resourceLimits`, in a config file.",
}
SITE_PARAMETERS = ("genomes",)  # The iGenomes table, which many sites define, is no slip for --genome.


@dataclass(frozen=True, kw_only=True)
class PipelineOptions(OptionGroup):
    title = "The pipeline"

    shards: int = option(1, "Spread the filling of a cohort over this many tasks.", minimum=1, maximum=9999)
    one_task: bool = option(False, "Do all of a cohort in one task, which suits many small cohorts.")
    task_per_kind: bool = option(False, "Fill each kind of gap in a task of its own, which suits slow methods.")
    platforms: str = option("all", "The platforms whose annotation is downloaded, comma-separated.")
    multiqc: bool = option(True, "Gather all the cohorts into a MultiQC report.")
    image: str | None = option(None, "The container image to use: a name in your own registry, or the path of a SIF.")
    publish_dir_mode: str = option(
        "auto",
        "How results get from the work folder to --outdir. auto makes hard links where it can, and else copies.",
        choices=("auto", "copy", "link", "symlink", "rellink"),
    )
    trace_report_suffix: str | None = option(None, "Ends the names in pipeline_info/. Default: the time of launch.")
    help: bool = option(False, "Show this help.")

    def __post_init__(self) -> None:
        super().__post_init__()
        layouts = {"--shards": self.shards > 1, "--one_task": self.one_task, "--task_per_kind": self.task_per_kind}
        if len(chosen := [name for name, given in layouts.items() if given]) > 1:
            raise MethylfillError(f"{' and '.join(chosen)} divide a cohort in different ways. Choose one of them.")
        if not all(name == "all" or platform_named(name) for name in self.platforms.replace(",", " ").split()):
            raise MethylfillError(f"--platforms is {self.platforms!r}. Give 'all' or any of: {', '.join(PLATFORMS)}.")


def value_type(declared: Field[Any]) -> Any:
    """An option's type, without the None that it may also be."""
    return next(iter(get_args(declared.type)), declared.type)


def _typed(groups: Iterable[type[OptionGroup]], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Numbers arrive as text."""
    values = {}
    for declared in (each for group in groups for each in fields(group) if settings.get(each.name) is not None):
        kind, given = value_type(declared), settings[declared.name]
        try:
            values[declared.name] = kind(given)
        except ValueError:
            number = "whole number" if kind is int else "number"
            raise MethylfillError(f"--{declared.name} is {given!r}. It must be a {number}.") from None
    return values


def _check_values(settings: Mapping[str, Any]) -> None:
    run = STAGES["run"]
    job = Job(run, [], _typed(run.options, settings))
    pipeline = PipelineOptions(**_typed([PipelineOptions], settings))
    if job.each_alone and (pipeline.shards > 1 or pipeline.task_per_kind):
        raise MethylfillError("--each_alone fills a cohort in one task. Leave out --shards and --task_per_kind.")
    if pipeline.shards > 1:
        from methylfill.filling.shards import check_shardable

        check_shardable(job[FillOptions])


def _check_unknown(name: str, settings: Mapping[str, Any]) -> None:
    """Refuse what looks like a slip. Any other name may be a site's own."""

    def plain(text: str) -> str:
        return text.lower().replace("_", "")  # Nextflow has already turned --max-error into maxError.

    given, known = plain(name), {plain(ours): ours for ours in settings}
    for left_out, instead in LEFT_OUT.items():
        if given == plain(left_out):
            raise MethylfillError(f"The pipeline has no --{left_out}. {instead}")
    for ours, spelled in known.items():
        if given in (f"no{ours}", f"skip{ours}") and isinstance(settings[spelled], bool):
            raise MethylfillError(f"Unknown parameter --{name}. Did you mean --{spelled} false?")
    alike = [ours for ours in known if abs(len(ours) - len(given)) <= 2]
    close = get_close_matches(given, alike, cutoff=0.8) or [ours for ours in alike if sorted(ours) == sorted(given)]
    if close and name not in SITE_PARAMETERS:
        raise MethylfillError(f"Unknown parameter --{name}. Did you mean --{known[close[0]]}?")


def plan(settings: Mapping[str, Any], unknown: Iterable[str], samplesheet: Path | None) -> dict[str, Any]:
    """`settings` has every parameter of the pipeline, and `unknown` the names of any others that were given."""
    warnings = []
    for name in unknown:
        _check_unknown(name, settings)
        warnings.append(f"Unknown parameter --{name} is ignored.")
    _check_values(settings)
    cohorts, ignored = read_cohorts(samplesheet) if samplesheet else ([Cohort(ONLY_COHORT)], [])
    return {
        "warnings": warnings + ignored,
        "cohorts": [
            {
                "meta": {"id": job_name, "cohort": cohort.name, "folder": cohort.name if len(cohorts) > 1 else ""},
                "files": [{"path": path, "place": place} for path, place in cohort.files.items()],
                "samples": cohort.samples,
            }
            for cohort, job_name in zip(cohorts, job_names(cohorts), strict=True)
        ],
    }


def main() -> None:
    """Read a launch as JSON, and print its plan. A refusal is printed too: Nextflow would bury a failed task's."""
    launch = json.load(sys.stdin.buffer)
    try:
        answer = plan(launch["settings"], launch["unknown"], next(map(Path, sys.argv[1:]), None))
    except MethylfillError as fault:
        answer = {"refusal": str(fault)}
    json.dump(answer, sys.stdout)

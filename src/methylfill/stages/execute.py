"""Do a job: check where its outputs go, do its work, and write all of its files or none."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from methylfill.core.errors import MethylfillError
from methylfill.formats.writing import file_list
from methylfill.formats.writing.atomic import atomic_file, atomic_folder, refuse_overwrite
from methylfill.formats.writing.write import check_output, write, write_table
from methylfill.stages import earlier
from methylfill.stages.job import Job
from methylfill.stages.stage import Destination, Output


def execute(job: Job) -> None:
    _check_destinations(job)
    check_folders(job, [output for output in job.stage.outputs if not output.optional])
    job.stage.work(job)
    _write_outputs(job)


def _given(job: Job) -> list[tuple[Destination, Path]]:
    return [(each, job.places[each.option]) for each in job.stage.destinations if each.option in job.places]


def _targets(destination: Destination, place: Path) -> Iterator[Path]:
    if not destination.folder:
        yield place
        return
    for path in destination.paths(place).values():
        yield from earlier.existing(path) if "*" in path.name else [path]


def _check_destinations(job: Job) -> None:
    """Find now what would stop the last file from moving into place, after the work and after the others."""
    targets = [path for destination, place in _given(job) for path in _targets(destination, place)]
    targets += [path for group in job.groups for path in group.outputs()]
    uses = Counter(path.resolve() for path in targets)
    if twice := [path for path in targets if uses[path.resolve()] > 1]:
        raise MethylfillError(f"{twice[-1]}: two outputs would be written here. Give each its own name.")
    refuse_overwrite(targets, job.input_files())
    for destination, place in _given(job):
        if destination.extensions:
            check_output(place, destination.extensions)
    for path in targets:
        if path.is_dir():
            raise MethylfillError(f"{path}: is a folder, and a file must be written there. Choose another output.")
        folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not folder.is_dir():
            raise MethylfillError(f"{folder}: is a file, and a folder is needed there. Choose another output.")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise MethylfillError(f"{folder}: cannot be written. Check its permissions, or choose another output.")


def check_folders(job: Job, outputs: Collection[Output]) -> None:
    """Refuse if one of these outputs would overwrite a user's own file. Optional ones wait until they are made."""
    for destination, place in _given(job):
        if destination.folder:
            paths = [path for output, path in destination.paths(place).items() if output in outputs]
            earlier.refuse_foreign(paths, earlier.written_earlier(destination, place))


def written(job: Job) -> list[tuple[Destination, Path]]:
    """The destinations that were given and have something to hold."""
    return [(each, place) for each, place in _given(job) if any(output.name in job.kept for output in each.outputs)]


def _write_outputs(job: Job) -> None:
    """The main destination is written last. Until it is whole, the others wait in hidden folders."""
    with ExitStack() as waiting:
        for number, (destination, place) in reversed(list(enumerate(written(job)))):
            if destination.folder or number:
                place = waiting.enter_context(_folder(destination, place) if destination.folder else atomic_file(place))
            for output, path in destination.paths(place).items():
                if output.name in job.kept:
                    _write(output, job.kept[output.name], path, destination.folder)


@contextmanager
def _folder(destination: Destination, place: Path) -> Iterator[Path]:
    ours = earlier.written_earlier(destination, place)
    with atomic_folder(place) as staging:
        yield staging
        made = [place / name for name in file_list.files_in(staging)]
        earlier.refuse_foreign(made, ours)
        if destination.listed:
            file_list.write_list(staging)
    if destination.listed:
        for stale in ours.difference(made):  # It would pass for this run's.
            stale.unlink(missing_ok=True)


def _write(output: Output, value: Any, path: Path, in_folder: bool) -> None:
    match output.kind:
        case "matrix":
            write(value, path)
        case "table":
            write_table(value, path)
        case "page":
            with atomic_file(path) as partial:
                partial.write_text(value, encoding="utf-8")
        case "files":
            if in_folder:
                path.parent.mkdir(parents=True, exist_ok=True)
            value(path.parent if in_folder else path)

"""Outputs that appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from methylfill.core.errors import MethylfillError


def refuse_overwrite(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    existing = [output for output in outputs if output.exists()]
    for source in filter(Path.exists, inputs):
        for output in existing:
            holds_input = any(output.samefile(path) for path in (source, *source.resolve().parents))
            if holds_input or (output.is_file() and source.resolve() in output.resolve().parents):
                raise MethylfillError(
                    f"{output}: writing here would overwrite the input {source}. Choose another output."
                )


@contextmanager
def _staging(folder: Path, target: Path) -> Iterator[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".methylfill-partial-", dir=folder) as staging:
            yield Path(staging)
    except OSError as fault:
        raise MethylfillError(
            f"{target}: cannot be written: {fault.strerror or fault}. Check the path, permissions and free space."
        ) from fault


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a hidden path of the same name, which becomes `path` if the block succeeds."""
    with _staging(path.parent, path) as staging:
        yield staging / path.name
        (staging / path.name).replace(path)


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yield a hidden folder whose files move into `folder` if the block succeeds. Other files there are kept."""
    with _staging(folder, folder) as staging:
        yield staging
        for made in sorted(path for path in staging.rglob("*") if path.is_file()):
            target = folder / made.relative_to(staging)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(made, target)

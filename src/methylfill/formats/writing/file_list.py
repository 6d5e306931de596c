"""The list that a run leaves of the files it wrote."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

LIST_FILE = ".methylfill-files.json"
LIST_VERSION = 1
FINGERPRINT_BYTES = 1 << 20


def _fingerprint(path: Path) -> str:
    """Of the size and both ends, since a matrix can be 7 GB. Unlike a time stamp, it survives copying."""
    with path.open("rb") as file:
        start, size = file.read(FINGERPRINT_BYTES), file.seek(0, os.SEEK_END)
        file.seek(max(size - FINGERPRINT_BYTES, 0))
        return hashlib.sha256(b"%d:%b%b" % (size, start, file.read())).hexdigest()


def files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def write_list(folder: Path) -> None:
    files = {name: _fingerprint(folder / name) for name in files_in(folder)}
    (folder / LIST_FILE).write_text(json.dumps({"version": LIST_VERSION, "files": files}, indent=1), encoding="utf-8")


def listed_files(folder: Path) -> set[Path] | None:
    """Those that are still as they were written. None where there is no list."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        listed = json.loads((folder / LIST_FILE).read_bytes())["files"].items()
        paths = {folder / name: mark for name, mark in listed if not {"..", "/"} & set(Path(name).parts)}
        return {path for path, mark in paths.items() if path.is_file() and _fingerprint(path) == mark}
    return None

"""Trees of dataclasses and arrays in an .npz file, to hand from one task to the next. Opening one runs no code."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from methylfill import __version__
from methylfill.core.errors import MethylfillError
from methylfill.formats.writing.atomic import atomic_file


def write_bundle(path: Path, kind: str, items: Iterable[Any]) -> None:
    """Items are written as they come, so only one need be in memory."""
    with atomic_file(path) as partial, ZipFile(partial, "w") as archive:
        stored: dict[int, tuple[str, Any]] = {}

        def encode(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                if id(value) not in stored:
                    stored[id(value)] = f"{len(archive.filelist)}.npy", value
                    with archive.open(stored[id(value)][0], "w", force_zip64=True) as member:
                        np.lib.format.write_array(member, value, allow_pickle=False)
                return {"array": stored[id(value)][0]}
            if is_dataclass(value):
                return {
                    "class": type(value).__name__,
                    "fields": [encode(getattr(value, each.name)) for each in fields(value)],
                }
            return {"list": list(map(encode, value))} if isinstance(value, list | tuple) else {"value": value}

        layouts = []
        for item in items:
            layouts.append(encode(item))
            stored.clear()
        with archive.open("contents.json", "w") as member:
            member.write(json.dumps({"kind": kind, "version": __version__, "items": layouts}).encode())


def read_bundle(path: Path, kind: str, classes: Iterable[type]) -> Iterator[Any]:
    """Only these classes are built."""
    known = {each.__name__: each for each in classes}
    try:
        with ZipFile(path) as archive:

            def decode(layout: dict[str, Any]) -> Any:
                if "array" in layout:
                    with archive.open(layout["array"]) as member:
                        return np.lib.format.read_array(member, allow_pickle=False)
                if "class" in layout:
                    return known[layout["class"]](*map(decode, layout["fields"]))
                return list(map(decode, layout["list"])) if "list" in layout else layout["value"]

            contents = json.loads(archive.read("contents.json"))
            if (contents["kind"], contents["version"]) != (kind, __version__):
                raise ValueError(f"it is a {contents['kind']} of methylfill {contents['version']}")
            yield from map(decode, contents["items"])
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as fault:
        raise MethylfillError(
            f"{path}: cannot be read as a {kind} of methylfill {__version__}: {fault}. Run `shard split` again."
        ) from fault

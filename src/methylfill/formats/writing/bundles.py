"""Trees of dataclasses and arrays in an .npz file, to hand from one task to the next."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from methylfill import __version__
from methylfill.formats.npz import NpzFormat, json_array, json_value
from methylfill.formats.writing.atomic import atomic_file


def _format(kind: str) -> NpzFormat:
    """Bundles last for one run, so only the release that wrote one reads it."""
    return NpzFormat(f"methylfill-{kind}", __version__, f"a {kind}", "one", "Run `shard split` again.")


def write_bundle(path: Path, kind: str, items: Iterable[Any]) -> None:
    """Items are written as they come, so only one need be in memory."""
    with atomic_file(path) as partial, _format(kind).create(partial) as arrays:
        stored: dict[int, tuple[str, Any]] = {}

        def encode(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                if id(value) not in stored:
                    stored[id(value)] = str(len(arrays)), value
                    arrays[stored[id(value)][0]] = value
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
        arrays["contents"] = json_array(layouts)


def read_bundle(path: Path, kind: str, classes: Iterable[type]) -> Iterator[Any]:
    """Only these classes are built."""
    known = {each.__name__: each for each in classes}
    with _format(kind).open(path) as arrays:

        def decode(layout: dict[str, Any]) -> Any:
            if "array" in layout:
                return arrays[layout["array"]]
            if "class" in layout:
                return known[layout["class"]](*map(decode, layout["fields"]))
            return list(map(decode, layout["list"])) if "list" in layout else layout["value"]

        yield from map(decode, json_value(arrays["contents"]))

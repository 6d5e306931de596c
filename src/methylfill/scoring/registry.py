"""The list of clocks: the `ENTRIES` of each file in catalogue/."""

from importlib import import_module
from pkgutil import iter_modules

from methylfill.scoring import catalogue
from methylfill.scoring.entry import ClockEntry

FIRST = ("ages", "health", "development", "mitotic", "animals")  # The order of the tables of scores.
CLOCKS: dict[str, ClockEntry] = {}


def register(entry: ClockEntry) -> None:
    """Make a clock known to every command, form and function."""
    if CLOCKS.setdefault(entry.name, entry) is not entry:
        raise ValueError(f"Two clocks are named {entry.name}.")


for _name in dict.fromkeys([*FIRST, *(module.name for module in iter_modules(catalogue.__path__))]):
    for _entry in getattr(import_module(f"{catalogue.__name__}.{_name}"), "ENTRIES", ()):
        register(_entry)

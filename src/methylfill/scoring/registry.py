"""The list of clocks."""

from methylfill.scoring.catalogue import ages, animals, development, health, mitotic
from methylfill.scoring.entry import ClockEntry

CLOCKS: dict[str, ClockEntry] = {}


def register(entry: ClockEntry) -> None:
    """Make a clock known to every command, form and function."""
    if CLOCKS.setdefault(entry.name, entry) is not entry:
        raise ValueError(f"Two clocks are named {entry.name}.")


for _catalogue in (ages, health, development, mitotic, animals):
    for _entry in _catalogue.ENTRIES:
        register(_entry)

"""Commands that only read or write files."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}

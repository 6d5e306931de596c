"""The clocks command."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}

"""The commands that spread one large job over many tasks."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}

"""The commands that describe data, and the whole run."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}

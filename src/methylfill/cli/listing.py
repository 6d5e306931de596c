"""The methods command."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}

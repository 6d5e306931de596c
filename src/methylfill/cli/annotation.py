"""Commands for annotation."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}

"""Progress of long work."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("methylfill")


@contextmanager
def step(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Announce a piece of work. Call what it yields with each amount done."""
    log.info(description)
    yield lambda amount: None

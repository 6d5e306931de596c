"""Progress of long work: bars on a terminal, log lines elsewhere, and silence in Python unless logging is set up."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 30.0  # The least time between two log lines of one step.

log = logging.getLogger("methylfill")
log.addHandler(logging.NullHandler())

_on_terminal: ContextVar[bool] = ContextVar("on_terminal", default=False)
_quiet: ContextVar[bool] = ContextVar("quiet", default=False)
_bars: ContextVar[Progress | None] = ContextVar("bars", default=None)


@contextmanager
def show() -> Iterator[None]:
    """Show the steps taken inside this block on standard error."""
    on_terminal = sys.stderr.isatty()
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(message)s" if on_terminal else "[%(asctime)s] %(message)s", "%H:%M:%S"))
    with ExitStack() as undo:
        undo.callback(_on_terminal.reset, _on_terminal.set(on_terminal))
        undo.callback(log.setLevel, log.level)
        undo.callback(log.removeHandler, handler)
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        yield


@contextmanager
def quiet() -> Iterator[None]:
    """Hide the steps inside this block, which an outer step repeats many times."""
    with _quiet.set(True):
        yield


@contextmanager
def step(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Announce a piece of work. Call what it yields with each amount done, from any thread."""
    if _quiet.get():
        yield lambda amount: None
        return
    if not _on_terminal.get():
        yield _log_lines(printable(description), total)
        return
    with _live_bars() as bars:
        task = bars.add_task(printable(description), total=total or None)
        yield lambda amount: bars.advance(task, amount)
        bars.update(task, total=1, completed=1)


def printable(text: str) -> str:
    """Names come from users' files, and must not move the cursor or start a line of their own."""
    return "".join(character if character.isprintable() else " " for character in text)


def _log_lines(description: str, total: int | None) -> Callable[[int], None]:
    log.info(description)
    done, spoke, lock = 0, time.monotonic(), threading.Lock()

    def advance(amount: int) -> None:
        nonlocal done, spoke
        with lock:
            done += amount
            if total and done < total and time.monotonic() - spoke >= QUIET_SECONDS:
                spoke = time.monotonic()
                log.info("%s: %d%%", description, 100 * done // total)

    return advance


@contextmanager
def _live_bars() -> Iterator[Progress]:
    """One display, which the steps nested in a step share."""
    if (outer := _bars.get()) is not None:
        yield outer
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column

    with Progress(
        SpinnerColumn(finished_text="✓"),
        TextColumn("{task.description}", markup=False, table_column=Column(min_width=48, no_wrap=True)),
        BarColumn(20),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
    ) as bars:
        token = _bars.set(bars)
        try:
            yield bars
        finally:
            _bars.reset(token)

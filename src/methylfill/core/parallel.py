"""Threads. Work is cut into pieces of a fixed size and BLAS runs on one thread, so their number changes no result."""

import ctypes
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

from methylfill.core.errors import MethylfillError

THREADS_HELP = "Most threads to use. Default: every available core."

_limit: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _limit.get() or available or 1


@contextmanager
def limit_threads(threads: int | None) -> Iterator[None]:
    if threads is not None and threads < 1:
        raise MethylfillError(f"--threads is {threads}. It must be at least 1.")
    token = _limit.set(threads)
    try:
        yield
    finally:
        _limit.reset(token)


class BorrowedBlas:
    """Holds BLAS at one thread during calls from Python, and gives the caller's setting back after the last.

    The setting belongs to the whole process. Limits that overlap in several threads, ours or scikit-learn's, would
    each restore what another had set.
    """

    def __init__(self) -> None:
        self._lock, self._calls = Lock(), 0
        self._before: dict[str, int] = {}

    @staticmethod
    def _libraries() -> list[Any]:
        import numpy  # noqa: F401 (it loads its BLAS)
        from threadpoolctl import ThreadpoolController

        return list(ThreadpoolController().select(user_api="blas").lib_controllers)

    def __enter__(self) -> None:
        with self._lock:
            if not self._calls:
                libraries = self._libraries()
                self._before = {library.filepath: library.num_threads for library in libraries}
                for library in libraries:
                    library.set_num_threads(1)
            self._calls += 1

    def __exit__(self, *fault: object) -> None:
        with self._lock:
            self._calls -= 1
            if not self._calls and self._before:
                # One that was loaded meanwhile, such as SciPy's, gets as many threads as the others.
                for library in self._libraries():
                    library.set_num_threads(self._before.get(library.filepath) or max(self._before.values()))


borrowed_blas = BorrowedBlas()


def size_library_pools() -> None:
    """Size the pools that libraries create on import. Only for a process that we own."""
    os.environ["POLARS_MAX_THREADS"] = str(thread_count())
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"


def keep_freed_memory() -> None:
    """Stop glibc from handing each large temporary array back to the kernel, which can cost a third of a run.

    All threads share one heap. What their own heaps kept could be neither reused by the others nor given back.
    """
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        trim_threshold, top_pad, mmap_threshold, most_arenas = -1, -2, -3, -8
        for setting, megabytes in ((trim_threshold, 64), (top_pad, 16), (mmap_threshold, 16)):
            libc.mallopt(setting, megabytes << 20)
        libc.mallopt(most_arenas, 1)


def thread_map[T, R](work: Callable[[T], R], pieces: Iterable[T]) -> Iterator[R]:
    """Results in order, with few in flight at once so that memory stays bounded. A nested call runs on its caller."""
    threads = thread_count()
    if threads == 1:
        yield from map(work, pieces)
        return
    with ThreadPoolExecutor(threads, initializer=_limit.set, initargs=(1,)) as pool:
        running: deque[Future[R]] = deque()
        for piece in pieces:
            running.append(pool.submit(work, piece))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def thread_each[T](work: Callable[[T], object], pieces: Iterable[T]) -> None:
    deque(thread_map(work, pieces), maxlen=0)

"""Threads. Work is cut into pieces of a fixed size and BLAS runs on one thread, so their number changes no result."""

import ctypes
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

THREADS_HELP = "Most threads to use. Default: every available core."

_limit: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _limit.get() or available or 1


@contextmanager
def limit_threads(threads: int | None) -> Iterator[None]:
    token = _limit.set(threads)
    try:
        yield
    finally:
        _limit.reset(token)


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

"""Spreading array work over the cores. Threads suffice, since the kernels release the GIL."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from functools import cache, lru_cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from tagfield.arrays import Ints
from tagfield.progress import Progress, silent
from tagfield.runtime.foreground import is_in_use
from tagfield.runtime.stopping import stop_if_asked

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK = 512
"""Pictures that are scored together."""
MAX_THREADS = 8
_THREAD_NAME = "parallel"

_blas_lock = threading.Lock()
_blas_holders = 0
_blas_before: Any = None


def blocks(rows: Ints, size: int = BLOCK) -> list[Ints]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def in_parallel(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress = silent,
    stage: str = "",
) -> list[Result]:
    """`work` on each item, in order. Cancelling drops the items that have not begun.

    Each item waits while a window is late. While one is in use, all callers leave it a core.
    """

    def after_the_window(item: Item) -> Result:
        stop_if_asked()
        return work(item)

    if len(items) < 2 or threading.current_thread().name.startswith(_THREAD_NAME):
        return [after_the_window(item) for item in items]

    def in_turn(item: Item) -> Result:
        with all_but_one if is_in_use() else nullcontext():
            return callers.copy().run(after_the_window, item)

    results: list[Result] = []
    callers = copy_context()
    all_but_one = _turns(cores_beside_window())
    pool = ThreadPoolExecutor(min(core_count(), MAX_THREADS), _THREAD_NAME)
    with one_blas_thread():
        try:
            for result in pool.map(in_turn, items):
                results.append(result)
                progress(stage, len(results), len(items))
        finally:
            pool.shutdown(cancel_futures=True)
    return results


def side_by_side(works: Sequence[Callable[[], Result]]) -> list[Result]:
    """A few short works that a person is waiting for, and which so take no turns with others.

    They begin in their order, each once a core is free.
    """
    with one_blas_thread(), ThreadPoolExecutor(core_count(), _THREAD_NAME) as pool:
        return [future.result() for future in [pool.submit(work) for work in works]]


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS has one setting for the whole process, so the last caller to leave puts it back."""
    global _blas_holders, _blas_before
    with _blas_lock:
        if _blas_holders == 0:
            _blas_before = _on_passing_thread(lambda: _blas(len(sys.modules)).limit(limits=1))
        _blas_holders += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_holders -= 1
            if _blas_holders == 0:
                _on_passing_thread(_blas_before.restore_original_limits)


def _on_passing_thread(change: Callable[[], Result]) -> Result:
    """While a thread that has set OpenBLAS's limit lives, threadpoolctl ignores all others."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(change).result()


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cores_beside_window() -> int:
    """Those that background work may take while a window is in use."""
    return max(core_count() - 1, 1)


@cache
def _turns(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


@lru_cache(1)
def _blas(module_count: int) -> ThreadpoolController:
    """Finding the libraries is slow, and is done again only if an import may have brought one."""
    return ThreadpoolController().select(user_api="blas")

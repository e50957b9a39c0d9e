"""Spreading array work over the cores. Threads suffice, since the kernels release the GIL."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from tagfield.arrays import Ints
from tagfield.progress import Progress, silent
from tagfield.runtime.foreground import is_in_use

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK = 512
"""Pictures that are scored together."""
MAX_THREADS = 8
_THREAD_NAME = "parallel"


def blocks(rows: Ints, size: int = BLOCK) -> list[Ints]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def in_parallel(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress = silent,
    stage: str = "",
) -> list[Result]:
    """`work` on each item, in order. Cancelling drops the items that have not begun.

    While a window is in use, all callers together leave it a core.
    """
    if len(items) < 2 or threading.current_thread().name.startswith(_THREAD_NAME):
        return [work(item) for item in items]

    def in_turn(item: Item) -> Result:
        with all_but_one if is_in_use() else nullcontext():
            return work(item)

    results: list[Result] = []
    all_but_one = _turns(max(core_count() - 1, 1))
    pool = ThreadPoolExecutor(min(core_count(), MAX_THREADS), _THREAD_NAME)
    with _libraries().limit(limits=1, user_api="blas"):
        try:
            for result in pool.map(in_turn, items):
                results.append(result)
                progress(stage, len(results), len(items))
        finally:
            pool.shutdown(cancel_futures=True)
    return results


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _turns(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()

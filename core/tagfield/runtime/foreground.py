"""Letting a window go first. Where there is none, nothing here has any effect.

Python shares its lock evenly between busy threads, and each handover waits for a free core. So
beside three of them, a repaint of 10 ms takes 100. Priorities do not help, since a thread that
holds the lock must run. Instead, long loops call `give_way`, and rest while the window is late.

Only a loop that hands out blocks of work or of records calls it. Models and kernels never do: they
run as items of `in_parallel`, and rest before each and wherever they may be stopped.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 0.15
"""A window that is later than this may be waiting for the very thread that rests."""
_RUN = 500

_due = _in_use_until = float("-inf")
_turned = threading.Condition()


def expect_turn(seconds: float) -> None:
    """The window's event loop should come round again within this time."""
    global _due
    with _turned:
        _due = time.monotonic() + seconds
        _turned.notify_all()


def give_way() -> None:
    if _is_late() and threading.current_thread() is not threading.main_thread():
        with _turned:
            _turned.wait_for(lambda: not _is_late(), _PATIENCE_SECONDS)


def politely(items: Iterable[T]) -> Iterator[T]:
    """`items`, for a loop whose steps are too short to give way at each."""

    def run() -> list[T]:
        give_way()
        return list(islice(remaining, _RUN))

    remaining = iter(items)
    return chain.from_iterable(iter(run, []))


def note_use(seconds: float) -> None:
    """The window is being scrolled or dragged, and wants a core to itself for this long."""
    global _in_use_until
    _in_use_until = time.monotonic() + seconds


def _is_late() -> bool:
    return _due < time.monotonic() < _due + _PATIENCE_SECONDS


def is_in_use() -> bool:
    return time.monotonic() < _in_use_until

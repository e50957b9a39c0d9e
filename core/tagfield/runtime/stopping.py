"""Dropping background work halfway through a block, for something that a person is waiting for.

A progress report can only cancel between blocks, and a block takes longer than a correction.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tagfield.errors import Cancelled
from tagfield.runtime.foreground import give_way

_stop: ContextVar[Callable[[], bool] | None] = ContextVar("stop", default=None)


@contextmanager
def stopping_when(stop: Callable[[], bool]) -> Iterator[None]:
    """For this thread, and those of `in_parallel` that work for it."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def stop_if_asked() -> None:
    """Raises `Cancelled`. Call it only where nothing is left half written.

    Where work may be dropped it may also rest, so this gives way to a late window.
    """
    give_way()
    if (stop := _stop.get()) and stop():
        raise Cancelled

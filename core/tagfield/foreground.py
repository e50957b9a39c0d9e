"""Letting a window go first. Where there is none, nothing here has any effect.

Python shares its lock evenly between busy threads, and each handover waits for a free core. So
beside three of them, a repaint of 10 ms takes 100. Priorities do not help, since a thread that
holds the lock must run. Instead, long loops call `give_way`, and rest while the window is late.
"""

import threading
import time

_PATIENCE_SECONDS = 0.15
"""A window that is later than this may be waiting for the very thread that rests."""
_NAP_SECONDS = 0.003

_due = _in_use_until = float("-inf")


def expect_turn(seconds: float) -> None:
    """The window's event loop should come round again within this time."""
    global _due
    _due = time.monotonic() + seconds


def give_way() -> None:
    while _due < time.monotonic() < _due + _PATIENCE_SECONDS:
        if threading.current_thread() is threading.main_thread():
            return
        time.sleep(_NAP_SECONDS)


def note_use(seconds: float) -> None:
    """The window is being scrolled or dragged, and wants a core to itself for this long."""
    global _in_use_until
    _in_use_until = time.monotonic() + seconds


def is_in_use() -> bool:
    return time.monotonic() < _in_use_until

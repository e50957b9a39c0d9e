"""One result, kept for as long as its inputs stay the same."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: tuple[object, T] | None = None

    @property
    def latest(self) -> T | None:
        """Out of date or not. It never waits."""
        last = self._last
        return last[1] if last else None

    def get(self, inputs: object, make: Callable[[], T]) -> T:
        """Of threads that ask together, one does the work."""
        with self._lock:
            if self._last is None or self._last[0] != inputs:
                self._last = inputs, make()
            return self._last[1]

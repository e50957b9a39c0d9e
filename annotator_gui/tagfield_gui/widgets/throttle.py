"""Refreshing often enough to look live, and no more often."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from tagfield.runtime.foreground import is_in_use


class Throttle(QTimer):
    """However often `request` is called, `call` follows once in each interval."""

    def __init__(self, parent: QObject, milliseconds: int, call: Callable[[], object]) -> None:
        super().__init__(parent, singleShot=True, interval=milliseconds)
        self.timeout.connect(call)

    def request(self) -> None:
        if not self.isActive():
            self.start()


class PatientThrottle(Throttle):
    """For costly figures at the edge of attention: it also waits until scrolling has stopped."""

    def __init__(self, parent: QObject, milliseconds: int, call: Callable[[], object]) -> None:
        super().__init__(parent, milliseconds, lambda: self.request() if is_in_use() else call())

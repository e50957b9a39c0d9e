"""Keeping Python from holding up the window while other threads work."""

import gc
import math
import sys
import time
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from threadpoolctl import threadpool_limits

from tagfield.foreground import expect_turn, note_use

_SWITCH_SECONDS = 0.0002
"""Qt takes the interpreter's lock at each call into Python, hundreds of times in one repaint. At
the usual 5 ms for a busy thread to give it up, a repaint would take a second."""
_TICK_MILLISECONDS = 100
_TICKS_TO_FULL_COLLECTION = 4
_SLOW_COLLECTION_SECONDS = 0.004
_MANY_NEW_OBJECTS = 20_000
_BEAT_MILLISECONDS = 6
_LATE_SECONDS = 0.012
_BUSY_SECONDS = 0.015
"""Of the processor's time in one tick."""
_IN_USE_SECONDS = 1.0


class Responsiveness(QObject):
    """Also collects garbage on the window's thread alone: freeing a widget on another crashes."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        sys.setswitchinterval(_SWITCH_SECONDS)
        threadpool_limits(1, "blas")  # Its idle threads spin.
        gc.disable()
        gc.freeze()
        self._ticks = 0
        self._clocks = time.thread_time(), time.process_time()
        self._beat = QTimer(self, interval=_BEAT_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._beat.timeout.connect(partial(expect_turn, _LATE_SECONDS))
        timer = QTimer(self, interval=_TICK_MILLISECONDS)
        timer.timeout.connect(self._collect)
        timer.timeout.connect(self._watch_use)
        timer.start()

    def _watch_use(self) -> None:
        """The beat runs only while other threads work, so that an idle window sleeps."""
        before, self._clocks = self._clocks, (time.thread_time(), time.process_time())
        own, everyone = (now - then for now, then in zip(self._clocks, before, strict=True))
        if own > _BUSY_SECONDS:
            note_use(_IN_USE_SECONDS)
        if everyone > _BUSY_SECONDS:
            self._beat.start()
            expect_turn(_LATE_SECONDS)
        else:
            self._beat.stop()
            expect_turn(math.inf)

    def _collect(self) -> None:
        """Many new objects, or a slow collection, mean lasting ones, which later ones skip."""
        self._ticks += 1
        if gc.get_count()[0] > _MANY_NEW_OBJECTS:
            gc.freeze()
        started = time.thread_time()
        gc.collect(0 if self._ticks % _TICKS_TO_FULL_COLLECTION else 2)
        if time.thread_time() - started > _SLOW_COLLECTION_SECONDS:
            gc.freeze()

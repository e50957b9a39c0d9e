"""Keeping Python from holding up the window while other threads work."""

import gc
import math
import os
import sys
import time

from PySide6.QtCore import QObject, Qt, QTimer
from threadpoolctl import threadpool_limits

from tagfield.runtime.foreground import expect_turn, is_in_use, note_use
from tagfield.runtime.heap import share_freed

_SWITCH_SECONDS = 0.0002
"""Qt takes the interpreter's lock at each call into Python, dozens of times in one repaint. At the
usual 5 ms for a busy thread to give it up, a repaint would take half a second."""
_TICK_MILLISECONDS = 100
_BUSY_SECONDS = 0.015
"""Of the processor's time in one tick."""
_BUSY_TICKS_IN_USE = 3
"""One gesture's repaints are over sooner."""
_IN_USE_SECONDS = 0.5
_BEAT_MILLISECONDS = 5
_LATE_SECONDS = 0.009

_TICKS_TO_FULL_COLLECTION = 4
_SLOW_COLLECTION_SECONDS = 0.004
_MANY_NEW_OBJECTS = 10_000


class Responsiveness(QObject):
    """Tells other threads when to give way, and collects garbage on the window's thread alone,
    since freeing a widget on another crashes.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        share_freed()
        sys.setswitchinterval(_SWITCH_SECONDS)
        threadpool_limits(1, "blas")  # Its idle threads spin.
        # Qt would share out the drawing of each thumbnail, and wait for cores that are taken.
        os.environ["QT_NO_GUI_THREADPOOL"] = "1"
        gc.disable()
        gc.freeze()
        self._ticks = self._busy_ticks = 0
        self._clocks = time.thread_time(), time.process_time()
        self._beat = QTimer(self, interval=_BEAT_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._beat.timeout.connect(self._keep_time)
        timer = QTimer(self, interval=_TICK_MILLISECONDS)
        timer.timeout.connect(self._watch_use)
        timer.timeout.connect(self._collect)
        timer.start()

    def _watch_use(self) -> None:
        """The beat runs only while there is work, so that an idle window sleeps."""
        before, self._clocks = self._clocks, (time.thread_time(), time.process_time())
        own, everyone = (now - then for now, then in zip(self._clocks, before, strict=True))
        self._busy_ticks = self._busy_ticks + 1 if own > _BUSY_SECONDS else 0
        if self._busy_ticks >= _BUSY_TICKS_IN_USE:
            note_use(_IN_USE_SECONDS)
        if everyone <= _BUSY_SECONDS:
            self._beat.stop()
            expect_turn(math.inf)
        elif not self._beat.isActive():
            self._beat.start()
            self._keep_time()

    def _keep_time(self) -> None:
        expect_turn(_LATE_SECONDS)
        if gc.get_count()[0] > _MANY_NEW_OBJECTS:  # They are a project's, and too slow to examine.
            gc.freeze()

    def _collect(self) -> None:
        """A slow collection has met a project's many lasting objects, which later ones skip."""
        self._ticks += 1
        started = time.thread_time()
        gc.collect(0 if is_in_use() or self._ticks % _TICKS_TO_FULL_COLLECTION else 2)
        if time.thread_time() - started > _SLOW_COLLECTION_SECONDS:
            gc.freeze()

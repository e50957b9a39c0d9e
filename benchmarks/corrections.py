"""Making corrections under live training, as the window does, and timing the answers."""

import queue
import time
from typing import Self

import numpy as np

from tagfield.arrays import Bools, Ints
from tagfield.editing.tagging import tag
from tagfield.learning.events import Event, Failed, Learned, Rescored
from tagfield.learning.live import LiveTraining
from tagfield.learning.suggesting import latest_on
from tagfield.project import Project

ON_SCREEN = 40


class Corrector:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._events: queue.Queue[tuple[float, Event]] = queue.Queue()
        self._live = LiveTraining(project, lambda e: self._events.put((time.perf_counter(), e)))
        self.visible: list[float] = []
        """Seconds from the gesture until the keyword has new scores on the pictures on screen."""
        self.whole: list[float] = []
        """Until the keyword has them on every picture, or on a large collection's shortlist."""
        self.idle: list[float] = []
        """Until all that follows from the correction is done."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.wait()
        self._live.close()

    def correct(self, picture: int, keywords: Ints, truth: Bools) -> None:
        """Reject a wrong suggestion if there is one, or else confirm a true keyword."""
        self._live.wait()
        self._live.watch(range(max(picture - ON_SCREEN, 0) + 1, picture + 1))
        right = keywords[truth].tolist()
        shown = latest_on(self._project, picture, top=5)
        wrong = [k for k, _, suggested in shown if suggested and k not in right][:1]
        if not wrong and not right:
            return
        self._events = queue.Queue()
        started = time.perf_counter()
        chosen = [] if wrong else [right[picture % len(right)]]
        self._live.changed(tag(self._project, [picture], confirm=chosen, reject=wrong))
        self._live.wait()
        self.idle.append(time.perf_counter() - started)
        events = list(self._events.queue)
        if failed := [event.error for _, event in events if isinstance(event, Failed)]:
            raise failed[0]
        rescored = next(when for when, event in events if isinstance(event, Rescored))
        learned = (when for when, event in events if isinstance(event, Learned) and event.direct)
        self.visible.append(rescored - started)
        self.whole.append(next(learned, rescored) - started)


def milliseconds(seconds: list[float]) -> str:
    median, slow = 1000 * np.quantile(seconds, [0.5, 0.95])
    return f"median {median:.0f} ms, 95th percentile {slow:.0f} ms"

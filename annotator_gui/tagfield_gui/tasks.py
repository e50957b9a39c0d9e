"""Long work with progress, an estimate and Cancel."""

import time
from dataclasses import dataclass, field, replace
from enum import StrEnum

from PySide6.QtCore import QObject, Signal

from tagfield.errors import Cancelled

_SECONDS_BEFORE_ESTIMATING = 2


class Ending(StrEnum):
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class TaskStage:
    """How far one stage of some work has come."""

    name: str
    done: int = 0
    total: int = 0
    done_at_start: int = 0
    started: float = field(default_factory=time.monotonic)

    def advanced(self, name: str, done: int, total: int) -> "TaskStage":
        if name != self.name or done < self.done:
            return TaskStage(name, done, total, done)
        return replace(self, done=done, total=total)

    def text(self, as_share: bool = False) -> str:
        """With an estimate, once there is something to go by."""
        if not self.total:
            return f"{self.name}: {self.done:,}" if self.done else f"{self.name}…"
        reached = (
            f"{self.done / self.total:.0%}" if as_share else f"{self.done:,} of {self.total:,}"
        )
        text = f"{self.name}: {reached}"
        elapsed, made = time.monotonic() - self.started, self.done - self.done_at_start
        if elapsed < _SECONDS_BEFORE_ESTIMATING or made == 0:
            return text
        return f"{text}, {duration(elapsed / made * (self.total - self.done))} left"


class Task(QObject):
    """The window's handle on one piece of long work. `stage` may be read at any time."""

    ended = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.stage = TaskStage(title)
        self.ending: Ending | None = None
        self.cancelling = False

    def cancel(self) -> None:
        self.cancelling = True

    def progress(self, stage: str, done: int, total: int) -> None:
        """The `Progress` that the work calls, on its own thread."""
        if self.cancelling:
            raise Cancelled
        self.stage = self.stage.advanced(stage or self.title, done, total)


def duration(seconds: float) -> str:
    if seconds < 55:
        return f"{max(round(seconds), 1)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"

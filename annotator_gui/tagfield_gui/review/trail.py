"""Tying what was on screen to the step that answered it, so that Undo brings it back."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield_gui.open_project import OpenProject


class Trail(QObject):
    undone = Signal(object)
    """What was shown for a step that has been undone, or that could not be stored."""
    redone = Signal(object)

    def __init__(self, opened: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self._opened = opened
        self._behind: list[tuple[int, Any]] = []
        self._ahead: list[tuple[int, Any]] = []
        self._looking = opened.latest(self, self._follow)
        opened.history_changed.connect(self._look)

    def store(
        self,
        shown: Any,
        work: Callable[[Project], object],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        def step(project: Project) -> int | None:
            before = _last_step(project)
            work(project)
            return None if (after := _last_step(project)) == before else after

        def stored(made: int | None) -> None:
            if made is not None:
                self._behind.append((made, shown))
                self._ahead.clear()
                self._look()
            then()

        def refused(error: TagfieldError) -> None:
            self._opened.complain(str(error))
            self.undone.emit(shown)

        self._opened.edit(step, stored, refused)

    def _look(self) -> None:
        if self._behind or self._ahead:
            # A new question each time: an answer from before the latest step would read as Undo.
            self._looking.ask(lambda project: _last_step(project))

    def _follow(self, last: int) -> None:
        while self._behind and self._behind[-1][0] > last:
            self._ahead.append(self._behind.pop())
            self.undone.emit(self._ahead[-1][1])
        if any(step == last for step, _ in self._ahead):
            while self._ahead and self._ahead[-1][0] <= last:
                self._behind.append(self._ahead.pop())
                self.redone.emit(self._behind[-1][1])


def _last_step(project: Project) -> int:
    step = project.journal.next_undo()
    return step.id if step else 0

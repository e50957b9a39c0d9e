"""A mode whose work has to be searched for first, which takes a while and can be cancelled."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QKeyEvent, QShowEvent

from tagfield.progress import Progress
from tagfield.project import Project
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.page import Keys, SheetPage
from tagfield_gui.tasks import Ending, Task
from tagfield_gui.widgets.controls import icon_button, typed_text

T = TypeVar("T")


class FindingPage(SheetPage, Generic[T]):
    _found_some = Signal(object, object)

    def __init__(self, opened: OpenProject, icon: str, name: str, keys: Keys = ()) -> None:
        super().__init__(opened, icon, name, (("P", "open the picture"), *keys))
        self.found: list[T] | None = None
        self.is_complete = False
        """Whether `found` is from a search that came to its end."""
        self._task: Task | None = None
        self.sheet.letters.add("P")
        self.head(name, "")
        self.again = icon_button("refresh", "Look again", self.search)
        opened.settings_changed.connect(self._search_if_needed)
        self._found_some.connect(self._take_some)

    def search(self) -> None:
        """Call `look_for` with this mode's workflow."""
        raise NotImplementedError

    def advance(self) -> None:
        """Show the first of `found` that is still open, or say that there is none."""
        raise NotImplementedError

    def recount(self) -> None:
        """Follow a change of `found` in the heading, where the work calls `report`."""

    def look_for(self, title: str, work: Callable[[Project, Progress], list[T]]) -> None:
        if self._task:
            self._task.cancel()
        task = self._task = self.opened.start(
            title, work, lambda found: self._take(task, found), self.explain_failure
        )
        task.ended.connect(self._notice_cancelling)
        self.found, self.is_complete = None, False
        self.explain_wait()

    def report(self, progress: Progress, found: list[T]) -> None:
        """For the work, on its thread, to hand over what it has found so far."""
        self._found_some.emit(progress, found)

    def explain_wait(self) -> None:
        if self._task and not self._task.ending:
            self.explain(f"{self._task.title}…", "You can work elsewhere meanwhile.")
        else:
            self.explain("The search was stopped", "Nothing changed.", "Look again", self.search)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self.found:
            self._search_if_needed()
        elif all(tile.answer == tile.proposed for tile in self.sheet.tiles):
            self.advance()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if typed_text(event).upper() == "P" and self.is_working and (tile := self.sheet.current):
            self.opened.show_picture(tile.picture)
        else:
            super().keyPressEvent(event)

    def _search_if_needed(self) -> None:
        searching = self._task and not self._task.ending
        if self.isVisible() and not (self.found or searching):
            self.search()

    @Slot(object, object)
    def _take_some(self, progress: Progress, found: list[T]) -> None:
        if self._task and progress == self._task.progress:
            self._take(self._task, found)

    def _take(self, task: Task, found: list[T]) -> None:
        """A sheet that the person is working on stays as it is."""
        if task is self._task:
            self.found, self.is_complete = found, task.ending is Ending.DONE
            if self.is_working:
                self.recount()
            else:
                self.advance()

    def _notice_cancelling(self) -> None:
        if self._task and self._task.ending is Ending.CANCELLED and not self.is_working:
            self.explain_wait()

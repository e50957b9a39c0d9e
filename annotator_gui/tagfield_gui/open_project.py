"""The one open project that every view subscribes to, and the only way by which they change it."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from tagfield.arrays import Ints
from tagfield.browsing import Changed, ChangeWatcher
from tagfield.errors import Cancelled, TagfieldError
from tagfield.evaluation import QualityMeter
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.store.records import Step
from tagfield_gui.background import Outcome, Workers
from tagfield_gui.drives import Drives
from tagfield_gui.focus import Focus
from tagfield_gui.learning import Learning
from tagfield_gui.queries import Latest
from tagfield_gui.spotlight import Spotlight
from tagfield_gui.tasks import Ending, Task
from tagfield_gui.thumbnails import Thumbnails

T = TypeVar("T")
Failed = Callable[[TagfieldError], None]
ViewName = Literal["gallery", "picture", "review", "graph", "quality"]

_POLL_MILLISECONDS = 1000
_ARRIVAL_MILLISECONDS, _ARRIVAL_SECONDS = 40, 1.5
_BATCH_SECONDS = 5
"""Learning from every batch of an index would take half the cores from it."""


class OpenProject(QObject):
    """On this thread, read only what `project` keeps in memory: its catalog, vocabulary, pictures
    and settings. Anything else goes through `edit`, `start` or `latest`.
    """

    arrived = Signal()
    """Once, when the first screen of pictures shows and other work may begin."""
    decisions_changed = Signal()
    """Also for done marks, checked suspects and pictures kept out of training."""
    vocabulary_changed = Signal()
    """Also for aliases, rules and saved searches."""
    pictures_changed = Signal()
    settings_changed = Signal()
    history_changed = Signal()
    scores_changed = Signal()
    tasks_changed = Signal()
    noticed = Signal(str)
    complained = Signal(str)
    view_requested = Signal(str, str)
    why_requested = Signal(int)
    """A keyword is to be explained on the current picture."""
    keyword_reviewed = Signal(object)
    """The keyword whose sheets are on screen, or None."""

    def __init__(self, project: Project, is_live: bool = True) -> None:
        super().__init__()
        self.project = project
        self.quality = QualityMeter()
        self.tasks: list[Task] = []
        self.on_screen: Sequence[int] = ()
        self.undo_label = self.redo_label = ""
        self._woken = 0.0
        self._watcher = ChangeWatcher(project)
        self._editor = Workers("edit", 1, self)
        self._askers = Workers("query", 4, self)
        self._runners = Workers("task", 8, self)
        self.thumbnails = Thumbnails(project, self)
        self.learning = Learning(project, is_live, self)
        self.learning.rescored.connect(self.scores_changed)
        self.learning.failed.connect(self._report)
        self.focus = Focus(project, self._askers, self)
        self.drives = Drives(project, self._askers, self)
        self.history_changed.connect(self.drives.follow_folders)
        self.drives.came.connect(self.thumbnails.forget)
        self.spotlight = Spotlight(project, self._askers, self)
        self.pictures_changed.connect(self.focus.follow_pictures)
        self.decisions_changed.connect(self.focus.follow_decisions)
        self.scores_changed.connect(self.focus.follow_decisions)
        self.vocabulary_changed.connect(self.focus.follow_vocabulary)
        self._arriving = QTimer(self, interval=_ARRIVAL_MILLISECONDS)
        self._poller = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poller.timeout.connect(self._poll)

    def begin(self) -> None:
        """Once the views are listening."""
        self.focus.search("")
        self._arriving.timeout.connect(partial(self._await_first_screen, time.monotonic()))
        self._arriving.start()
        self._poller.start()
        self._poll()

    @property
    def busy(self) -> bool:
        parts = (self._editor, self._askers, self._runners, self.learning, self.thumbnails)
        waits = self._arriving.isActive() or self.spotlight.busy
        return waits or any(part.busy for part in parts)

    def edit(
        self,
        work: Callable[[Project], T],
        then: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Store one gesture. Edits run in order; `then` follows the signals for what changed."""

        def store() -> T:
            try:
                return work(self.project)
            finally:
                self._look()

        self._editor.run(store, partial(self._conclude, then, failed))

    def configure(self, **changes: Any) -> None:
        self.edit(lambda project: project.configure(**changes))

    def undo(self) -> None:
        self.edit(lambda project: project.journal.undo(), partial(self._mention, "Undone"))

    def redo(self) -> None:
        self.edit(lambda project: project.journal.redo(), partial(self._mention, "Redone"))

    def start(
        self,
        title: str,
        work: Callable[[Project, Progress], T],
        then: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> Task:
        """Run long work, which may edit, with progress and Cancel in the status line."""
        task = Task(title)

        def end(outcome: Outcome) -> None:
            cancelled = isinstance(outcome.error, Cancelled)
            stopped = Ending.CANCELLED if cancelled else Ending.FAILED
            task.ending = stopped if outcome.error else Ending.DONE
            self.tasks.remove(task)
            self.tasks_changed.emit()
            self._editor.run(self._look, lambda _: self._announce())
            self.learning.training.changed()
            task.ended.emit()
            if cancelled:
                self.notify(f"{title}: cancelled.")
            else:
                self._conclude(then, failed, outcome)

        self.tasks.append(task)
        self._runners.run(lambda: work(self.project, task.progress), end)
        self.tasks_changed.emit()
        return task

    def latest(
        self, owner: QObject, answered: Callable[[Any], None], failed: Failed | None = None
    ) -> Latest:
        """A line of questions for `owner`, of which the latest wins."""
        return Latest(self.project, self._askers, answered, failed or self._report, owner)

    def watch(self, pictures: Sequence[int]) -> None:
        """Name the pictures on screen, which are read and scored before the others."""
        self.on_screen = pictures
        self.learning.training.watch(pictures)

    def notify(self, message: str) -> None:
        """Mention something in the status line."""
        self.noticed.emit(message)

    def complain(self, message: str) -> None:
        """Say what went wrong, over the window, until the person goes on."""
        self.complained.emit(message)

    def show_view(self, view: ViewName, mode: str = "") -> None:
        self.view_requested.emit(view, mode)

    def show_search(self, query: str, order: str | None = None) -> None:
        self.focus.search(query, order)
        self.show_view("gallery")

    def show_pictures(self, pictures: Sequence[int] | Ints, title: str) -> None:
        self.focus.list_pictures(pictures, title)
        self.show_view("gallery")

    def show_picture(self, picture: int) -> None:
        self.focus.select([picture])
        self.show_view("picture")

    def close(self) -> None:
        """Every edit that was asked for is stored first."""
        self._poller.stop()
        self._arriving.stop()
        self.drives.close()
        self.spotlight.switch(False)
        for task in self.tasks:
            task.cancel()
        self._editor.close(finish_queue=True)
        for part in (self.learning, self._runners, self._askers, self.thumbnails, self.project):
            part.close()

    def _await_first_screen(self, since: float) -> None:
        """Loading the features and the model would keep the first pictures waiting."""
        is_late = time.monotonic() - since > _ARRIVAL_SECONDS
        if is_late or not (self.focus.searching or self.thumbnails.busy):
            self._arriving.stop()
            self.learning.training.changed()
            self.arrived.emit()

    def _poll(self) -> None:
        if not self._editor.busy:
            self.edit(Project.sync)

    def _look(self) -> None:
        """On the editing thread, so that training starts without waiting for the window."""
        changes, now = self._watcher.look(), time.monotonic()
        is_batch = self.tasks and changes == Changed(pictures=True)
        if changes and not (is_batch and now < self._woken + _BATCH_SECONDS):
            self._woken = now
            self.learning.training.changed(changes.keywords)

    def _announce(self) -> None:
        changes = self._watcher.take()
        if (labels := self._watcher.history) != (self.undo_label, self.redo_label) or changes:
            self.undo_label, self.redo_label = labels
            self.history_changed.emit()
        for changed, signal in (
            (changes.settings, self.settings_changed),
            (changes.pictures, self.pictures_changed),
            (changes.vocabulary, self.vocabulary_changed),
            (changes.decisions, self.decisions_changed),
            (changes.settings, self.scores_changed),
        ):
            if changed:
                signal.emit()

    def _conclude(
        self, then: Callable[[Any], object] | None, failed: Failed | None, outcome: Outcome
    ) -> None:
        self._announce()
        if isinstance(outcome.error, TagfieldError) and failed:
            failed(outcome.error)
        elif outcome.error:
            self._report(outcome.error)
        elif then:
            then(outcome.value)

    def _report(self, error: Exception) -> None:
        if not isinstance(error, TagfieldError):
            raise error
        self.complain(str(error))

    def _mention(self, verb: str, step: Step | None) -> None:
        if step:
            self.notify(f"{verb}: {step.label}")

"""Questions to the project whose answer matters only until the next one is asked."""

from collections.abc import Callable
from functools import partial
from typing import Any

import shiboken6
from PySide6.QtCore import QObject

from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield_gui.background import Outcome, Workers

Question = Callable[[Project], Any]


class Latest(QObject):
    """Runs one question at a time, and delivers only the answer to the latest."""

    def __init__(
        self,
        project: Project,
        workers: Workers,
        answered: Callable[[Any], None],
        failed: Callable[[TagfieldError], None],
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._project, self._workers = project, workers
        self._answered, self._failed = answered, failed
        self._question: Question | None = None
        self._running = self._waiting = False

    @property
    def busy(self) -> bool:
        return self._running

    def ask(self, question: Question) -> None:
        self._question = question
        self.ask_again()

    def ask_again(self) -> None:
        """For when the project has changed. An answer that is on its way is still delivered."""
        if self._running:
            self._waiting = True
        elif question := self._question:
            self._running, self._waiting = True, False
            self._workers.run(partial(question, self._project), partial(self._deliver, question))

    def forget(self) -> None:
        self._question = None

    def _deliver(self, question: Question, outcome: Outcome) -> None:
        self._running = False
        if not shiboken6.isValid(self):
            return
        superseded = question is not self._question or (self._waiting and outcome.error)
        if self._waiting:
            self.ask_again()
        if superseded:
            return
        if isinstance(outcome.error, TagfieldError):
            self._failed(outcome.error)
        elif outcome.error:
            raise outcome.error
        else:
            self._answered(outcome.value)

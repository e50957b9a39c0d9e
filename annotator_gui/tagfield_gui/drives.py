"""Noticing when a project's folders change, go away or come back."""

from PySide6.QtCore import QObject, QTimer, Signal

from tagfield.browsing import folders_away
from tagfield.errors import TagfieldError
from tagfield.folders import Folders
from tagfield.project import Project
from tagfield_gui.background import Workers
from tagfield_gui.queries import Latest

_POLL_MILLISECONDS = 2000


class Drives(QObject):
    """The disk is asked on a worker, since a network drive may take long to answer."""

    changed = Signal()
    came = Signal()
    """A folder was added, pointed elsewhere or plugged in, and is worth scanning."""

    def __init__(self, project: Project, workers: Workers, parent: QObject) -> None:
        super().__init__(parent)
        self.offline: frozenset[str] = frozenset()
        self._project, self._folders = project, project.folders
        self._asking = Latest(project, workers, self._take, _raise, self)
        self._asking.ask(lambda project: (project.folders, folders_away(project)))
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._asking.ask_again)
        self._timer.start()

    def follow_folders(self) -> None:
        if self._project.folders != self._folders:
            self._asking.ask_again()

    def close(self) -> None:
        self._timer.stop()
        self._asking.forget()

    def _take(self, found: tuple[Folders, frozenset[str]]) -> None:
        if found != (self._folders, self.offline):
            before = self._online()
            self._folders, self.offline = found
            self.changed.emit()
            if self._online() - before:
                self.came.emit()

    def _online(self) -> set[object]:
        return {(root, place) for root, place in self._folders if root not in self.offline}


def _raise(error: TagfieldError) -> None:
    raise error

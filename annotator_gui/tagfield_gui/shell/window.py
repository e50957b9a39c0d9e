"""The main window: the welcome page, or the workbench of the one open project."""

import gc
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget

from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.search import search
from tagfield_datasets.sample import copy_sample
from tagfield_gui.background import Outcome, Workers
from tagfield_gui.open_project import OpenProject
from tagfield_gui.preferences import Preferences
from tagfield_gui.shell.menus import FolderRequests, fill_menus
from tagfield_gui.shell.welcome import Welcome
from tagfield_gui.shell.workbench import Workbench
from tagfield_gui.transfer.importing import FileImportDialog

_USUAL_SIZE = QSize(1440, 900)
_STEP_MILLISECONDS = 1


class MainWindow(QMainWindow):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.workbench: Workbench | None = None
        self._opener = Workers("open", 1, self)
        self._steps: Iterator[None] = iter(())
        self._stepping = QTimer(self, interval=_STEP_MILLISECONDS)
        self._stepping.timeout.connect(lambda: next(self._steps, None))
        self.welcome = Welcome(preferences)
        self.welcome.browse.connect(self.ask_for_folder)
        self.welcome.sample.connect(self.open_sample)
        self.welcome.chosen.connect(self.open_folder)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        self.setAcceptDrops(True)
        self._place()
        self._show_page()

    @property
    def opening(self) -> bool:
        return self._opener.busy or self._stepping.isActive()

    def ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Open a folder of pictures"):
            self.open_folder(Path(folder))

    def open_folder(self, folder: Path, directory: Path | None = None) -> None:
        self.open_with(lambda: Project(folder, directory), folder)

    def open_sample(self, directory: Path | None = None) -> None:
        self.open_with(lambda: Project(copy_sample(), directory), None)

    def open_with(self, load: Callable[[], Project], folder: Path | None) -> None:
        """`folder` is None for the sample."""
        if not self.opening:
            self.close_project()
            self.welcome.wait_for(folder.name if folder else "the sample")
            self._opener.run(lambda: _listed(load()), partial(self._opened, folder))

    def close_project(self) -> None:
        for _ in self._steps:  # One that is half built could not be taken down.
            pass
        if workbench := self.workbench:
            self.workbench = None
            self._show_page()
            self._pages.removeWidget(workbench)
            workbench.shut()
            self.preferences.save()
            gc.unfreeze()  # What `Responsiveness` set aside as lasting is garbage now.

    def closeEvent(self, event: QCloseEvent) -> None:
        self.preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.hide()
        self._opener.close()
        self.close_project()
        self.preferences.save()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        path = _dropped(event.mimeData())
        if path and (path.is_dir() or self.workbench):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """A folder is opened; a file is taken for keywords to import."""
        path, bench = _dropped(event.mimeData()), self.workbench
        if path and path.is_dir():
            self.open_folder(path)
        elif path and bench:
            FileImportDialog(bench.opened, bench, path).open()

    def _place(self) -> None:
        if not self.restoreGeometry(QByteArray.fromBase64(self.preferences.geometry.encode())):
            room = self.screen().availableSize()
            self.resize(_USUAL_SIZE.boundedTo(room * 0.9))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _opened(self, folder: Path | None, outcome: Outcome) -> None:
        if outcome.error is None:
            self._steps = self._build(outcome.value, is_sample=folder is None)
            self._stepping.start()
            return
        self.welcome.offer(str(outcome.error))
        if not isinstance(outcome.error, TagfieldError):
            raise outcome.error
        if folder and folder.is_dir() and not os.access(folder, os.W_OK):
            self.welcome.offer_elsewhere(folder)

    def _build(self, project: Project, is_sample: bool) -> Iterator[None]:
        try:
            self.preferences.remember(project.folder, project.directory)
            self.preferences.save()
            workbench = Workbench(OpenProject(project, self.preferences.live), self.preferences)
            yield
            yield from workbench.build()
            yield
            self._pages.addWidget(workbench)
            yield
        finally:
            self._stepping.stop()
            self.welcome.offer()
        self.workbench = workbench
        self._show_page()
        workbench.begin(is_sample)

    def _show_page(self) -> None:
        workbench = self.workbench
        if workbench is None:
            self.welcome.offer()
        self._pages.setCurrentWidget(workbench or self.welcome)
        name = workbench.opened.project.folder.name if workbench else ""
        self.setWindowTitle(f"{name} – Tagfield" if name else "Tagfield")
        folders = FolderRequests(
            self.ask_for_folder, self.open_folder, self.open_sample, self.close_project
        )
        fill_menus(self, workbench, self.preferences, folders)


def _listed(project: Project) -> Project:
    """Sorted before the workbench is built, since each would slow the other."""
    search(project, "")
    return project


def _dropped(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)

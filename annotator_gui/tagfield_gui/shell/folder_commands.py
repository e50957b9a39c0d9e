"""Adding a further folder, pointing one to a new place, and removing one."""

from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QLineEdit, QMenu, QWidget

from tagfield.errors import TagfieldError
from tagfield.folders import name_for
from tagfield.indexing import StrangePlace, add_folder, move_folder, remove_folder
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import action, button, label, menu_text
from tagfield_gui.widgets.dialog import Dialog
from tagfield_gui.widgets.layouts import horizontal

_OK = QDialogButtonBox.StandardButton.Ok


class FolderCommands(QObject):
    """The scan that follows each of them is the indexer's, so that undo gets one too."""

    def __init__(self, opened: OpenProject, window: QWidget) -> None:
        super().__init__(window)
        self._opened, self._window = opened, window

    def add(self) -> None:
        AddFolderDialog(self._opened, self._window).open()

    def move(self, name: str) -> None:
        MoveFolderDialog(self._opened, name, self._window).open()

    def remove(self, name: str) -> None:
        message = f"“{name}” has left the project. No file was deleted, and Undo brings it back."
        self._opened.edit(partial(remove_folder, name=name), lambda _: self._opened.notify(message))

    def add_menus(self, menu: QMenu) -> None:
        menu.addAction(action(menu, "Add a folder…", self.add, icon="folder-plus-outline"))
        self._moving = menu.addMenu("Point a folder to a new place")
        self._removing = menu.addMenu("Remove a folder")
        self._opened.drives.changed.connect(self._fill_menus)
        self._fill_menus()

    def _fill_menus(self) -> None:
        further = self._opened.project.folders.further
        for menu, do, ending in ((self._moving, self.move, "…"), (self._removing, self.remove, "")):
            menu.clear()
            menu.menuAction().setVisible(bool(further))
            for name in further:
                menu.addAction(action(menu, menu_text(name) + ending, partial(do, name)))


class _PlaceDialog(Dialog):
    """Asks for a folder on disk, and stays open to say why one cannot be taken."""

    def __init__(self, title: str, words: str, verb: str, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.path, self.problem = QLineEdit(), label("", "error", wrap=True)
        self.path.setPlaceholderText("The folder's path")
        self.path.setAccessibleName("Folder")
        self.path.textChanged.connect(self._follow_path)
        self.ok = self.buttons.button(_OK)
        self.ok.setText(verb)
        self.ok.setEnabled(False)
        choose = button("Choose…", self._choose)
        choose.setAutoDefault(False)
        row = horizontal(spacing=8)
        row.addWidget(self.path, 1)
        row.addWidget(choose)
        self.body.addWidget(label(words, wrap=True))
        self.body.addLayout(row)
        self.setMinimumWidth(520)
        self.path.setFocus()

    @property
    def place(self) -> Path:
        return Path(self.path.text().strip())

    def _choose(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, self.windowTitle(), self.path.text()):
            self.path.setText(chosen)

    def _follow_path(self) -> None:
        self.ok.setEnabled(bool(self.path.text().strip()))
        self.problem.clear()

    def _conclude(self, outcome: object) -> None:
        if not shiboken6.isValid(self):
            return
        if isinstance(outcome, TagfieldError):
            self.problem.setText(str(outcome))
            self.adjustSize()
        else:
            super().accept()


class AddFolderDialog(_PlaceDialog):
    def __init__(self, opened: OpenProject, parent: QWidget) -> None:
        words = "Its pictures share this project's keywords and learning, and stay where they are."
        super().__init__("Add a folder", words, "Add", parent)
        self._opened, self.name = opened, QLineEdit()
        self.name.setAccessibleName("Name")
        self.body.addWidget(label("Its name in searches and exports, as in name:path.jpg", "muted"))
        self.body.addWidget(self.name)
        self.body.addWidget(self.problem)
        self.path.textChanged.connect(self._offer_name)

    def accept(self) -> None:
        add = partial(add_folder, place=self.place, name=self.name.text().strip() or None)
        self._opened.edit(add, self._conclude, self._conclude)

    def _offer_name(self) -> None:
        self.name.setPlaceholderText(name_for(self.place))


class MoveFolderDialog(_PlaceDialog):
    def __init__(self, opened: OpenProject, name: str, parent: QWidget) -> None:
        words = (
            f"“{name}” was at {opened.project.folders[name]}. Where is it now? No file is moved."
        )
        super().__init__("Point to a new place", words, "Use this folder", parent)
        self._opened, self._name = opened, name
        self._doubted: Path | None = None
        self.body.addWidget(self.problem)

    def accept(self) -> None:
        is_sure = self.place == self._doubted
        move = partial(move_folder, name=self._name, place=self.place, anyway=is_sure)
        self._opened.edit(move, self._conclude, self._conclude)

    def _conclude(self, outcome: object) -> None:
        if isinstance(outcome, StrangePlace) and shiboken6.isValid(self):
            self._doubted = self.place
            self.ok.setText("Use it anyway")
        super()._conclude(outcome)

    def _follow_path(self) -> None:
        super()._follow_path()
        self.ok.setText("Use this folder")

"""Someone at the main window."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from tagfield.project import Project
from tagfield_gui.preferences import Preferences
from tagfield_gui.shell.window import MainWindow


class Person:
    """Uses the main window with real keys and clicks, and waits for what follows each."""

    def __init__(self, qtbot, settle):
        self._qtbot, self._settle = qtbot, settle
        self.window = None

    @property
    def bench(self):
        return self.window.workbench

    @property
    def project(self):
        return self.bench.opened.project

    @property
    def grid(self):
        return self.bench.views.gallery.grid

    def start(self, folder=None):
        self.window = MainWindow(Preferences.load())
        self.window.showNormal()
        self.window.resize(1280, 720)
        if folder:
            self.window.open_folder(folder)
        self.wait()
        return self

    def quit(self):
        if window := self.window:
            self.window = None
            window.close()
            window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self):
        self._qtbot.waitUntil(lambda: not self.window.opening, timeout=60_000)
        if self.bench:
            self._settle(self.bench.opened)
        if not QApplication.activeModalWidget() and not QApplication.activePopupWidget():
            self.window.activateWindow()
            QApplication.processEvents()

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def type(self, text):
        for letter in text:
            self._qtbot.keyClick(self._keyboard(), letter)
        self.wait()

    def press(self, *shortcuts):
        for keys in shortcuts:
            combination = QKeySequence(keys)[0]
            QTest.keyClick(self._keyboard(), combination.key(), combination.keyboardModifiers())
            self.wait()

    def click(self, widget, point=None, held=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, held, point or widget.rect().center())
        self.wait()

    def click_item(self, tree, item):
        self.click(tree.viewport(), tree.visualItemRect(item).center())

    def click_picture(self, name, held=Qt.KeyboardModifier.NoModifier):
        index = self.grid.model().index(self.bench.opened.focus.row(self.id(name)), 0)
        self.grid.scrollTo(index)
        self.click(self.grid.viewport(), self.grid.visualRect(index).center(), held)

    def choose(self, text):
        """Trigger the menu entry that begins with `text`."""
        menus = self.window.menuBar().findChildren(QMenu)
        next(a for menu in menus for a in menu.actions() if a.text().startswith(text)).trigger()
        self.wait()

    def search(self, query):
        self.press("Ctrl+F")
        self.type(query)
        self.press("Return")

    def id(self, name):
        """Of a picture named like "sea-8"."""
        return self.project.picture(f"{name.partition('-')[0]}/{name}.png").id

    def listed(self):
        paths = (self.project.pictures[p].path for p in self.bench.opened.focus.pictures.tolist())
        return [Path(path).stem for path in paths]

    def stored(self, name):
        """A picture's decisions, as another program reads them from the disk."""
        with Project(self.project.folder) as other:
            decisions = other.catalog.decisions_on(self.id(name))
            return {other.vocabulary.path(k): int(d.state) for k, d in decisions.items()}

    def _keyboard(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.window

"""All that is shown of an open project: sidebar, views, inspector and status line."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QSplitter, QWidget

from tagfield_gui.gallery.commands import PictureCommands
from tagfield_gui.inspector.view import Inspector
from tagfield_gui.open_project import OpenProject
from tagfield_gui.preferences import Preferences
from tagfield_gui.shell.banner import Banner
from tagfield_gui.shell.complaint import Complaint
from tagfield_gui.shell.folder_commands import FolderCommands
from tagfield_gui.shell.indexer import Indexer
from tagfield_gui.shell.sidebar import Sidebar
from tagfield_gui.shell.status import StatusLine
from tagfield_gui.shell.views import Views
from tagfield_gui.widgets.controls import typed_text
from tagfield_gui.widgets.layouts import vertical


class Workbench(QWidget):
    def __init__(self, opened: OpenProject, preferences: Preferences) -> None:
        super().__init__()
        self.opened, self._preferences = opened, preferences

    def build(self) -> Iterator[None]:
        """In steps, between which the window can answer."""
        opened, preferences = self.opened, self._preferences
        self.banner = Banner()
        self.indexer = Indexer(opened, self.banner, self)
        self.commands = PictureCommands(opened, self)
        self.folders = FolderCommands(opened, self)
        self.sidebar = Sidebar(opened, self.indexer, self.folders)
        yield
        self.views = Views(opened, preferences)
        yield
        self.inspector = Inspector(opened, self.commands.done)
        yield
        self.status = StatusLine(opened, self.indexer, preferences)
        self._wants_inspector = self._wants_sidebar = True
        self._lay_out()
        self.complaint = Complaint(opened, self)
        self.views.changed.connect(self._follow_view)
        self.inspector.finished.connect(self.views.setFocus)
        for view in (self.views.gallery, self.views.picture):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions(self.commands.actions)

    def begin(self, is_sample: bool) -> None:
        self.views.setFocus()
        if notices := self.opened.project.notices:
            self.banner.say(" ".join(notices))
        self.opened.arrived.connect(lambda: self.indexer.begin(is_sample))
        self.opened.begin()

    def shut(self) -> None:
        for name, splitter in self._splitters().items():
            if all(sizes := splitter.sizes()):
                self._preferences.splitters[name] = sizes
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.opened.close()
        self.opened.setParent(self)
        self.deleteLater()

    def minimumSizeHint(self) -> QSize:
        """Without the sidebar, which gives way on a narrow screen."""
        return QSize(self._needed_width(), super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit_sidebar()
        return super().event(event)

    def show_sidebar(self, shown: bool) -> None:
        self._wants_sidebar = shown
        self._fit_sidebar()

    def show_inspector(self, shown: bool) -> None:
        self._wants_inspector = shown
        self._follow_view()

    def add_keyword(self) -> None:
        self._reveal_inspector()
        self.inspector.start_typing()

    def ask_why(self) -> None:
        self._reveal_inspector()
        self.inspector.why.ask_which()

    def focus_next_pane(self) -> None:
        panes = [p for p in (self.sidebar, self.views, self.inspector) if p.isVisible()]
        focused = QApplication.focusWidget()
        at = next((i for i, pane in enumerate(panes) if focused and pane.isAncestorOf(focused)), -1)
        panes[(at + 1) % len(panes)].setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Takes the keys that the view with the keyboard had no use for."""
        text = typed_text(event)
        if not self.inspector.isVisible() or self.views.current == "graph":
            event.ignore()
        elif text in ("+", "=", "-"):
            self.views.zoom(-1 if text == "-" else 1)
        elif text.isalpha():
            self.inspector.start_typing(text)
        elif event.key() == Qt.Key.Key_Escape:
            self.views.setFocus()
        else:
            event.ignore()

    def _lay_out(self) -> None:
        self._panes = QSplitter(handleWidth=1, childrenCollapsible=False)
        for pane in (self.sidebar, self.views, self.inspector):
            self._panes.addWidget(pane)
        self._panes.setStretchFactor(1, 1)
        self._panes.setSizes([224, 700, 344])
        for name, splitter in self._splitters().items():
            if sizes := self._preferences.splitters.get(name):
                splitter.setSizes(sizes)
        column = vertical(self, spacing=0)
        column.addWidget(self.banner)
        column.addWidget(self._panes, 1)
        column.addWidget(self.status)

    def _needed_width(self) -> int:
        inspector = 0 if self.inspector.isHidden() else self.inspector.minimumWidth() + 1
        return self.views.minimumSizeHint().width() + inspector

    def _fit_sidebar(self) -> None:
        has_room = (
            self.width() > self._needed_width() + self.views.slack + self.sidebar.minimumWidth()
        )
        if self.isVisible():
            self.sidebar.setVisible(self._wants_sidebar and has_room)

    def _splitters(self) -> dict[str, QSplitter]:
        return {"panes": self._panes, "inspector": self.inspector.splitter}

    def _follow_view(self) -> None:
        shows_selection = self.views.shows_selection
        self.inspector.setVisible(self._wants_inspector and shows_selection)
        self.commands.set_applicable(shows_selection)
        self._fit_sidebar()
        self._panes.refresh()  # Now, so that the view is laid out and painted only once.

    def _reveal_inspector(self) -> None:
        if not self.views.shows_selection:
            self.opened.show_view("gallery")
        self.inspector.show()
        if self.opened.focus.current is None:
            self.opened.focus.step(0)

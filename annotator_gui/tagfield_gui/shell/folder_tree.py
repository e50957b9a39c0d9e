"""The project's folders and what is in them, with counts. One that is away says so."""

from collections import defaultdict

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTreeWidgetItem, QTreeWidgetItemIterator

from tagfield.browsing import Folder, directory_counts, list_folders
from tagfield.names import natural
from tagfield.project import Project
from tagfield.search import folder_query
from tagfield_gui.open_project import OpenProject
from tagfield_gui.shell.folder_commands import FolderCommands
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import action, tooltip
from tagfield_gui.widgets.listing import TwoColumns
from tagfield_gui.widgets.throttle import PatientThrottle

_MOST_ROWS = 5
_KEY = Qt.ItemDataRole.UserRole

Directory = tuple[str, str]
"""A folder's name, and a path in it."""
Counted = tuple[list[Folder], dict[Directory, int]]


class FolderTree(TwoColumns):
    """A directory's rows are made when it is opened, since an archive has thousands."""

    def __init__(self, opened: OpenProject, commands: FolderCommands) -> None:
        super().__init__("Folders")
        self._opened = opened
        self._shown: Counted = [], {}
        self._below: dict[Directory, list[str]] = {}
        self._open: set[Directory] = set()
        self.setProperty("role", "flat")
        self.setRootIsDecorated(True)
        self.setIndentation(12)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.locate = action(self, "Point to a new place…", lambda: commands.move(self._root()))
        self.remove = action(self, "Remove from the project", lambda: commands.remove(self._root()))
        self.addActions([action(self, "Add a folder…", commands.add), self.locate, self.remove])
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.currentItemChanged.connect(self._follow_current)
        self.itemClicked.connect(self._go)
        self.itemActivated.connect(self._go)
        self.itemExpanded.connect(self._follow_opening)
        self.itemCollapsed.connect(self._follow_opening)
        self._counts = opened.latest(self, self._show)
        self._recount = PatientThrottle(self, 700, lambda: self._counts.ask(_counted))
        opened.pictures_changed.connect(self._recount.request)
        opened.drives.changed.connect(lambda: self._counts.ask(_counted))
        opened.arrived.connect(lambda: self._counts.ask(_counted))
        opened.focus.query_changed.connect(self._follow_search)
        self._show(([Folder(root, place, 0, False) for root, place in opened.project.folders], {}))

    def item(self, root: str, path: str = "") -> QTreeWidgetItem | None:
        return next((row for row in self._rows() if _directory(row) == (root, path)), None)

    def _show(self, found: Counted) -> None:
        if found == self._shown:
            return
        self._shown, self._below = found, defaultdict(list)
        for root, path in found[1]:
            if path:
                self._below[root, path.rpartition("/")[0]].append(path)
        current, scrolled = self.currentItem(), self.verticalScrollBar().value()
        was_at = _directory(current) if current else None
        with QSignalBlocker(self):
            self.clear()
            for folder in found[0]:
                self._add_folder(folder)
            if was_at and (again := self.item(*was_at)):
                self.setCurrentItem(again)
        self._fit()
        self.verticalScrollBar().setValue(scrolled)
        self._follow_current()
        self._follow_search()

    def _add_folder(self, folder: Folder) -> None:
        title = folder.name or folder.path.name or str(folder.path)
        row = self._add(self.invisibleRootItem(), (folder.name, ""), title)
        row.setToolTip(0, tooltip(str(folder.path)))
        if folder.offline:
            row.setIcon(0, theme().icon("harddisk-remove", "warning"))
            row.setText(0, f"{title} (offline)")
            away = f"{folder.path} is not there. Its pictures are shown from their thumbnails."
            row.setToolTip(0, tooltip(away))

    def _add(self, parent: QTreeWidgetItem, directory: Directory, title: str) -> QTreeWidgetItem:
        count = self._shown[1].get(directory, 0)
        row = QTreeWidgetItem(parent, [title, f"{count:,}" if count else ""])
        row.setData(0, _KEY, list(directory))
        row.setIcon(0, theme().icon("folder-outline", "muted"))
        row.setToolTip(0, tooltip(directory[1]))
        row.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if directory in self._below:
            row.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            if directory in self._open:
                self._fill(row)
                row.setExpanded(True)
        return row

    def _fill(self, row: QTreeWidgetItem) -> None:
        root, _ = directory = _directory(row)
        if not row.childCount():
            for path in sorted(self._below.get(directory, ()), key=natural):
                self._add(row, (root, path), path.rpartition("/")[2])

    def _follow_opening(self, row: QTreeWidgetItem) -> None:
        self._fill(row)
        (self._open.add if row.isExpanded() else self._open.discard)(_directory(row))
        self._fit()
        self._follow_search()

    def _fit(self) -> None:
        """It takes the room of its rows, and leaves the rest to the keywords."""
        rows, row = 0, self.topLevelItem(0)
        while row and rows < _MOST_ROWS:
            rows, row = rows + 1, self.itemBelow(row)
        self.setFixedHeight(rows * self.sizeHintForRow(0) + 4)

    def _rows(self) -> list[QTreeWidgetItem]:
        rows, walker = [], QTreeWidgetItemIterator(self)
        while row := walker.value():
            rows.append(row)
            walker += 1
        return rows

    def _root(self) -> str:
        return _directory(row)[0] if (row := self.currentItem()) else ""

    def _follow_current(self) -> None:
        row = self.currentItem()
        for each in (self.locate, self.remove):
            each.setVisible(bool(row and self._root() and row.parent() is None))

    def _go(self, row: QTreeWidgetItem) -> None:
        self._opened.focus.set_keyword(None)
        self._opened.show_search(folder_query(*_directory(row)))

    def _follow_search(self) -> None:
        focus = self._opened.focus
        for row in self._rows():
            row.setSelected(folder_query(*_directory(row)) == focus.query and not focus.title)


def _directory(row: QTreeWidgetItem) -> Directory:
    root, path = row.data(0, _KEY)
    return root, path


def _counted(project: Project) -> Counted:
    return list_folders(project), directory_counts(project)

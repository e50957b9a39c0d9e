"""The keywords as a tree that takes drops of other keywords and of pictures."""

from collections import defaultdict
from collections.abc import Iterator

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QSortFilterProxyModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QKeyEvent,
    QStandardItem,
    QStandardItemModel,
)
from PySide6.QtWidgets import QToolTip, QTreeView

from tagfield.editing import move, tag
from tagfield.names import fold
from tagfield.search import keyword_counts
from tagfield.wording import counted
from tagfield_gui.focus import PICTURES_MIME
from tagfield_gui.open_project import OpenProject
from tagfield_gui.vocabulary.rows import KEYWORD_ROLE, KeywordRows
from tagfield_gui.widgets.controls import tooltip

KEYWORDS_MIME = "application/x-tagfield-keywords"
"""It carries no data, and means the selected keywords."""

_NAMES_ROLE = KEYWORD_ROLE + 1


class KeywordTree(QTreeView):
    chosen = Signal()
    """The person changed the selection, other than by starting a drag."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(headerHidden=True, uniformRowHeights=True, indentation=14)
        self._opened = opened
        self.by_count = False
        self._items: dict[int, QStandardItem] = {}
        self._source = QStandardItemModel(self)
        self._shown = QSortFilterProxyModel(
            self, filterRole=_NAMES_ROLE, recursiveFilteringEnabled=True, autoAcceptChildRows=True
        )
        self._shown.setSourceModel(self._source)
        self.rows = KeywordRows(opened, self)
        self.setModel(self._shown)
        self.setItemDelegate(self.rows)
        self.setAccessibleName("Keywords")
        self.setProperty("role", "flat")
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.setDragDropMode(QTreeView.DragDropMode.DragDrop)
        self.setDropIndicatorShown(False)
        self.setExpandsOnDoubleClick(False)
        self.setAutoExpandDelay(600)
        self.clicked.connect(self.chosen)
        self._counting = opened.latest(self, self._counted)
        self._counting.ask(keyword_counts)
        opened.decisions_changed.connect(self._counting.ask_again)
        opened.vocabulary_changed.connect(self._counting.ask_again)
        opened.vocabulary_changed.connect(self.rebuild)
        opened.keyword_reviewed.connect(self._mark_reviewed)
        opened.learning.stale_changed.connect(self.viewport().update)
        self.rebuild()

    def selected(self) -> list[int]:
        return [index.data(KEYWORD_ROLE) for index in self.selectedIndexes()]

    def index_of(self, keyword: int | None) -> QModelIndex:
        """Invalid for a keyword that is gone or filtered out."""
        item = self._items.get(keyword or 0)
        return self._shown.mapFromSource(item.index()) if item else QModelIndex()

    def listed(self) -> Iterator[int]:
        """From the top, as far as they are unfolded."""
        index = self._shown.index(0, 0)
        while index.isValid():
            yield index.data(KEYWORD_ROLE)
            index = self.indexBelow(index)

    def filter(self, text: str) -> None:
        self._shown.setFilterFixedString(fold(text))
        self.expandAll()

    def rebuild(self) -> None:
        """Folded branches, the selection and the scrolling stay as they were."""
        vocabulary, flags = self._opened.project.vocabulary, QItemSelectionModel.SelectionFlag
        branches = ((k, self.index_of(k)) for k, item in self._items.items() if item.hasChildren())
        folded = [k for k, index in branches if index.isValid() and not self.isExpanded(index)]
        selected, current = self.selected(), self.currentIndex().data(KEYWORD_ROLE)
        scrolled, self._items = self.verticalScrollBar().value(), {}
        self._source.clear()
        self._source.invisibleRootItem().appendRows(self._branch(None, self._aliases()))
        self.setRootIsDecorated(any(keyword.parent for keyword in vocabulary))
        self.expandAll()
        for keyword in folded:
            self.collapse(self.index_of(keyword))
        for keyword in selected:
            self.selectionModel().select(self.index_of(keyword), flags.Select)
        self.selectionModel().setCurrentIndex(self.index_of(current), flags.NoUpdate)
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.selected()
        super().keyPressEvent(event)
        if self.selected() != before:
            self.chosen.emit()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            keyword = self.indexAt(event.pos()).data(KEYWORD_ROLE)
            text = tooltip(self.rows.describe(keyword)) if keyword else ""
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().viewportEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag, data = QDrag(self), QMimeData()
        data.setData(KEYWORDS_MIME, b"")
        drag.setMimeData(data)
        drag.setPixmap(self.viewport().grab(self.visualRect(self.currentIndex())))
        drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if {KEYWORDS_MIME, PICTURES_MIME} & set(event.mimeData().formats()):
            self.setState(QTreeView.State.DraggingState)
            event.acceptProposedAction()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # For its scrolling and unfolding.
        target = self.indexAt(event.position().toPoint()).data(KEYWORD_ROLE)
        if event.mimeData().hasFormat(PICTURES_MIME):
            welcome = target is not None
        else:
            line = {target, *self._opened.project.vocabulary.ancestors(target)}
            welcome = line.isdisjoint(self.selected())
        self._aim(target if welcome else None)
        event.setAccepted(welcome)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(QDragLeaveEvent())
        opened, target = self._opened, self.indexAt(event.position().toPoint()).data(KEYWORD_ROLE)
        if event.mimeData().hasFormat(KEYWORDS_MIME):
            keywords = self.selected()
            opened.edit(lambda project: move(project, keywords, target))
        elif target is not None:
            confirm_on_selection(opened, [target])
        event.accept()

    def _aim(self, keyword: int | None) -> None:
        self.rows.drop_target = keyword
        self.viewport().update()

    def _mark_reviewed(self, keyword: int | None) -> None:
        self.rows.reviewed = keyword
        self.scrollTo(self.index_of(keyword))
        self.viewport().update()

    def _aliases(self) -> dict[int, str]:
        aliases = defaultdict[int, str](str)
        for alias, keyword in self._opened.project.vocabulary.folded_aliases().items():
            aliases[keyword] += f"\n{alias}"
        return aliases

    def _branch(self, parent: int | None, aliases: dict[int, str]) -> list[QStandardItem]:
        vocabulary, items = self._opened.project.vocabulary, []
        counts = self.rows.counts if self.by_count else {}
        names = {child: fold(vocabulary[child].name) for child in vocabulary.children(parent)}
        for keyword in sorted(names, key=lambda k: (-counts.get(k, 0), names[k])):
            item = self._items[keyword] = QStandardItem(vocabulary[keyword].name)
            item.setData(keyword, KEYWORD_ROLE)
            item.setData(names[keyword] + aliases.get(keyword, ""), _NAMES_ROLE)
            if children := self._branch(keyword, aliases):
                item.appendRows(children)
            items.append(item)
        return items

    def _counted(self, counts: dict[int, int]) -> None:
        self.rows.counts = counts
        self.viewport().update()


def confirm_on_selection(opened: OpenProject, keywords: list[int]) -> None:
    pictures = opened.focus.selection
    names = ", ".join(f"“{opened.project.vocabulary[keyword].name}”" for keyword in keywords)
    opened.edit(
        lambda project: tag(project, pictures, confirm=keywords),
        lambda _: opened.notify(f"Confirmed {names} on {counted(len(pictures), 'picture')}."),
    )

"""The keywords as a tree that takes drops of other keywords and of pictures."""

from collections.abc import Iterator

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QSignalBlocker,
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
)
from PySide6.QtWidgets import QToolTip, QTreeView

from tagfield.editing import move, tag
from tagfield.search import keyword_counts
from tagfield.wording import counted
from tagfield_gui.focus import PICTURES_MIME
from tagfield_gui.open_project import OpenProject
from tagfield_gui.vocabulary.branches import Branches
from tagfield_gui.vocabulary.rows import KEYWORD_ROLE, KeywordRows
from tagfield_gui.widgets.controls import tooltip

KEYWORDS_MIME = "application/x-tagfield-keywords"
"""It carries no data, and means the selected keywords."""

_LEAST_ROWS = 9


class KeywordTree(QTreeView):
    chosen = Signal()
    """The person changed the selection, other than by starting a drag."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(headerHidden=True, uniformRowHeights=True, indentation=14)
        self._opened = opened
        self.by_count = False
        self.branches = Branches(opened.project, self)
        self.rows = KeywordRows(opened, self)
        self.setModel(self.branches)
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
        self.expanded.connect(self.branches.unfold)
        self.collapsed.connect(self.branches.fold)
        self._counting = opened.latest(self, self._counted)
        self._counting.ask(keyword_counts)
        opened.decisions_changed.connect(self._counting.ask_again)
        opened.vocabulary_changed.connect(self._counting.ask_again)
        opened.vocabulary_changed.connect(self.rebuild)
        opened.keyword_reviewed.connect(self._mark_reviewed)
        opened.learning.stale_changed.connect(self.viewport().update)
        self.rebuild()
        self.setMinimumHeight(_LEAST_ROWS * (self.fontMetrics().height() + 10))

    def selected(self) -> list[int]:
        return [index.data(KEYWORD_ROLE) for index in self.selectedIndexes()]

    def index_of(self, keyword: int | None) -> QModelIndex:
        """Invalid for a keyword that is gone, filtered out, or in a branch never unfolded."""
        return self.branches.index_of(keyword)

    def reveal(self, keyword: int | None) -> QModelIndex:
        for above in reversed(self._opened.project.vocabulary.ancestors(keyword or 0)):
            self.branches.unfold(self.index_of(above))
            self.expand(self.index_of(above))
        return self.index_of(keyword)

    def in_view(self) -> list[int]:
        index, keywords = self.indexAt(self.viewport().rect().topLeft()), []
        while index.isValid() and self.visualRect(index).top() < self.viewport().height():
            keywords.append(index.data(KEYWORD_ROLE))
            index = self.indexBelow(index)
        return keywords

    def listed(self) -> Iterator[int]:
        """From the top, as far as they are unfolded."""
        index = self.branches.index(0, 0)
        while index.isValid():
            yield index.data(KEYWORD_ROLE)
            index = self.indexBelow(index)

    def filter(self, text: str) -> None:
        self.branches.wanted = text
        self.rebuild()

    def rebuild(self) -> None:
        """Folded branches, the selection and the scrolling stay as they were."""
        flags, scrolled = QItemSelectionModel.SelectionFlag, self.verticalScrollBar().value()
        selected, current = self.selected(), self.currentIndex().data(KEYWORD_ROLE)
        unfolded = self.branches.rebuild(self.rows.counts if self.by_count else {}, selected)
        self.setRootIsDecorated(self.branches.is_nested)
        with QSignalBlocker(self):  # These are not the person's choices.
            for keyword in unfolded:
                self.expand(self.index_of(keyword))
        for keyword in selected:
            self.selectionModel().select(self.index_of(keyword), flags.Select)
        self.selectionModel().setCurrentIndex(self.index_of(current), flags.NoUpdate)
        self.executeDelayedItemsLayout()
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
        self.scrollTo(self.reveal(keyword))
        self.viewport().update()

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

"""A list view of equal cells in rows, whose places are worked out when they are asked for."""

from typing import TypeAlias

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QRegion, QStandardItemModel
from PySide6.QtWidgets import QAbstractItemView, QListView

Index = QModelIndex | QPersistentModelIndex
_Move: TypeAlias = QAbstractItemView.CursorAction
_Hint: TypeAlias = QAbstractItemView.ScrollHint


class Flow(QListView):
    """Qt's own layout visits every row, which takes half a second for a million. It stays a list
    view for the selection and for screen readers, and leaves the painting to a subclass.
    """

    def __init__(self) -> None:
        super().__init__()
        self.count, self.columns, self.cell = 0, 1, QSize(1, 1)
        self.rows = QStandardItemModel(0, 1, self)
        """No more than a number of rows, held in C++."""
        self.setModel(self.rows)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Lets Qt scroll by moving the pixels, and paint only the cells that come into view.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_count(self, count: int) -> None:
        self.rows.setRowCount(count)
        self.count = count
        self.doItemsLayout()

    def set_cells(self, columns: int, cell: QSize) -> None:
        self.columns, self.cell = columns, cell
        self.doItemsLayout()

    def index_of(self, row: int) -> QModelIndex:
        return self.rows.index(row, 0)

    def rows_between(self, top: int, bottom: int) -> range:
        """Of the model, for the cells at these heights of the viewport."""
        first, last = ((self.verticalOffset() + y) // self.cell.height() for y in (top, bottom))
        return range(first * self.columns, min((last + 1) * self.columns, self.count))

    def doItemsLayout(self) -> None:
        QAbstractItemView.doItemsLayout(self)

    def scrollContentsBy(self, across: int, down: int) -> None:
        """A list view moves nothing unless it has made its own layout."""
        self.viewport().scroll(across, down)

    def updateGeometries(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(-(-self.count // self.columns) * self.cell.height() - height, 0))
        bar.setPageStep(height)
        bar.setSingleStep(self.cell.height() // 4)

    def visualRect(self, index: Index) -> QRect:
        down, across = divmod(index.row(), self.columns)
        top = down * self.cell.height() - self.verticalOffset()
        return (
            QRect(QPoint(across * self.cell.width(), top), self.cell)
            if index.isValid()
            else QRect()
        )

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        return QRegion(self.viewport().rect())

    def indexAt(self, point: QPoint) -> QModelIndex:
        is_inside = 0 <= point.x() < self.columns * self.cell.width()
        return self.index_of(self._row_near(point) if is_inside else -1)

    def scrollTo(self, index: Index, hint: _Hint = _Hint.EnsureVisible) -> None:
        if index.isValid():
            box, bar = self.visualRect(index), self.verticalScrollBar()
            hidden_below = max(box.bottom() + 1 - self.viewport().height(), 0)
            by = box.top() if hint == _Hint.PositionAtTop else min(box.top(), hidden_below)
            bar.setValue(bar.value() + by)

    def moveCursor(self, move: _Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        row, columns = self.currentIndex().row(), self.columns
        page = columns * max(self.viewport().height() // self.cell.height(), 1)
        last_line = (self.count - 1) // columns * columns
        target = {
            _Move.MoveLeft: row - 1,
            _Move.MovePrevious: row - 1,
            _Move.MoveUp: max(row - columns, row % columns),
            _Move.MovePageUp: max(row - page, row % columns),
            _Move.MoveDown: min(row + columns, last_line + row % columns),
            _Move.MovePageDown: min(row + page, last_line + row % columns),
            _Move.MoveHome: 0,
        }.get(move, row + 1)
        target = self.count if move == _Move.MoveEnd else target if row >= 0 else 0
        return self.index_of(min(max(target, 0), self.count - 1))

    def setSelection(self, box: QRect, command: QItemSelectionModel.SelectionFlag) -> None:
        """All from the cell at one corner to that at the other, in reading order."""
        corners = box.topLeft(), box.bottomRight()
        first, last = sorted(map(self._row_near, corners))
        is_beside = corners[0] == corners[1] and not self.indexAt(corners[0]).isValid()
        self._select(range(0) if is_beside else range(first, last + 1), command)

    def selectAll(self) -> None:
        self._select(range(self.count), QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _select(self, rows: range, command: QItemSelectionModel.SelectionFlag) -> None:
        first, last = max(rows.start, 0), min(rows.stop, self.count) - 1
        ends = (self.index_of(first), self.index_of(last)) if first <= last else ()
        self.selectionModel().select(QItemSelection(*ends), command)

    def _row_near(self, point: QPoint) -> int:
        across = min(max(point.x() // self.cell.width(), 0), self.columns - 1)
        return (point.y() + self.verticalOffset()) // self.cell.height() * self.columns + across

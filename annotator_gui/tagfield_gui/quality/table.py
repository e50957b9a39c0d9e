"""The sortable table of keywords, with a bar behind each figure."""

import math
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from tagfield.evaluation import Basis, CaseKind, Diagnosis, KeywordQuality
from tagfield.names import natural
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import tooltip
from tagfield_gui.widgets.listing import Index
from tagfield_gui.widgets.painting import paint_bar

_Role = Qt.ItemDataRole

NAME, EXAMPLES, PRECISION, RECALL, RANKING, ADVICE = range(6)
_HEADINGS = (
    ("Keyword", ""),
    ("Tested on", "Its confirmed pictures: only the done ones, once there are enough of those"),
    ("Precision", "Of its suggestions, the share that were right"),
    ("Recall", "Of its examples, the share that were suggested"),
    ("Ranking", "Average precision: 100% if its examples all rank above other pictures"),
    ("Advice", ""),
)
_INSET = 12
"""As that of the headings, in the style sheet."""
_OUTCOMES = {PRECISION: CaseKind.WRONG, RECALL: CaseKind.MISSED, RANKING: CaseKind.RANKED}
_VERDICT_INKS = {
    Diagnosis.CONFUSED: "warning",
    Diagnosis.WEAK: "negative",
    Diagnosis.GOOD: "positive",
}


def percent(share: float, rough: bool = False) -> str:
    if math.isnan(share):
        return "–"
    return f"≈{share:.0%}" if rough else f"{share:.0%}"


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: list[KeywordQuality] = []
        self._arrows: dict[int, str] = {}
        """In the heading's text: Qt's indicator would stand nearer to the next heading."""

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        heading, hint = _HEADINGS[section]
        roles: dict[int, object] = {
            _Role.DisplayRole: heading + self._arrows.get(section, ""),
            _Role.ToolTipRole: hint or None,
            _Role.TextAlignmentRole: Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter,
        }
        return roles.get(role)

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = self.rows[index.row()], index.column()
        match role:
            case _Role.DisplayRole:
                return _text(row, column)
            case _Role.ToolTipRole:
                advice = f"{row.advice.headline}. {row.advice.next_step}"
                return tooltip({NAME: row.name, ADVICE: advice}.get(column, row.in_words()))
        return None

    def arrange(self, rows: list[KeywordQuality], column: int, descending: bool) -> None:
        """Unknown figures come last either way."""
        self.beginResetModel()
        rows = sorted(
            rows, key=lambda row: natural(row.name), reverse=descending and column == NAME
        )
        if column != NAME:
            unknown = [row for row in rows if math.isnan(_figure(row, column))]
            known = (row for row in rows if not math.isnan(_figure(row, column)))
            rows = sorted(known, key=lambda row: _figure(row, column), reverse=descending) + unknown
        self.rows, self._arrows = rows, {column: " ↓" if descending else " ↑"}
        self.endResetModel()


class _Cells(QStyledItemDelegate):
    """Quicker than the style's painting. The cell whose pictures are shown has a frame."""

    def __init__(self, table: QTableView, model: _Model) -> None:
        super().__init__(table)
        self._table, self._model = table, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, column, colour = self._model.rows[index.row()], index.column(), theme().colour
        cell, current = QRectF(option.rect), self._table.currentIndex()
        painter.save()
        if index.row() == current.row():
            painter.fillRect(cell, colour("selected"))
        words = cell.adjusted(_INSET, 0, -4, 0)
        elide = Qt.TextElideMode.ElideRight
        text = option.fontMetrics.elidedText(_text(row, column), elide, int(words.width()))
        ink = _VERDICT_INKS.get(row.advice.verdict, "muted") if column == ADVICE else "text"
        painter.setPen(colour(ink))
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if column in _OUTCOMES and not math.isnan(share := _figure(row, column)):
            paint_bar(painter, QRectF(words.left(), cell.bottom() - 6, words.width(), 2.5), share)
        if index == current:
            painter.setPen(colour("accent" if self._table.hasFocus() else "muted"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(cell.adjusted(1.5, 0.5, -1.5, -0.5), 4, 4)
        painter.restore()


class QualityTable(QTableView):
    pointed = Signal()
    """`current` has changed."""
    entered_gallery = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self, self._model))
        self.setAccessibleName("Quality of each keyword")
        self.setProperty("role", "canvas")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setSortIndicator(EXAMPLES, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(lambda: self.set_rows(self._model.rows))
        self.selectionModel().currentChanged.connect(self.pointed)
        self.doubleClicked.connect(self.entered_gallery)

    @property
    def current(self) -> tuple[KeywordQuality, CaseKind] | None:
        """The keyword of the current cell, and which of its pictures lie behind that cell."""
        if not (index := self.currentIndex()).isValid():
            return None
        return self._model.rows[index.row()], _OUTCOMES.get(index.column(), CaseKind.CONFIRMED)

    def set_rows(self, rows: list[KeywordQuality]) -> None:
        before, header, column = self.current, self.horizontalHeader(), self.currentIndex().column()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._model.arrange(rows, header.sortIndicatorSection(), descending)
        if before:
            self.point_at(before[0].keyword, column)

    def point_at(self, keyword: int | None, column: int = NAME) -> None:
        rows = (at for at, row in enumerate(self._model.rows) if row.keyword == keyword)
        self.setCurrentIndex(self._model.index(next(rows, -1), column))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The columns share what room the advice can spare."""
        super().resizeEvent(event)
        measure = self.fontMetrics().horizontalAdvance
        least = [measure(heading) + 30 for heading, _ in _HEADINGS[:ADVICE]]
        spare = max(self.width() - sum(least) - measure("n") * 34, 0)
        for column, width in enumerate(least):
            self.setColumnWidth(
                column, width + (24 + spare // 3 if column == NAME else spare // 10)
            )

    def focusInEvent(self, event: QFocusEvent) -> None:
        """An item view would go to its first row, but no row stands for all keywords."""
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        column = self.currentIndex().column()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered_gallery.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.point_at(None)
        elif event.key() == Qt.Key.Key_Space and column >= 0:
            self._sort_by(column)
        else:
            super().keyPressEvent(event)

    def _sort_by(self, column: int) -> None:
        """Ascending, unless it is so already."""
        header, order = self.horizontalHeader(), Qt.SortOrder.AscendingOrder
        if (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, order):
            order = Qt.SortOrder.DescendingOrder
        header.setSortIndicator(column, order)


def _figure(row: KeywordQuality, column: int) -> float:
    figures = row.figures
    shares = figures.precision, figures.recall, figures.average_precision
    return (math.nan, figures.examples, *shares, int(row.advice.verdict))[column]


def _text(row: KeywordQuality, column: int) -> str:
    if column in _OUTCOMES:
        return percent(_figure(row, column), rough=row.basis == Basis.ANSWERS)
    return {NAME: row.name, EXAMPLES: f"{row.figures.examples:,}"}.get(column, row.advice.headline)

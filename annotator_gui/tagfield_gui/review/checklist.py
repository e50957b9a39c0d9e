"""A picture's keywords as a list to tick, each suggestion with its number key."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tagfield.store.records import State
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.draft import NUMBER_KEYS, DraftLine
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import typed_text
from tagfield_gui.widgets.keys import CAP_HEIGHT, paint_cap
from tagfield_gui.widgets.listing import Index
from tagfield_gui.widgets.painting import Mark, paint_bar, paint_mark, paint_parents
from tagfield_gui.widgets.wording import chance

_BAR = 44


class Checklist(QListView):
    """Keys that it has no use for go on to its parent."""

    toggled = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(uniformItemSizes=True)
        self.opened = opened
        self.lines: list[DraftLine] = []
        self._items = QStandardItemModel(self)
        self.setModel(self._items)
        self.setItemDelegate(_Lines(self))
        self.setAccessibleName("Keywords of this picture")
        self.setProperty("role", "flat")
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)

    def set_lines(self, lines: list[DraftLine]) -> None:
        row, vocabulary = self.currentIndex().row(), self.opened.project.vocabulary
        self.lines = lines
        self._items.setRowCount(len(lines))
        for at, line in enumerate(lines):
            item = QStandardItem(vocabulary.label(line.keyword))
            item.setAccessibleText(f"{line.key} {item.text()}, {_mark(line).value}")
            self._items.setItem(at, item)
        self.setCurrentIndex(self._items.index(row, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, typed = event.key(), typed_text(event)
        if typed in set(NUMBER_KEYS):
            self._toggle(next((at for at, x in enumerate(self.lines) if x.key == typed), -1))
        elif key == Qt.Key.Key_Space:
            self._toggle(self.currentIndex().row())
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            super().keyPressEvent(event)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._toggle(self.indexAt(event.position().toPoint()).row())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _toggle(self, at: int) -> None:
        if at >= 0:
            chosen, vocabulary = self.lines[at], self.opened.project.vocabulary
            chosen.choice = not chosen.is_on
            for line in self.lines if chosen.is_on else ():
                if line.is_on and vocabulary.are_rivals(line.keyword, chosen.keyword):
                    line.choice = False
            self.set_lines(self.lines)
            self.toggled.emit()


class _Lines(QStyledItemDelegate):
    def __init__(self, checklist: Checklist) -> None:
        super().__init__(checklist)
        self._checklist = checklist

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 16)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, colour = self._checklist.lines[index.row()], theme().colour
        box = QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5)
        is_current = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour("accent") if is_current else Qt.PenStyle.NoPen)
        painter.setBrush(colour("selected") if line.is_on else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 6, 6)
        left, middle = box.left() + 6, box.center().y()
        if line.key:
            paint_cap(painter, left, middle, line.key)
        paint_mark(painter, QRectF(left + CAP_HEIGHT + 8, middle - 8, 16, 16), _mark(line))
        words = box.adjusted(CAP_HEIGHT + 38, 0, -8, 0)
        words.setRight(_paint_standing(painter, words, line) - 6)
        font = painter.font()
        font.setStrikeOut(line.is_refused)
        painter.setFont(font)
        painter.setPen(colour("muted" if line.is_refused else "text"))
        elide = Qt.TextElideMode.ElideRight
        name = painter.fontMetrics().elidedText(index.data(), elide, int(words.width()))
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, name)
        if line.is_on and line.stored == State.UNKNOWN:
            vocabulary = self._checklist.opened.project.vocabulary
            paint_parents(painter, words, name, vocabulary, line.keyword)
        painter.restore()


def _mark(line: DraftLine) -> Mark:
    if line.is_on:
        return Mark.CONFIRMED
    return Mark.REJECTED if line.is_refused else Mark.UNKNOWN


def _paint_standing(painter: QPainter, box: QRectF, line: DraftLine) -> float:
    """The stored decision, or else the probability with its bar. Returns where that begins."""
    to_the_right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    painter.setPen(theme().colour("muted"))
    if line.share or line.stored != State.UNKNOWN:
        return painter.drawText(box, to_the_right, line.share or line.stored.name.lower()).left()
    painter.drawText(box, to_the_right, chance(line.probability))
    left = box.right() - painter.fontMetrics().horizontalAdvance("100%") - _BAR - 4
    paint_bar(painter, QRectF(left, box.center().y() - 2, _BAR, 4), line.probability)
    return left

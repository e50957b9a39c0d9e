"""The list of a selection's keywords, each with its state and buttons to confirm and reject."""

from datetime import datetime

from PySide6.QtCore import (
    QEvent,
    QPointF,
    QRect,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from tagfield.browsing import Tally
from tagfield.store.records import Signature, State
from tagfield.wording import byline
from tagfield_gui.inspector.rows import KeywordRow
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import tooltip
from tagfield_gui.widgets.keys import paint_cap
from tagfield_gui.widgets.listing import Index
from tagfield_gui.widgets.painting import Mark, paint_bar, paint_icon, paint_mark, paint_parents
from tagfield_gui.widgets.wording import chance

_BUTTON = 24
_NAME_LEFT = 50
_FIGURE = 96
_KEYS = {
    Qt.Key.Key_Space: State.CONFIRMED,
    Qt.Key.Key_Return: State.CONFIRMED,
    Qt.Key.Key_Enter: State.CONFIRMED,
    Qt.Key.Key_Delete: State.REJECTED,
    Qt.Key.Key_Backspace: State.REJECTED,
}
_Align = Qt.AlignmentFlag


class KeywordList(QListWidget):
    toggled = Signal(int, int)
    """A keyword, and the `State` to give it or take from it."""
    chosen = Signal(int)

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self.opened = opened
        self.rows: list[KeywordRow] = []
        self.pictures = 0
        self.setAccessibleName("Keywords and suggestions")
        self.setProperty("role", "flat")
        self.setItemDelegate(_RowPainter(self))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setAutoScroll(False)  # The row that is explained may lie far below the suggestions.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self._choose)
        opened.focus.selection_changed.connect(self.scrollToTop)
        opened.learning.stale_changed.connect(self.viewport().update)

    def set_rows(self, rows: list[KeywordRow], pictures: int, current: int | None) -> None:
        self.rows, self.pictures = rows, pictures
        top = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self.addItems([f"{self.name(row.tally)}, {self.verdict(row.tally)}" for row in rows])
            self.doItemsLayout()
            self.verticalScrollBar().setValue(top)
            self.setCurrentRow(
                next((i for i, r in enumerate(rows) if r.tally.keyword == current), -1)
            )

    def reveal_current(self) -> None:
        self.scrollTo(self.currentIndex())

    def signature(self, tally: Tally) -> Signature:
        """Of the decision on the one picture that is selected."""
        picture = self.opened.focus.current if self.pictures == 1 else None
        decision = self.opened.project.catalog.decision(picture or 0, tally.keyword)
        return decision.signature if decision else Signature()

    def name(self, tally: Tally) -> str:
        vocabulary = self.opened.project.vocabulary
        return vocabulary.label(tally.keyword) if tally.keyword in vocabulary else ""

    def verdict(self, tally: Tally) -> str:
        if tally.confirmed == self.pictures:
            return "in bulk" if tally.in_bulk else "confirmed"
        if tally.rejected == self.pictures:
            return "rejected"
        if tally.confirmed or tally.rejected:
            return f"{tally.confirmed or tally.rejected:,} of {self.pictures:,}"
        return chance(tally.probability) if tally.probability else ""

    def button_box(self, row: int, state: State) -> QRectF:
        line = QRectF(self.visualRect(self.model().index(row, 0)))
        left = line.right() - 2 - _BUTTON * (2 if state == State.CONFIRMED else 1)
        return QRectF(left, line.center().y() - _BUTTON / 2, _BUTTON, _BUTTON)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.indexAt(event.position().toPoint()).row()
        state = self._button_at(row, event.position())
        if state is not None and event.button() == Qt.MouseButton.LeftButton:
            self.toggled.emit(self.rows[row].tally.keyword, state)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self.indexAt(event.position().toPoint()).row()
        if row >= 0 and self._button_at(row, event.position()) is None:
            self.toggled.emit(self.rows[row].tally.keyword, State.CONFIRMED)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS and self.currentRow() >= 0:
            keyword = self.rows[self.currentRow()].tally.keyword
            self.toggled.emit(keyword, _KEYS[Qt.Key(event.key())])
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.opened.focus.step(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.text():
            event.ignore()
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (at := self.indexAt(event.pos()).row()) >= 0:
            text = self._hint(self.rows[at], self._button_at(at, QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def _hint(self, row: KeywordRow, state: State | None) -> str:
        if state == State.CONFIRMED:
            return f"Confirm, or take that back ({row.number or 'Space'})"
        if state == State.REJECTED:
            return f"Reject, or take that back ({f'Shift+{row.number}' if row.number else 'Del'})"
        lines = [self.name(row.tally), "Click to see why."]
        if by := byline(*self.signature(row.tally)):
            lines.insert(1, f"{'Confirmed' if row.tally.confirmed else 'Rejected'} {by}")
        if row.tally.in_bulk:
            lines.append("Accepted in bulk, so not learned from. Confirm it to make it your own.")
        if row.tally.keyword in self.opened.learning.stale:
            lines.append("Stale: your latest decisions have not been learned yet.")
        return "\n".join(lines)

    def _button_at(self, row: int, point: QPointF) -> State | None:
        states = (State.CONFIRMED, State.REJECTED) if row >= 0 else ()
        return next((s for s in states if self.button_box(row, s).contains(point)), None)

    def _choose(self, row: int) -> None:
        if row >= 0:
            self.reveal_current()
            self.chosen.emit(self.rows[row].tally.keyword)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: KeywordList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, max(option.fontMetrics.height() + 9, _BUTTON + 2))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, line = self._view.rows[index.row()], QRectF(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_ground(painter, line, option.state)
        if row.number:
            paint_cap(painter, line.left() + 4, line.center().y(), str(row.number))
        mark = _mark(row.tally)
        is_partial = 0 < (row.tally.confirmed or row.tally.rejected) < self._view.pictures
        painter.setOpacity(0.4 if is_partial else 1)
        paint_mark(painter, QRectF(line.left() + 29, line.center().y() - 7, 14, 14), mark)
        painter.setOpacity(1)
        figure = QRectF(
            line.right() - 2 * _BUTTON - _FIGURE - 8, line.top(), _FIGURE, line.height()
        )
        self._paint_name(
            painter, line.adjusted(_NAME_LEFT, 0, figure.left() - line.right(), 0), row.tally
        )
        self._paint_figure(painter, figure, row.tally)
        for state, icon, ink, count in (
            (State.CONFIRMED, "check-bold", "positive", row.tally.confirmed),
            (State.REJECTED, "close-thick", "negative", row.tally.rejected),
        ):
            box = self._view.button_box(index.row(), state).adjusted(4, 4, -4, -4).toRect()
            paint_icon(painter, box, icon, ink if count == self._view.pictures else "muted")
        painter.restore()

    def _paint_ground(self, painter: QPainter, line: QRectF, state: QStyle.StateFlag) -> None:
        selected = state & QStyle.StateFlag.State_Selected
        if selected or state & QStyle.StateFlag.State_MouseOver:
            ground = "selected" if selected else "hover"
            painter.setPen(
                theme().colour("accent" if selected and self._view.hasFocus() else ground)
            )
            painter.setBrush(theme().colour(ground))
            painter.drawRoundedRect(line.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

    def _paint_name(self, painter: QPainter, box: QRectF, tally: Tally) -> None:
        metrics, is_stale = painter.fontMetrics(), tally.keyword in self._view.opened.learning.stale
        room = int(box.width()) - (20 if is_stale else 4)
        name = metrics.elidedText(self._view.name(tally), Qt.TextElideMode.ElideRight, room)
        painter.setPen(theme().colour("muted" if _mark(tally) is Mark.REJECTED else "text"))
        painter.drawText(box, _Align.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
        if is_stale:
            left, top = box.left() + metrics.horizontalAdvance(name) + 4, box.center().y() - 7
            paint_icon(painter, QRect(int(left), int(top), 14, 14), "clock-outline", "warning")
        elif _mark(tally) is Mark.SUGGESTED:
            paint_parents(painter, box, name, self._view.opened.project.vocabulary, tally.keyword)

    def _signed(self, painter: QPainter, box: QRectF, tally: Tally) -> str:
        """The mark says what was decided, which leaves room to say by whom and when."""
        (author, time), metrics = self._view.signature(tally), painter.fontMetrics()
        if tally.in_bulk or not time:
            return ""
        then, now = datetime.fromtimestamp(time), datetime.now()
        when = f", {then.day} {then:%b}" if then.year == now.year else f", {then.year}"
        keyword = metrics.horizontalAdvance(self._view.name(tally))
        spare = max(0, box.left() - _NAME_LEFT - keyword - 28)
        room = int(box.width() + spare) - metrics.horizontalAdvance(when)
        name = metrics.elidedText(author.partition(" ")[0], Qt.TextElideMode.ElideRight, room)
        return (name + when).removeprefix(", ")

    def _paint_figure(self, painter: QPainter, box: QRectF, tally: Tally) -> None:
        is_guess = not tally.confirmed and not tally.rejected
        painter.setPen(theme().colour("text" if is_guess and tally.suggested else "muted"))
        painter.drawText(
            box,
            _Align.AlignVCenter | _Align.AlignRight | Qt.TextFlag.TextDontClip,
            self._signed(painter, box, tally) or self._view.verdict(tally),
        )
        if is_guess and tally.probability:
            track = QRectF(box.left(), box.center().y() - 2.5, box.width() - 38, 5)
            paint_bar(painter, track, tally.probability, "accent" if tally.suggested else "muted")


def _mark(tally: Tally) -> Mark:
    if tally.confirmed or tally.rejected:
        return Mark.CONFIRMED if tally.confirmed else Mark.REJECTED
    return Mark.SUGGESTED if tally.suggested else Mark.UNKNOWN

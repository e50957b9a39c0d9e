"""The confusion matrix of a "one of" group. A click or the arrow keys pick a cell."""

from collections import Counter

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tagfield.evaluation import Confusion
from tagfield.wording import counted
from tagfield_gui.quality.behind import Behind
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import tooltip

Cell = tuple[int, int]

_NAMES, _LARGEST_CELL = 72, 48
"""In pixels: the room for names, and the side of a cell."""
_STEPS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
_CENTRE, _MIDDLE = Qt.AlignmentFlag.AlignCenter, Qt.AlignmentFlag.AlignVCenter


class ConfusionMatrix(QWidget):
    picked = Signal(object)
    """The `Behind` of a cell."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Confusion matrix")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.confusion: Confusion | None = None
        self._current: Cell | None = None

    def show_confusion(self, confusion: Confusion | None) -> None:
        self.confusion, self._current = confusion, None
        self.update()

    def box(self, cell: Cell) -> QRectF:
        margin, side = self._measures()
        return QRectF(margin + cell[1] * side, margin + cell[0] * side, side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (confusion := self.confusion) is None:
            return
        colour, last = theme().colour, len(confusion.names) - 1
        examples = Counter(confusion.truth.tolist())
        with QPainter(self) as painter:
            painter.setPen(colour("border"))
            painter.drawRect(self.box((0, 0)).united(self.box((last, last))))
            painter.setPen(colour("text"))
            for (truth, guess), count in confusion.cells.items():
                box, ink = (
                    self.box((truth, guess)),
                    QColor(colour("accent" if truth == guess else "warning")),
                )
                needed = self.fontMetrics().size(0, str(count))
                has_room = max(needed.width(), needed.height()) <= box.width()
                ink.setAlphaF((0.2 + 0.35 * count / examples[truth]) * (1 if has_room else 1.8))
                painter.fillRect(box, ink)
                if has_room:
                    painter.drawText(box, _CENTRE, str(count))
            if self._current:
                painter.drawRect(self.box(self._current))
            if self._measures()[0] == _NAMES:
                self._paint_names(painter, confusion)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        self.setToolTip(tooltip(self._behind(cell).heading) if cell else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self._pick(cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.confusion and (step := _STEPS.get(Qt.Key(event.key()))):
            (row, column), size = self._current or (0, 0), len(self.confusion.names)
            self._pick(
                ((row + step[0]) % size, (column + step[1]) % size) if self._current else (0, 0)
            )
        else:
            super().keyPressEvent(event)

    def _paint_names(self, painter: QPainter, confusion: Confusion) -> None:
        painter.setPen(theme().colour("muted"))
        for at, name in enumerate(confusion.names):
            text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAMES - 6)
            row = self.box((at, at))
            painter.drawText(
                QRectF(0, row.top(), _NAMES - 6, row.height()),
                _MIDDLE | Qt.AlignmentFlag.AlignRight,
                text,
            )
            painter.rotate(-90)
            painter.drawText(QRectF(6 - _NAMES, row.left(), _NAMES, row.width()), _MIDDLE, text)
            painter.rotate(90)

    def _measures(self) -> tuple[float, float]:
        """The margin and a cell's side. Where names would overlap, tooltips stand in for them."""
        size = len(self.confusion.names) if self.confusion else 1
        room = min(self.width(), self.height()) - 1
        margin = _NAMES if (room - _NAMES) / size >= self.fontMetrics().ascent() else 0
        return margin, min((room - margin) / size, _LARGEST_CELL)

    def _cell_at(self, point: QPointF) -> Cell | None:
        margin, side = self._measures()
        cell = int((point.y() - margin) // side), int((point.x() - margin) // side)
        size = len(self.confusion.names) if self.confusion else 0
        return cell if min(cell) >= 0 and max(cell) < size else None

    def _pick(self, cell: Cell) -> None:
        self._current = cell
        self.picked.emit(self._behind(cell))
        self.update()

    def _behind(self, cell: Cell) -> Behind:
        assert self.confusion
        truth, guess = (self.confusion.names[at] for at in cell)
        pictures = self.confusion.behind(*cell)
        verdict = "recognised" if cell[0] == cell[1] else f"taken for “{guess}”"
        return Behind(f"“{truth}” {verdict}: {counted(len(pictures), 'picture')}", pictures)

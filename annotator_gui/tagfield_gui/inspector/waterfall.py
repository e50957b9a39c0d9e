"""The waterfall from a site's parts, through its edges, to the score."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from tagfield_gui.inspector.terms import WaterfallLine
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import tooltip
from tagfield_gui.widgets.wording import signed

_INDENT = 10
_WORDS_SHARE = 0.54
_CENTRED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Waterfall(QWidget):
    """pyqtgraph draws the bars, in a column between the words and the figures."""

    neighbour_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[WaterfallLine] = []
        self._height = self.fontMetrics().height() + 3
        self._figures = self.fontMetrics().horizontalAdvance("−00.00") + 4
        self.setAccessibleName("What the score is made of")
        self._plot = pg.GraphicsView(self, background=None)
        self._plot.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.setStyleSheet("background: transparent")
        self._box = pg.ViewBox(invertY=True, enableMouse=False, enableMenu=False)
        self._plot.setCentralItem(self._box)
        self.bars = pg.BarGraphItem(x0=[], x1=[], y=[], height=0.56, pen=pg.mkPen(None))
        self._rules = pg.PlotCurveItem(connect="pairs")
        self._box.addItem(self._rules)
        self._box.addItem(self.bars)
        theme().changed.connect(self._draw)

    def set_lines(self, lines: list[WaterfallLine]) -> None:
        self.lines = lines
        self.setFixedHeight(len(lines) * self._height)
        self.setAccessibleDescription("; ".join(f"{x.words} {signed(x.value)}" for x in lines))
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        left = round(self.width() * _WORDS_SHARE)
        self._plot.setGeometry(left, 0, self.width() - left - self._figures, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for at, line in enumerate(self.lines):
                box = QRectF(0, at * self._height, self.width(), self._height)
                self._paint_line(painter, box, line, line.start is None or line is self.lines[-1])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (line := self._line_at(event.position().y())) and line.neighbour is not None:
            self.neighbour_clicked.emit(line.neighbour)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (line := self._line_at(event.y())):
            text = f"{line.words} ({line.term})" if line.term else line.words
            QToolTip.showText(event.globalPos(), tooltip(f"{text}\n{line.detail}".strip()), self)
            return True
        return super().event(event)

    def _line_at(self, y: float) -> WaterfallLine | None:
        at = int(y // self._height)
        return self.lines[at] if 0 <= at < len(self.lines) else None

    def _paint_line(self, painter: QPainter, box: QRectF, line: WaterfallLine, leads: bool) -> None:
        font = QFont(self.font())
        font.setWeight(QFont.Weight.DemiBold if leads else QFont.Weight.Normal)
        painter.setFont(font)
        painter.setPen(theme().colour("text" if leads else "muted"))
        painter.drawText(box, _CENTRED | Qt.AlignmentFlag.AlignRight, signed(line.value))
        box.setLeft(0 if leads else _INDENT)
        box.setRight(self.width() - self._figures if line.start is None else self._plot.x() - 2)
        words = painter.fontMetrics().elidedText(
            line.words, Qt.TextElideMode.ElideMiddle, int(box.width())
        )
        painter.setPen(theme().colour("text"))
        painter.drawText(box, _CENTRED, words)
        box.setLeft(box.left() + painter.fontMetrics().horizontalAdvance(words) + 6)
        font.setWeight(QFont.Weight.Normal)
        font.setPointSizeF(font.pointSizeF() * 0.85)
        painter.setFont(font)
        if painter.fontMetrics().horizontalAdvance(line.term) <= box.width():
            painter.setPen(theme().colour("muted"))
            painter.drawText(box, _CENTRED, line.term)

    def _draw(self) -> None:
        spans = [
            (at, line.start, line.start + line.value)
            for at, line in enumerate(self.lines)
            if line.start is not None
        ]
        if not spans:
            return
        rows, _, ends = zip(*spans, strict=True)
        inks = ["positive" if end >= start else "negative" for _, start, end in spans[:-1]]
        low, high = min(0, *ends), max(0.1, *ends)
        hair = (high - low) / 200
        self.bars.setOpts(
            x0=[min(start, end) - hair for _, start, end in spans],
            x1=[max(start, end) + hair for _, start, end in spans],
            y=rows,
            brushes=[theme().colour(ink) for ink in (*inks, "accent")],
        )
        self._rules.setData(
            [0] * 2 * len(rows),
            [row + half for row in rows for half in (-0.5, 0.5)],
            connect="pairs",
            pen=theme().colour("muted"),
        )
        margin = 8 * hair
        self._box.setRange(
            xRange=(low - margin, high + margin), yRange=(-0.5, len(self.lines) - 0.5), padding=0
        )
        self.update()

"""The row on top: three figures for all keywords together, and progress through the collection."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QSizePolicy,
    QWidget,
)

from tagfield.evaluation import Basis, CaseKind, QualityReport, Stage
from tagfield_gui.quality.table import percent
from tagfield_gui.theme import theme
from tagfield_gui.widgets.layouts import horizontal, vertical

_STAGES = {
    Stage.DONE: ("done", "positive"),
    Stage.PARTLY: ("partly", "accent"),
    Stage.BULK: ("in bulk", "warning"),
    Stage.UNTAGGED: ("not begun", "border"),
}
_FIGURES = {
    CaseKind.WRONG: ("precision", "Of all suggestions, the share that were right"),
    CaseKind.MISSED: ("recall", "Of all confirmed keywords, the share that were suggested"),
    CaseKind.RANKED: ("ranking (mAP)", "The mean of the keywords' average precisions"),
}


class FigureButton(QAbstractButton):
    """A figure with its caption."""

    def __init__(self, caption: str, hint: str, size: float, ink: str = "") -> None:
        super().__init__()
        self._caption, self._ink, self._large = caption, ink, QFont(self.font())
        self._large.setPointSizeF(self.font().pointSizeF() * size)
        self._large.setWeight(QFont.Weight.DemiBold)
        self.setToolTip(f"{hint}. Click for the pictures.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.set_figure("–")

    def set_figure(self, figure: str) -> None:
        self.setText(figure)
        self.setAccessibleName(f"{self._caption}: {figure}")
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        caption = metrics.horizontalAdvance(self._caption) + 14 * bool(self._ink)
        width = max(caption, QFontMetrics(self._large).horizontalAdvance(self.text()), 62) + 16
        return QSize(width, metrics.height() + round(self._large.pointSizeF() * 1.7) + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        box, colour = QRectF(self.rect()), theme().colour
        text, low = box.adjusted(8, 3, 0, -4), Qt.AlignmentFlag.AlignBottom
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("accent") if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(colour("hover") if self.underMouse() else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            if self._ink:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(self._ink))
                middle = text.bottom() - self.fontMetrics().height() / 2
                painter.drawEllipse(QRectF(text.left(), middle - 4, 8, 8))
            painter.setPen(colour("muted"))
            painter.drawText(text.adjusted(12 * bool(self._ink), 0, 0, 0), low, self._caption)
            painter.setPen(colour("text"))
            painter.setFont(self._large)
            painter.drawText(text, Qt.AlignmentFlag.AlignTop, self.text())


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.counts: dict[Stage, int] = {}
        self.setFixedHeight(8)

    def paintEvent(self, event: QPaintEvent) -> None:
        box, outline = QRectF(self.rect()).adjusted(8, 0, -8, 0), QPainterPath()
        outline.addRoundedRect(box, 4, 4)
        total, left = max(sum(self.counts.values()), 1), box.left()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for stage, count in self.counts.items():
                width = box.width() * count / total
                painter.setClipRect(QRectF(left, 0, width, box.height()))
                painter.fillPath(outline, theme().colour(_STAGES[stage][1]))
                left += width


class Summary(QFrame):
    figure_clicked = Signal(object)
    """A `CaseKind`."""
    stage_clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.figures = {outcome: FigureButton(*texts, 2.1) for outcome, texts in _FIGURES.items()}
        self.stages = {
            stage: FigureButton(caption, f"Pictures that are {stage}", 1.15, ink)
            for stage, (caption, ink) in _STAGES.items()
        }
        self._bar = _Bar()
        progress, counts = vertical(spacing=3), horizontal(spacing=0)
        row = horizontal(self, spacing=6, margins=(6, 8, 8, 6))
        for outcome, button in self.figures.items():
            button.clicked.connect(partial(self._relay, self.figure_clicked, outcome))
            row.addWidget(button)
        for stage, button in self.stages.items():
            button.clicked.connect(partial(self._relay, self.stage_clicked, stage))
            counts.addWidget(button)
        counts.addStretch()
        progress.addWidget(self._bar)
        progress.addLayout(counts)
        row.addSpacing(14)
        row.addLayout(progress, 1)

    def show_figures(self, report: QualityReport) -> None:
        overall = report.overall
        tested = (keyword for keyword in report.keywords.values() if keyword.figures.examples)
        rough = any(keyword.basis == Basis.ANSWERS for keyword in tested)
        shares = overall.precision, overall.recall, overall.average_precision
        for button, share in zip(self.figures.values(), shares, strict=True):
            button.set_figure(percent(share, rough))

    def clear_figures(self) -> None:
        for button in self.figures.values():
            button.set_figure("–")

    def show_stages(self, counts: dict[Stage, int]) -> None:
        self._bar.counts = counts
        self._bar.update()
        for stage, button in self.stages.items():
            button.set_figure(f"{counts[stage]:,}")
        self.stages[Stage.BULK].setVisible(counts[Stage.BULK] > 0)

    def _relay(self, signal: SignalInstance, value: object) -> None:
        signal.emit(value)

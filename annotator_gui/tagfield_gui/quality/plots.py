"""The precision-recall and calibration plots. A click, or an arrow key, picks a point."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

# isort: split
import pyqtgraph as pg  # After PySide6, so that it takes that binding.

from tagfield.arrays import Floats
from tagfield.evaluation import Calibration, Figures, PrecisionRecall
from tagfield_gui.theme import Colours, theme

_TICKS = [[(share / 100, f"{share}%") for share in range(0, 101, 25)], []]


class _Plot(pg.GraphicsView):
    """Not a `PlotWidget`, which takes longer to make and to refill than the window may wait."""

    picked = Signal(int)

    def __init__(self, name: str, across: str, up: str) -> None:
        super().__init__()
        self._points: Floats = np.empty((0, 2))
        self._picked = -1
        self._inked: Colours | None = None
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self._box.setRange(xRange=(-0.02, 1.07), yRange=(-0.03, 1.07), padding=0)
        self._axes = {up: self._axis("left"), across: self._axis("bottom")}
        self._curve, self._dots = pg.PlotCurveItem(antialias=True), pg.ScatterPlotItem()
        self._ring = pg.ScatterPlotItem(size=15, brush=None)
        self._note = pg.TextItem("Needs answers of\nboth yes and no", anchor=(0.5, 0.5))
        self._note.setPos(0.52, 0.6)
        self._note.hide()
        for layer, item in enumerate((self._curve, self._dots, self._ring, self._note), 1):
            item.setZValue(layer)
            self._box.addItem(item)
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(1, 1, 1, 1)
        grid.setSpacing(0)
        grid.addItem(self._axes[up], 0, 0)
        grid.addItem(self._box, 0, 1)
        grid.addItem(self._axes[across], 1, 1)
        self.setCentralItem(grid)
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(200, 130)
        self.setAntialiasing(True)
        self._ink()

    def spot(self, point: int) -> QPointF:
        """Where a point is in the widget."""
        return QPointF(self.mapFromScene(self._box.mapViewToScene(QPointF(*self._points[point]))))

    def unpick(self) -> None:
        self._picked = -1
        self._ring.clear()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spots = map(self.spot, range(len(self._points)))
        if gaps := [(spot - event.position()).manhattanLength() for spot in spots]:
            self._pick(int(np.argmin(gaps)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if len(self._points) and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            by = 1 if event.key() == Qt.Key.Key_Right else -1
            self._pick(min(max(self._picked + by, 0), len(self._points) - 1))
        else:
            event.ignore()

    def _axis(self, side: str) -> pg.AxisItem:
        axis = pg.AxisItem(side, linkView=self._box)
        axis.setTicks(_TICKS)
        axis.setGrid(128)
        axis.setZValue(-1000)
        return axis

    def _pick(self, point: int) -> None:
        self.picked.emit(point)
        self._picked = point
        self._ring.setData(pos=self._points[[point]], pen=pg.mkPen(theme().colours.text, width=2))

    def _set_points(self, across: Floats, up: Floats) -> None:
        """Those that can be picked."""
        self._points = np.stack([across, up], axis=1)
        self._note.setVisible(len(across) == 0)
        self.unpick()
        if self._inked is not theme().colours:
            self._ink()

    def _ink(self) -> None:
        colours = self._inked = theme().colours
        self.setBackground(colours.panel)
        self._curve.setPen(colours.accent, width=2)
        self._note.setColor(colours.muted)
        self._note.fill = pg.mkBrush(colours.panel)
        for title, axis in self._axes.items():
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setLabel(title, color=colours.muted)


class PrecisionRecallPlot(_Plot):
    def __init__(self) -> None:
        super().__init__("Precision against recall", "examples found (recall)", "right (precision)")

    def show_curve(self, curve: PrecisionRecall, now: Figures) -> None:
        self._set_points(curve.recall, curve.precision)
        if len(curve.recall) == 0:
            self._curve.setData([], [])
            self._dots.clear()
            return
        colours, wash = theme().colours, theme().colour("accent")
        wash.setAlphaF(0.14)
        across, up = np.r_[0, curve.recall], np.r_[curve.precision[0], curve.precision]
        self._curve.setData(across, up, fillLevel=0, brush=wash, antialias=True)
        present = [] if np.isnan(now.precision) else [(now.recall_on_curve, now.precision)]
        self._dots.setData(pos=present, symbol="d", size=12, brush=colours.text, pen=colours.panel)


class CalibrationPlot(_Plot):
    def __init__(self) -> None:
        super().__init__("Calibration", "probability shown", "really right")
        self._ideal, self._intervals = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._box.addItem(self._ideal)
        self._box.addItem(self._intervals)

    def show_curve(self, curve: Calibration) -> None:
        colours, x, y = theme().colours, curve.predicted, curve.observed
        self._set_points(x, y)
        dashes = pg.mkPen(colours.muted, style=Qt.PenStyle.DashLine)
        self._ideal.setData([0, 1], [0, 1], pen=dashes, antialias=True)
        ends = np.stack([curve.low, curve.high], axis=1).ravel()
        self._intervals.setData(x.repeat(2), ends, connect="pairs", pen=colours.muted)
        self._curve.setData(x, y, antialias=True)
        self._dots.setData(x, y, size=8, brush=colours.accent, pen=colours.panel)

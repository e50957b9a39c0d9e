"""How many pictures were taken when. A click jumps there, and a drag keeps only those days."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

# isort: split
import pyqtgraph as pg  # After PySide6, so that it takes that binding.

from tagfield.arrays import Floats
from tagfield.browsing import local_time
from tagfield.times import DAY
from tagfield_gui.theme import theme

_YEARS = np.array(["0001", "9999"], "M8[s]").astype(float).tolist()
_BAR_PIXELS = 5
_DRAG_PIXELS = 6
_TICK_PIXELS = 60
_STEPS = (("D", (1, 2, 7)), ("M", (1, 3, 6)), ("Y", (1, 2, 5, 10, 20, 50, 100, 1000)))
_HELP = "Click to jump, drag to show only those days, turn the wheel to zoom."


class Timeline(pg.GraphicsView):
    """Times are those of the local clock. All pictures are grey, and the listed ones coloured."""

    jumped = Signal(float)
    narrowed = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self._all: Floats = np.zeros(0)
        self._listed: Floats = np.zeros(0)
        self._whole = self.span = (0.0, float(DAY))
        self._pressed: float | None = None
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self._axis = pg.AxisItem("bottom", linkView=self._box)
        self._bars = [pg.BarGraphItem(x0=[], x1=[], height=[], pen=pg.mkPen(None)) for _ in "ab"]
        self._chosen = pg.LinearRegionItem(movable=False)
        self._chosen.hide()
        self._here = pg.InfiniteLine()
        for item in (*self._bars, self._chosen, self._here):
            self._box.addItem(item, ignoreBounds=True)
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(14, 4, 14, 0)
        grid.setSpacing(0)
        grid.addItem(self._box, 0, 0)
        grid.addItem(self._axis, 1, 0)
        self.setCentralItem(grid)
        self.setFixedHeight(40 + self.fontMetrics().height())
        self.setAccessibleName("Timeline")
        self.setAccessibleDescription(_HELP)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._ink()
        theme().changed.connect(self._ink)

    def show_times(self, every: Floats, listed: Floats) -> None:
        """Both in order, and `every` not empty."""
        self._all, self._listed = every, listed
        if (whole := _usual_span(every)) != self._whole:
            self._whole = self.span = whole
        self._draw()

    def show_place(self, clock: float) -> None:
        """Where the gallery is; NaN among pictures without a date."""
        self._here.setVisible(not np.isnan(clock))
        self._here.setValue(np.nan_to_num(clock))

    def time_at(self, x: float) -> float:
        return float(self._box.mapSceneToView(self.mapToScene(round(x), 0)).x())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().x()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            self._chosen.setRegion([self.time_at(x) for x in (self._pressed, event.position().x())])
            self._chosen.show()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        left, right = sorted((self._pressed, event.position().x()))
        self._pressed = None
        self._chosen.hide()
        if right - left < _DRAG_PIXELS:
            self.jumped.emit(self.time_at(left))
        else:
            ends = np.clip([self.time_at(left), self.time_at(right)], *self._all[[0, -1]])
            self.narrowed.emit(*ends.tolist())

    def wheelEvent(self, event: QWheelEvent) -> None:
        fixed, (start, end) = self.time_at(event.position().x()), self.span
        factor = max(0.998 ** event.angleDelta().y(), DAY / (end - start))
        first, last = _padded(*self._all[[0, -1]])
        start, end = (fixed + (each - fixed) * factor for each in self.span)
        self.span = max(start, first), min(end, last)
        self._draw()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event and len(self._all):
            self._draw()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            day = local_time(float(np.clip(self.time_at(event.x()), *self._all[[0, -1]])))
            QToolTip.showText(event.globalPos(), f"{day.day} {day:%B %Y}\n{_HELP}", self)
            return True
        return bool(super().viewportEvent(event))

    def _draw(self) -> None:
        edges = np.linspace(*self.span, max(self.width() // _BAR_PIXELS, 2))
        # By the root, so that a day with three pictures shows beside a wedding.
        heights = [np.diff(times.searchsorted(edges)) ** 0.5 for times in (self._all, self._listed)]
        for bars, height in zip(self._bars, heights, strict=True):
            left = edges[:-1][height > 0]
            bars.setOpts(x0=left, x1=left + 0.8 * (edges[1] - edges[0]), height=height[height > 0])
        self._axis.setTicks([_ticks(*self.span, self.width() // _TICK_PIXELS), []])
        self._box.setRange(xRange=self.span, yRange=(0, max(heights[0].max(), 1)), padding=0)

    def _ink(self) -> None:
        colours, wash = theme().colours, theme().colour("accent")
        wash.setAlphaF(0.2)
        self.setBackground(colours.canvas)
        self._axis.setPen(colours.border)
        self._axis.setTextPen(colours.muted)
        self._here.setPen(colours.text, width=2)
        self._chosen.setBrush(wash)
        for line in self._chosen.lines:
            line.setPen(colours.accent)
        for bars, ink in zip(self._bars, (colours.border, colours.accent), strict=True):
            bars.setOpts(brush=ink)


def _ticks(start: float, end: float, most: int) -> list[tuple[float, str]]:
    """pyqtgraph's own date axis names months and days without ever saying of which year."""
    for unit, steps in _STEPS:
        first, last = np.array([start, end]).astype("M8[s]").astype(f"M8[{unit}]").astype(int)
        if step := next((each for each in steps if (last - first) / each <= most), None):
            units = np.arange(first + 1, last + 1)
            units = units[(units + 1970 * (unit == "Y")) % step == 0]
            times = units.astype(f"M8[{unit}]").astype("M8[s]").astype(float).tolist()
            return [(each, _tick_text(each, unit, each == times[0])) for each in times]
    return []


def _tick_text(clock: float, unit: str, is_first: bool) -> str:
    day = local_time(min(max(clock, _YEARS[0]), _YEARS[1]))
    text = {"D": f"{day.day} {day:%b}", "M": f"{day:%b}", "Y": ""}[unit]
    names_year = unit == "Y" or is_first or (day.month, day.day) == (1, 1)
    return f"{text} {day.year}".strip() if names_year else text


def _usual_span(times: Floats) -> tuple[float, float]:
    """Without the few pictures whose clock was decades out. Zooming out reaches them."""
    early, late = times[[len(times) // 50, -1 - len(times) // 50]]
    reach = max(late - early, 365 * DAY)
    usual = times[times.searchsorted(early - reach) : times.searchsorted(late + reach, "right")]
    return _padded(usual[0], usual[-1])


def _padded(first: float, last: float) -> tuple[float, float]:
    margin = max((last - first) / 100, DAY / 2)
    return float(first - margin), float(last + margin)

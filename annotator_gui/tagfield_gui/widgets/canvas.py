"""One picture, as large as fits, with zoom and pan."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget

from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.thumbnails import PREVIEW_SIDE

_MARGIN = 12
_FULL_SIDE = 6144
_MOST_ZOOM = 32


class PictureCanvas(QWidget):
    """The thumbnail stands in until the preview arrives; zooming in fetches more pixels."""

    zoom_changed = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self.picture: int | None = None
        self.zoom = 1.0
        """1 fits the picture to the widget."""
        self.place = QRectF()
        """Where the whole picture was last painted."""
        self._pan = QPointF()
        self._grip: QPointF | None = None
        self.setAccessibleName("Picture")
        self.setMinimumSize(80, 80)
        opened.thumbnails.arrived.connect(self.update)

    def set_picture(self, picture: int | None) -> None:
        if picture != self.picture:
            self.picture, self.place = picture, QRectF()
            self.fit()

    def fit(self) -> None:
        self.zoom_by(1 / self.zoom)

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        zoom = min(max(self.zoom * factor, 1), _MOST_ZOOM)
        anchor = QPointF() if around is None else around - QRectF(self.rect()).center()
        self._pan = anchor + (self._pan - anchor) * (zoom / self.zoom)
        self.zoom = zoom if zoom > 1.001 else 1.0
        self.setCursor(Qt.CursorShape.OpenHandCursor if zoom > 1 else Qt.CursorShape.ArrowCursor)
        self.update()
        self.zoom_changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().colour("canvas"))
            if self.picture is None or (pixmap := self._best(self.picture)) is None:
                return
            if pixmap.isNull():
                painter.setPen(theme().colour("muted"))
                problem = self._opened.project.pictures[self.picture].problem
                text = problem or "This file cannot be read just now."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self.place = self._place(pixmap)
            painter.drawPixmap(self.place, pixmap, QRectF(pixmap.rect()))
            self.paint_over(painter, self.place)

    def paint_over(self, painter: QPainter, place: QRectF) -> None:
        """For a subclass to draw on the picture."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(3 if self.zoom == 1 else 1 / self.zoom, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position() - self._pan

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._pan = event.position() - self._grip
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def _best(self, picture: int) -> QPixmap | None:
        thumbnails = self._opened.thumbnails
        small, large = thumbnails.pixmap(picture), thumbnails.preview(picture)
        if large and self.zoom > 1 and max(large.width(), large.height()) >= PREVIEW_SIDE:
            return thumbnails.preview(picture, _FULL_SIDE) or large
        return large or small

    def _place(self, pixmap: QPixmap) -> QRectF:
        room = QSizeF(self.size()) - QSizeF(2, 2) * _MARGIN
        size = QSizeF(pixmap.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio) * self.zoom
        slack = (size - room).expandedTo(QSizeF(0, 0)) / 2
        self._pan = QPointF(
            min(max(self._pan.x(), -slack.width()), slack.width()),
            min(max(self._pan.y(), -slack.height()), slack.height()),
        )
        place = QRectF(QPointF(), size)
        place.moveCenter(QRectF(self.rect()).center() + self._pan)
        return place

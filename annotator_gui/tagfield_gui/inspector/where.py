"""In “Why?”: the picture with its light, or why nothing is lit."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import label, tooltip
from tagfield_gui.widgets.layouts import horizontal
from tagfield_gui.widgets.light import light_caption, paint_light, paint_spot, pointed_spot
from tagfield_gui.widgets.painting import paint_picture

_WIDTH, _HEIGHT = 132, 92


class Where(QWidget):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self.picture, self.caption = _LitPicture(opened), label("", "muted", wrap=True)
        row = horizontal(self, spacing=10)
        row.addWidget(self.picture)
        row.addWidget(self.caption, 1)
        self.picture.hide()
        opened.spotlight.add_viewer(self)
        opened.spotlight.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._opened.spotlight.ask()

    def _follow(self) -> None:
        """While the next light is on its way the room is kept, so that nothing below jumps."""
        spotlight = self._opened.spotlight
        self.caption.setText(light_caption(self._opened))
        if spotlight.light or not spotlight.is_on:
            self.picture.setVisible(bool(spotlight.light and spotlight.light.veil is not None))
        self.caption.setVisible(spotlight.is_on)
        if spotlight.picture is not None:
            record = self._opened.project.pictures[spotlight.picture]
            self.picture.setFixedWidth(min(_HEIGHT * record.width // max(record.height, 1), _WIDTH))
        self.picture.update()


class _LitPicture(QWidget):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Where the keyword was seen")
        self.setToolTip(tooltip("Show it large, to point at the right thing"))
        opened.thumbnails.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (picture := self._opened.spotlight.picture) is not None:
            side = round(_WIDTH * self.devicePixelRatioF())
            with QPainter(self) as painter:
                pixmap = self._opened.thumbnails.pixmap(picture, side)
                place = QRectF(paint_picture(painter, QRectF(self.rect()), pixmap).toRect())
                paint_light(painter, place, self._opened)
                if spot := pointed_spot(self._opened):
                    paint_spot(painter, place, spot)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._opened.show_view("picture")

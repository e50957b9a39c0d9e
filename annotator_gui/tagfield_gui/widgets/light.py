"""Drawing the light, and the spot at which a person pointed, over a picture."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tagfield.regions import Spot
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme

_RING = 9


def pointed_spot(opened: OpenProject) -> Spot | None:
    picture, keyword = opened.spotlight.picture, opened.spotlight.keyword
    return opened.project.catalog.spot(picture, keyword) if picture and keyword else None


def light_caption(opened: OpenProject) -> str:
    """Empty while there is nothing to say."""
    light, vocabulary = opened.spotlight.light, opened.project.vocabulary
    if light is None or light.location.keyword not in vocabulary:
        return ""
    return light.location.caption(vocabulary[light.location.keyword].name)


def paint_light(painter: QPainter, place: QRectF, opened: OpenProject) -> None:
    """`place` is where the whole picture lies."""
    if (light := opened.spotlight.light) and light.veil is not None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(place, light.veil)


def paint_spot(painter: QPainter, place: QRectF, spot: Spot) -> None:
    """A ring for a click and a frame for a drag, edged so that it shows on any picture."""
    box = within(place, spot)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(QColor(255, 255, 255, 220), 4), QPen(theme().colour("accent"), 2)):
        painter.setPen(pen)
        if box.isNull():
            painter.drawEllipse(box.center(), _RING, _RING)
        else:
            painter.drawRoundedRect(box, 3, 3)


def within(place: QRectF, spot: Spot) -> QRectF:
    def corner(x: float, y: float) -> QPointF:
        return place.topLeft() + QPointF(x * place.width(), y * place.height())

    return QRectF(corner(spot.left, spot.top), corner(spot.right, spot.bottom))

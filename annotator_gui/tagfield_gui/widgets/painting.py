"""Drawing pictures, shares and the state of a keyword, the same way in every view."""

from enum import Enum
from functools import cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QPixmap

from tagfield.store.vocabulary import Vocabulary
from tagfield_gui.theme import theme


class Mark(Enum):
    """Each has its own shape as well as its own colour."""

    CONFIRMED = "confirmed"
    SUGGESTED = "suggested"
    REJECTED = "rejected"
    UNKNOWN = "undecided"


_TICK = ((0.28, 0.52), (0.44, 0.68), (0.73, 0.35))
_CROSS = ((0.33, 0.33), (0.67, 0.67), (0.33, 0.67), (0.67, 0.33))


def blank_image(size: QSize, ratio: float) -> QImage:
    """Transparent, to be painted on for a screen with this device pixel ratio."""
    image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    return image


def paint_icon(painter: QPainter, box: QRect, name: str, token: str) -> None:
    """For lists, since an icon is otherwise drawn afresh from its font each time."""
    ratio, ink = painter.device().devicePixelRatioF(), theme().colour(token).rgba()
    painter.drawImage(box.topLeft(), _icon(name, token, ink, box.width(), box.height(), ratio))


@cache
def _icon(name: str, token: str, ink: int, width: int, height: int, ratio: float) -> QImage:
    """`ink` only tells the themes apart."""
    image = blank_image(QSize(width, height), ratio)
    with QPainter(image) as painter:
        theme().icon(name, token).paint(painter, 0, 0, width, height)
    return image


def paint_mark(painter: QPainter, box: QRectF, mark: Mark) -> None:
    """A disc with a tick, a dashed ring, a square with a cross, or a dot, filling a square."""

    def points(shape: tuple[tuple[float, float], ...]) -> list[QPointF]:
        return [box.topLeft() + QPointF(x, y) * box.width() for x, y in shape]

    colour = theme().colour
    stroke = QPen(colour("canvas"), box.width() / 8, c=Qt.PenCapStyle.RoundCap)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    if mark is Mark.CONFIRMED:
        painter.setBrush(colour("positive"))
        painter.drawEllipse(box)
        painter.setPen(stroke)
        painter.drawPolyline(points(_TICK))
    elif mark is Mark.REJECTED:
        painter.setBrush(colour("negative"))
        painter.drawRoundedRect(box, 2, 2)
        painter.setPen(stroke)
        painter.drawLines(points(_CROSS))
    elif mark is Mark.SUGGESTED:
        ring = QPen(colour("accent_text"), 1.6, c=Qt.PenCapStyle.FlatCap)
        ring.setDashPattern([2, 1.2])
        painter.setPen(ring)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(box.adjusted(0.8, 0.8, -0.8, -0.8))
    else:
        painter.setBrush(colour("muted"))
        painter.drawEllipse(box.center(), 2, 2)
    painter.restore()


def paint_bar(painter: QPainter, track: QRectF, share: float, ink: str = "accent") -> None:
    """A track that is filled from the left, to a `share` from 0 to 1."""
    radius = track.height() / 2
    filled = QRectF(track.topLeft(), QSizeF(track.width() * share, track.height()))
    painter.setPen(Qt.PenStyle.NoPen)
    for part, token in ((track, "border"), (filled, ink)):
        painter.setBrush(theme().colour(token))
        painter.drawRoundedRect(part, radius, radius)


def paint_picture(painter: QPainter, box: QRectF, pixmap: QPixmap | None) -> QRectF:
    """The whole picture centred in `box`, or a blank until it arrives. Returns where it went."""
    if pixmap is None or pixmap.isNull():
        painter.fillRect(box, theme().colour("hover"))
        return box
    size = QSizeF(pixmap.size()).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    target = QRectF(QPointF(), size)
    target.moveCenter(box.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target.toRect(), pixmap.toImage())  # A pixmap would give up the GIL.
    return target


def paint_parents(
    painter: QPainter, box: QRectF, name: str, vocabulary: Vocabulary, keyword: int
) -> None:
    """Quietly after a suggestion's `name`, as far as there is room: the parents folded into it."""
    parents = [vocabulary[above].name for above in vocabulary.ancestors(keyword)]
    metrics = painter.fontMetrics()
    room = box.adjusted(metrics.horizontalAdvance(f"{name}  "), 0, 0, 0)
    if parents and name == vocabulary[keyword].name and room.width() > 3 * metrics.height():
        words = f"in {', '.join(parents)}"
        text = metrics.elidedText(words, Qt.TextElideMode.ElideRight, int(room.width()))
        painter.setPen(theme().colour("muted"))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)

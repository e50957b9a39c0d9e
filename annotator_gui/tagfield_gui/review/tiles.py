"""A picture on a sheet, with the answer that it is about to get."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen, QPixmap

from tagfield.regions import Spot
from tagfield.store.records import State
from tagfield_gui.theme import theme
from tagfield_gui.widgets.keys import CAP_HEIGHT, paint_cap
from tagfield_gui.widgets.painting import Mark, paint_mark, paint_picture

YES, NO, UNSURE = State.CONFIRMED, State.REJECTED, State.UNKNOWN

_MARKS = {YES: Mark.CONFIRMED, NO: Mark.REJECTED, UNSURE: Mark.SUGGESTED}
_OPACITY = {YES: 1.0, NO: 0.8, UNSURE: 0.3}
_PADDING = 5


@dataclass
class Tile:
    picture: int
    answer: State
    captions: Mapping[State, str]
    """What each answer will do, in a few words."""
    figure: str = ""
    heading: str = ""
    note: str = ""
    keyword: int | None = None
    """What the picture is being judged for."""
    frame: Spot | None = None
    """The part of it to show."""
    extra: str | None = None
    """One line of further keywords. Such a tile never fades, since it is judged for several."""
    proposed: State = field(init=False)

    def __post_init__(self) -> None:
        self.proposed = self.answer

    def __str__(self) -> str:
        parts = (self.heading, self.captions[self.answer], self.figure, self.note, self.extra)
        return "\n".join(part for part in parts if part)


def paint_tile(
    painter: QPainter, box: QRectF, tile: Tile, pixmap: QPixmap | None, key: str, is_current: bool
) -> None:
    colour, line = theme().colour, painter.fontMetrics().height()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    edge = colour("positive" if tile.answer == YES else "border")
    painter.setPen(QPen(colour("accent"), 2.5) if is_current else QPen(edge, 1))
    painter.setBrush(colour("panel"))
    painter.drawRoundedRect(box, 7, 7)
    inner = box.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
    words = (line + 3) * bool(tile.heading or tile.extra is not None) + 3 * line * bool(tile.note)
    answer = QRectF(inner.left(), inner.bottom() - CAP_HEIGHT, inner.width(), CAP_HEIGHT)
    between = QRectF(inner.left() + 2, answer.top() - words - 4, inner.width() - 4, words)
    # Pictures that come with words are there to be studied, whatever the answer.
    is_studied = tile.extra is not None or (tile.note and tile.answer == NO)
    painter.setOpacity(1 if is_studied else _OPACITY[tile.answer])
    paint_picture(painter, QRectF(inner.topLeft(), between.topRight()).adjusted(2, 0, 0, 0), pixmap)
    painter.setOpacity(1)
    _paint_answer(painter, answer, tile, key)
    _paint_words(painter, between.adjusted(0, 3, 0, 0), tile)
    painter.restore()


def _paint_answer(painter: QPainter, box: QRectF, tile: Tile, key: str) -> None:
    middle, centred = box.center().y(), Qt.AlignmentFlag.AlignVCenter
    left = paint_cap(painter, box.left(), middle, key).right() + 6 if key else box.left() + 2
    mark = QRectF(left, middle - 8, 16, 16)
    paint_mark(painter, mark, _MARKS[tile.answer])
    painter.setPen(theme().colour("muted"))
    taken = painter.drawText(
        box.adjusted(0, 0, -2, 0), Qt.AlignmentFlag.AlignRight | centred, tile.figure
    )
    room = box.adjusted(mark.right() + 6 - box.left(), 0, -taken.width() - 6, 0)
    painter.setPen(theme().colour("text" if tile.answer == YES or tile.note else "muted"))
    painter.drawText(room, centred, _elided(painter, tile.captions[tile.answer], room))


def _paint_words(painter: QPainter, box: QRectF, tile: Tile) -> None:
    font = painter.font()
    line = QFontMetrics(font).height()
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(theme().colour("text"))
    painter.drawText(box, Qt.AlignmentFlag.AlignTop, _elided(painter, tile.heading, box))
    font.setBold(False)
    font.setPointSizeF(font.pointSizeF() * 0.92)
    painter.setFont(font)
    painter.setPen(theme().colour("muted"))
    painter.drawText(box.adjusted(0, line + 1, 0, 0), Qt.TextFlag.TextWordWrap, tile.note)
    painter.setPen(theme().colour("accent_text"))
    painter.drawText(box, Qt.AlignmentFlag.AlignTop, _elided(painter, tile.extra or "", box))


def _elided(painter: QPainter, text: str, box: QRectF) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))

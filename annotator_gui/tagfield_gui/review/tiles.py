"""A picture on a sheet, with the answer that it is about to get."""

from collections.abc import Mapping, Sequence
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
_CHIP_LINE = CAP_HEIGHT + 3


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
    chips: Sequence[tuple[str, bool]] | None = None
    """Further keywords, and whether each is on. Judged for several, such a tile never fades."""
    proposed: State = field(init=False)

    def __post_init__(self) -> None:
        self.proposed = self.answer

    def __str__(self) -> str:
        chips = ", ".join(name if is_on else f"{name}?" for name, is_on in self.chips or ())
        parts = (self.heading, self.captions[self.answer], self.figure, self.note, chips)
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
    words = words_height(tile, line)
    answer = QRectF(inner.left(), inner.bottom() - CAP_HEIGHT, inner.width(), CAP_HEIGHT)
    between = QRectF(inner.left() + 2, answer.top() - words - 4, inner.width() - 4, words)
    # Pictures that come with words are there to be studied, whatever the answer.
    is_studied = tile.chips is not None or (tile.note and tile.answer == NO)
    painter.setOpacity(1 if is_studied else _OPACITY[tile.answer])
    paint_picture(painter, QRectF(inner.topLeft(), between.topRight()).adjusted(2, 0, 0, 0), pixmap)
    painter.setOpacity(1)
    _paint_answer(painter, answer, tile, key)
    _paint_words(painter, between.adjusted(0, 3, 0, 0), tile)
    for place, (name, is_on) in zip(chip_boxes(box), tile.chips or (), strict=False):
        _paint_chip(painter, place, name, is_on)
    painter.restore()


def words_height(tile: Tile, line: int) -> int:
    """Of what stands between the picture and the answer."""
    chips = 2 * _CHIP_LINE * (tile.chips is not None)
    return (line + 3) * bool(tile.heading) + 3 * line * bool(tile.note) + chips


def chip_boxes(box: QRectF) -> list[QRectF]:
    """Two lines of two, above the answer of the tile in `box`."""
    width, top = box.width() / 2 - _PADDING, box.bottom() - _PADDING - 3 * _CHIP_LINE + 2
    return [
        QRectF(box.left() + _PADDING + 1 + x * width, top + y * _CHIP_LINE, width - 3, CAP_HEIGHT)
        for y in range(2)
        for x in range(2)
    ]


def _paint_chip(painter: QPainter, box: QRectF, name: str, is_on: bool) -> None:
    colour = theme().colour
    painter.setPen(QPen(colour("accent" if is_on else "border"), 1))
    painter.setBrush(colour("accent") if is_on else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, CAP_HEIGHT / 2, CAP_HEIGHT / 2)
    painter.setPen(colour("on_accent" if is_on else "muted"))
    room = int(box.width()) - 4
    text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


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
    below = box.adjusted(0, line + 1, 0, 0)
    painter.drawText(below, Qt.TextFlag.TextWordWrap, _shortened(painter, tile.note, below))


def _shortened(painter: QPainter, text: str, box: QRectF) -> str:
    """As many words as the lines of `box` hold."""
    while " " in text:
        if painter.boundingRect(box, Qt.TextFlag.TextWordWrap, text).height() <= box.height():
            break
        text = text.rpartition(" ")[0] + "…"
    return text


def _elided(painter: QPainter, text: str, box: QRectF) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))

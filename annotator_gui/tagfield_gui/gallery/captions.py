"""The name and the keywords under a thumbnail. Each word is drawn once, for all pictures."""

import math
import time
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QWidget

from tagfield.learning import latest_on
from tagfield.store.records import State
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.painting import Mark, blank_image, paint_mark

_LINES = 2
_MARK, _MARK_GAP, _WORD_GAP = 10, 3, 8
_MOST_SUGGESTED = 6
_MOST_KEPT = 1000
_FRAME_SECONDS = 0.004
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_INKS = {Mark.CONFIRMED: "text", Mark.SUGGESTED: "accent_text", Mark.REJECTED: "muted"}


class Word(NamedTuple):
    keyword: int
    text: str
    mark: Mark


class Caption(NamedTuple):
    name: str
    words: list[Word]
    boxes: list[QRectF]
    """Where each word that fits is drawn."""
    pieces: list[tuple[QPointF, QImage]]


class Captions:
    def __init__(self, opened: OpenProject, view: QWidget) -> None:
        self._opened, self._view = opened, view
        self._font = QFont(view.font())
        self._font.setPointSizeF(view.font().pointSizeF() * 0.9)
        self._metrics = QFontMetricsF(self._font)
        self._line = round(self._metrics.height()) + 2
        self.size = QSize(0, (1 + _LINES) * self._line)
        self._piece = lru_cache(_MOST_KEPT)(self._draw_piece)
        self.drawn: dict[int, Caption] = {}
        self.checked: set[int] = set()
        """The pictures whose drawn caption is known to be current."""

    def set_width(self, width: int) -> None:
        self.size.setWidth(width)
        self._piece.cache_clear()
        self.drawn.clear()
        self.checked.clear()

    def doubt(self) -> None:
        """Look the words up again. Most will be the same, and need not be drawn again."""
        self.checked.clear()

    def prepare(self, pictures: Iterable[int]) -> None:
        """As many as a frame has time for. After a jump all are new, and take a few frames."""
        end = time.perf_counter() + _FRAME_SECONDS
        for picture in pictures:
            self._current(picture)
            if time.perf_counter() > end:
                return

    def words(self, picture: int) -> list[Word]:
        """Confirmed, suggested, rejected; but the keyword in focus before all."""
        project, first = self._opened.project, self._opened.focus.keyword
        vocabulary, decisions = project.vocabulary, project.catalog.decisions_on(picture).items()
        likely = latest_on(project, picture, _MOST_SUGGESTED, folded=True)
        marks = (
            [(k, Mark.CONFIRMED) for k, d in decisions if d.state == State.CONFIRMED]
            + [(each.keyword, Mark.SUGGESTED) for each in likely if each.suggested]
            + [(k, Mark.REJECTED) for k, d in decisions if d.state == State.REJECTED]
        )
        words = [Word(k, vocabulary[k].name, mark) for k, mark in marks if k in vocabulary]
        return sorted(words, key=lambda word: word.keyword != first)

    def keyword_at(self, picture: int, point: QPointF) -> int | None:
        _, words, boxes, _ = self._current(picture)
        under = (w.keyword for w, box in zip(words, boxes, strict=False) if box.contains(point))
        return next(under, None)

    def _current(self, picture: int) -> Caption:
        if picture not in self.checked:
            words, known = self.words(picture), self.drawn.pop(picture, None)
            name = self._opened.project.pictures[picture].file_name
            if known is None or (known.name, known.words) != (name, words):
                known = self._arrange(name, words)
            self.drawn[picture] = known
            self.checked.add(picture)
            if len(self.drawn) > _MOST_KEPT:
                del self.drawn[oldest := next(iter(self.drawn))]
                self.checked.discard(oldest)
        return self.drawn[picture]

    def _arrange(self, name: str, words: list[Word]) -> Caption:
        width = self.size.width()
        boxes = self._flow(words, width)
        pieces = [
            (box.topLeft(), self._piece(word.text, word.mark, math.ceil(box.width())))
            for word, box in zip(words, boxes, strict=False)
        ]
        pieces.append((QPointF(), self._draw_piece(name, None, width)))
        if hidden := len(words) - len(boxes):
            corner = boxes[-1].topRight() + QPointF(_MARK_GAP, 0)
            pieces.append((corner, self._piece(f"+{hidden}", None, width - int(corner.x()))))
        return Caption(name, words, boxes, pieces)

    def _draw_piece(self, text: str, mark: Mark | None, width: int) -> QImage:
        box = QRectF(_MARK + _MARK_GAP if mark else 0, 0, 0, self._line)
        box.setRight(width)
        # File names differ at their ends.
        elide = Qt.TextElideMode.ElideRight if mark else Qt.TextElideMode.ElideMiddle
        fitted = self._metrics.elidedText(text, elide, box.width() + 1)
        image = blank_image(QSize(max(width, 1), self._line), self._view.devicePixelRatioF())
        with QPainter(image) as painter:
            if mark:
                paint_mark(painter, QRectF(0, (self._line - _MARK) / 2, _MARK, _MARK), mark)
            painter.setFont(self._font)
            painter.setPen(theme().colour(_INKS[mark] if mark else "muted"))
            painter.drawText(box, _ONE_LINE, fitted)
        return image

    def _flow(self, words: list[Word], width: float) -> list[QRectF]:
        """A box for each word that fits, leaving room on the last line to count the others."""
        boxes: list[QRectF] = []
        x, line, counter = 0.0, 0, self._metrics.horizontalAdvance("+00")
        for word in words:
            needed = _MARK + _MARK_GAP + math.ceil(self._metrics.horizontalAdvance(word.text)) + 1
            if x and x + needed > width and line + 1 < _LINES:
                x, line = 0.0, line + 1
            room = width - x - (counter if line + 1 == _LINES and word is not words[-1] else 0)
            if x and needed > room:
                break
            boxes.append(QRectF(x, (1 + line) * self._line, min(needed, room), self._line))
            x += needed + _WORD_GAP
        return boxes

"""The occasions' headings. Each runs over its own cells, so that small ones share a row."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPainter
from PySide6.QtWidgets import QWidget

from tagfield.arrays import Ints
from tagfield.browsing import Occasions, occasion_heading
from tagfield.wording import counted
from tagfield_gui.gallery.tiles import PADDING, Cell
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.painting import blank_image

_GAP = 10


class Headings(QObject):
    def __init__(self, opened: OpenProject, view: QWidget) -> None:
        super().__init__(view)
        self._opened, self._view = opened, view
        self.height = view.fontMetrics().height() + 14
        self._occasions: Occasions | None = None
        self._numbers: Ints = np.zeros(0, np.int64)
        """The occasion of each row of the list."""
        self._image = lru_cache(200)(self._draw)
        theme().changed.connect(self._forget)

    def follow(self, occasions: Occasions | None) -> None:
        """Also for when the list has changed."""
        self._occasions, pictures = occasions, self._opened.focus.pictures
        self._numbers = pictures[:0] if occasions is None else occasions.of(pictures)
        self._forget()

    def beyond(self, row: int, by: int) -> list[int]:
        """The pictures under the heading that is `by` places from that over `row`."""
        edges = np.flatnonzero(np.diff(self._numbers, prepend=-2, append=-2))
        at = max(min(int(edges.searchsorted(row, "right")) + by, len(edges) - 1), 1)
        pictures = self._opened.focus.pictures
        return pictures[edges[at - 1] : edges[at]].tolist() if len(edges) > 1 else []

    def description(self, row: int) -> str:
        number = int(self._numbers[row]) if row < len(self._numbers) else -1
        return "\n".join([*self._words(number), "Click to select it"]) if number >= 0 else ""

    def paint(self, painter: QPainter, cells: Sequence[Cell]) -> None:
        """`cells` are whole rows of the grid. A heading is repeated faintly on its later rows."""
        if not cells or cells[-1].row >= len(numbers := self._numbers):
            return
        for (_, number), run in groupby(cells, lambda c: (c.box.top(), int(numbers[c.row]))):
            first, *others = run
            if number >= 0:
                begins = first.row == 0 or numbers[first.row - 1] != number
                width = round(first.box.width()) * (1 + len(others))
                painter.drawImage(first.box.topLeft(), self._image(number, bool(begins), width))

    def _forget(self) -> None:
        self._image.cache_clear()

    def _words(self, number: int) -> tuple[str, str]:
        assert self._occasions is not None
        title, detail = occasion_heading(self._opened.project, self._occasions, number)
        listed = int(np.count_nonzero(self._numbers == number))
        whole = len(self._occasions.pictures(number))
        size = counted(whole, "picture") if listed == whole else f"{listed:,} of {whole:,} pictures"
        return title, "  ·  ".join(filter(None, (detail, size if whole > 1 else "")))

    def _draw(self, number: int, begins: bool, width: int) -> QImage:
        image = blank_image(QSize(width, self.height), self._view.devicePixelRatioF())
        (title, detail), colour = self._words(number), theme().colour
        box = QRectF(PADDING, 0, width - 2 * PADDING, self.height - 4)
        below, font = Qt.AlignmentFlag.AlignBottom, QFont(self._view.font())
        with QPainter(image) as painter:
            rule = QRectF(box.left(), self.height - 2, box.width(), 2 if begins else 1)
            painter.fillRect(rule, colour("muted" if begins else "border"))
            font.setBold(begins)
            painter.setFont(font)
            painter.setPen(colour("text" if begins else "muted"))
            title = QFontMetrics(font).elidedText(
                title, Qt.TextElideMode.ElideLeft, int(box.width())
            )
            box.setLeft(painter.drawText(box, below, title).right() + _GAP)
            painter.setFont(self._view.font())
            painter.setPen(colour("muted"))
            for text in (detail, detail.partition("  ·")[0]) if begins else ():
                if painter.fontMetrics().horizontalAdvance(text) <= box.width():
                    painter.drawText(box, below, text)
                    break
        return image

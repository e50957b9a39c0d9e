"""Placing labels so that none overlaps another. The more important go first; zooming makes room."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication

from tagfield.runtime.foreground import give_way
from tagfield_gui.graph.geometry import Projection
from tagfield_gui.graph.scene import Strokes

_CELL = 3
_LONGEST = 170
_PADDING = 3
_MOST_TRIED = 420

_Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Label:
    text: str
    box: QRectF
    font: QFont
    ink: str
    node: int | None
    """None for an edge's caption."""


def place_labels(view: Projection, nodes: Sequence[int], captioned: Strokes) -> list[Label]:
    """Name as many of `nodes` as fit, then caption as many strokes.

    A label may hide a less important node, though it hides as little as it can.
    """
    scene, seen = view.scene, view.camera.sees(view.spots)
    tried = [node for node in nodes if seen[node]][:_MOST_TRIED]
    discs = list(zip(tried, view.spots[tried].tolist(), view.radii[tried].tolist(), strict=True))
    room, labels = _Room(view.camera.width, view.camera.height), []
    font = cache(_font)  # For this call alone: frames are painted on several threads.
    for _, (x, y), radius in discs:
        (room.shun if scene.whole else room.take)(_disc(x, y, radius))
    for node, (x, y), radius in discs:
        give_way()
        if scene.whole and not room.is_clear((x, y, 0, 0)):
            continue
        room.take(_disc(x, y, radius))
        style = _style(scene.sizes[node], radius, node in scene.badges)
        text, width, height = _measured(scene.names[node], style)
        if box := room.best(_beside(x, y, radius, width, height)):
            labels.append(Label(text, QRectF(*box), font(style), scene.inks[node], node))
    return labels + list(_captions(view, captioned[captioned.caption != ""], room))


def _captions(view: Projection, strokes: Strokes, room: "_Room") -> Iterator[Label]:
    stops = view.along(strokes, (0.55, 0.7, 0.4, 0.27)).swapaxes(0, 1)
    for caption, ink, points in zip(strokes.caption, strokes.ink, stops.tolist(), strict=True):
        text, width, height = _measured(caption, style := (0.85, True))
        if box := room.best([(x - width / 2, y - height / 2, width, height) for x, y in points]):
            yield Label(text, QRectF(*box), _font(style), ink, None)


def _disc(x: float, y: float, radius: float) -> _Box:
    """Most of it: a box has corners that a disc has not."""
    return x - 0.8 * radius, y - 0.8 * radius, 1.6 * radius, 1.6 * radius


def _beside(x: float, y: float, radius: float, width: float, height: float) -> list[_Box]:
    reach = max(radius + 1, 0.8 * radius + _CELL)
    return [
        (x - width / 2, y + reach, width, height),
        (x - width / 2, y - reach - height, width, height),
        (x + reach, y - height / 2, width, height),
        (x - reach - width, y - height / 2, width, height),
    ]


def _style(size: float, radius: float, badged: bool) -> tuple[float, bool]:
    """The font's relative size, and whether it is bold."""
    if badged:
        return 1.0, True
    if size > 1.0:
        return 1.15, True
    return (1.0 if radius > 5.5 else 0.88), size > 0.68


def _font(style: tuple[float, bool]) -> QFont:
    font = QGuiApplication.font()
    # In pixels, so that an exported image sets it as the screen does.
    font.setPixelSize(round(QFontMetricsF(font).height() * 0.82 * style[0]))
    font.setWeight(QFont.Weight.DemiBold if style[1] else QFont.Weight.Normal)
    return font


@lru_cache(maxsize=8192)
def _measured(text: str, style: tuple[float, bool]) -> tuple[str, float, float]:
    metrics = QFontMetricsF(_font(style))
    text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, _LONGEST)
    return text, metrics.horizontalAdvance(text) + 2 * _PADDING, metrics.height()


class _Room:
    """The view as a coarse grid of what is taken, and of what had better stay visible."""

    def __init__(self, width: float, height: float) -> None:
        self._size = width, height
        self._taken = np.zeros((int(height / _CELL) + 1, int(width / _CELL) + 1), bool)
        self._shunned = self._taken.copy()

    def best(self, boxes: list[_Box]) -> _Box | None:
        """Take the box that hides least, of those that are clear and wholly in view."""
        clear = [box for box in boxes if self._holds(box) and self.is_clear(box)]
        if not clear:
            return None
        box = min(clear, key=lambda box: np.count_nonzero(self._shunned[_cells(box)]) // 5)
        self.take(box)
        return box

    def is_clear(self, box: _Box) -> bool:
        return not np.count_nonzero(self._taken[_cells(box)])

    def take(self, box: _Box) -> None:
        self._taken[_cells(box)] = True

    def shun(self, box: _Box) -> None:
        self._shunned[_cells(box)] = True

    def _holds(self, box: _Box) -> bool:
        x, y, width, height = box
        return 0 <= x <= self._size[0] - width and 0 <= y <= self._size[1] - height


def _cells(box: _Box) -> tuple[slice, slice]:
    x, y, width, height = box
    rows = slice(max(int(y / _CELL), 0), int((y + height) / _CELL) + 1)
    return rows, slice(max(int(x / _CELL), 0), int((x + width) / _CELL) + 1)

"""The cells of the gallery: each a thumbnail with its badges, and a caption under it."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QAbstractScrollArea

from tagfield.browsing import stacked_files
from tagfield_gui.gallery.captions import Captions
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.painting import blank_image, paint_picture

PADDING = 7
_CAPTION_GAP = 4


class Cell(NamedTuple):
    row: int
    picture: int
    box: QRectF
    is_selected: bool
    is_current: bool


class Tiles(QObject):
    """Paints all the cells of a frame at once. Qt would call into Python for each of them, and wait
    for the interpreter's lock each time.
    """

    def __init__(self, opened: OpenProject, view: QAbstractScrollArea) -> None:
        super().__init__(view)
        self._opened, self._view = opened, view
        self.captions = Captions(opened, view)
        self.cell = QSize()
        self._picture = QRectF()
        self._caption_corner = QPointF()
        self._frames: dict[tuple[bool, bool], QImage] = {}
        self.band = 0
        """The height that is left free at the top of each cell, for headings."""
        self.stacks: dict[int, list[str]] = {}
        self._stacking = opened.latest(self, self._show_stacks)
        opened.arrived.connect(self._find_stacks)
        opened.pictures_changed.connect(self._find_stacks)

    def set_width(self, width: int) -> None:
        """Also for when the theme or the band has changed."""
        inner = width - 2 * PADDING
        self._picture = QRectF(PADDING, self.band + PADDING, inner, round(0.75 * inner))
        self._caption_corner = self._picture.bottomLeft() + QPointF(0, _CAPTION_GAP)
        self.captions.set_width(inner)
        bottom = self._caption_corner.y() + self.captions.size.height()
        self.cell = QSize(width, round(bottom) + PADDING)
        states = (True, True), (True, False), (False, True)
        self._frames = {state: self._draw_frame(*state) for state in states}

    def keyword_at(self, picture: int, point: QPointF) -> int | None:
        """`point` is measured from the corner of the cell."""
        return self.captions.keyword_at(picture, point - self._caption_corner)

    def paint_cells(self, painter: QPainter, cells: Sequence[Cell]) -> set[int]:
        """Returns the rows that still lack their thumbnail or their latest caption."""
        thumbnails, captions = self._opened.thumbnails, self.captions
        side = round(self._picture.width() * self._view.devicePixelRatioF())
        captions.prepare(cell.picture for cell in cells)
        for cell in cells:
            self._paint_cell(painter, cell, thumbnails.pixmap(cell.picture, side))
        return {
            row
            for row, picture, *_ in cells
            if picture not in captions.checked or not thumbnails.has_arrived(picture, side)
        }

    def _paint_cell(self, painter: QPainter, cell: Cell, pixmap: QPixmap | None) -> None:
        corner = cell.box.topLeft()
        if cell.is_selected or cell.is_current:
            painter.drawImage(corner, self._frames[cell.is_selected, cell.is_current])
        shown = paint_picture(painter, self._picture.translated(corner), pixmap)
        self._paint_badges(painter, shown, cell.picture)
        if caption := self.captions.drawn.get(cell.picture):
            corner += self._caption_corner
            for place, image in caption.pieces:
                painter.drawImage(corner + place, image)

    def _paint_badges(self, painter: QPainter, box: QRectF, picture: int) -> None:
        catalog = self._opened.project.catalog
        badge = QRectF(box.right() - 22, box.top() + 4, 18, 18)
        for icon, is_shown in (
            ("check-all", picture in catalog.done),
            ("flask-outline", not catalog.teaches(picture)),
            ("layers-outline", picture in self.stacks),
        ):
            if is_shown:
                painter.drawImage(badge.topLeft(), _badge(icon, self._view.devicePixelRatioF()))
                badge.translate(-22, 0)

    def _find_stacks(self) -> None:
        self._stacking.ask(stacked_files)

    def _show_stacks(self, stacks: dict[int, list[str]]) -> None:
        if stacks != self.stacks:
            self.stacks = stacks
            self._view.viewport().update()

    def _draw_frame(self, is_selected: bool, is_current: bool) -> QImage:
        edge, fill = ("accent", "selected") if is_selected else ("border", "canvas")
        image = blank_image(self.cell, self._view.devicePixelRatioF())
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme().colour(edge), 2 if is_current else 1))
            painter.setBrush(theme().colour(fill))
            box = QRectF(QPointF(), self.cell).adjusted(2, self.band + 2, -2, -2)
            painter.drawRoundedRect(box, 6, 6)
        return image


@cache
def _badge(icon: str, ratio: float) -> QImage:
    """The same in both themes, since it lies on a picture."""
    image = blank_image(QSize(18, 18), ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 120))
        painter.drawEllipse(0, 0, 18, 18)
        theme().icon(icon, "on_accent").paint(painter, 3, 3, 12, 12)
    return image

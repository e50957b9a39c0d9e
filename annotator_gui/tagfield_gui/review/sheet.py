"""A sheet of pictures that fills its space, laid out like the left half of a keyboard."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QStandardItem,
    QStandardItemModel,
)
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from tagfield.store.records import State
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.tiles import NO, UNSURE, YES, Tile, paint_tile, words_height
from tagfield_gui.widgets.controls import tooltip, typed_text
from tagfield_gui.widgets.light import within
from tagfield_gui.widgets.listing import Index
from tagfield_gui.widgets.throttle import Throttle

KEY_ROWS = ("123456", "QWERTY", "ASDFGH", "ZXCVBN")
KEYS = (("Click", "or its key: flip"), ("?", "unsure"), ("L", "look closer"))

GAP = 4
_LEAST_HEIGHT = 96
"""Of a tile without words. Sooner than go under it, the sheet scrolls."""
_ZOOMED_SIDE = 1024
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class SheetView(QListView):
    """Keys that it has no use for, Enter among them, go on to its parent."""

    answered = Signal()
    cursor_moved = Signal()

    def __init__(self, opened: OpenProject, name: str) -> None:
        super().__init__(viewMode=QListView.ViewMode.IconMode, movement=QListView.Movement.Static)
        self._opened = opened
        self.tiles: Sequence[Tile] = ()
        self.is_enlarged = False
        self.is_locked = False
        """While the answers are on their way, so that a late click is harmless."""
        self.letters = {"L"}
        """Those that have a use here besides the pictures' own keys."""
        self.key_rows: Sequence[str] = KEY_ROWS
        """A sheet without any has no need to show all its pictures at once, and scrolls."""
        self._keys = ""
        self._shape = (1, 1)
        self._items = QStandardItemModel(self)
        self._wording = Throttle(self, 30, self._put_in_words)
        self.setModel(self._items)
        self.setItemDelegate(_Tiles(self))
        self.setAccessibleName(name)
        self.setProperty("role", "flat")
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().currentChanged.connect(self._follow_cursor)
        opened.thumbnails.arrived.connect(self.viewport().update)

    @property
    def current(self) -> Tile | None:
        return self.tiles[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def lay(self, tiles: Sequence[Tile], columns: int, rows: int) -> None:
        self._items.clear()
        needed = math.ceil(len(tiles) / columns)
        self.tiles, self._shape = tiles, (columns, max(rows, needed) if self.key_rows else rows)
        self._keys = "".join(row[:columns] for row in self.key_rows)[: len(tiles)]
        self.is_enlarged = self.is_locked = False
        self._items.invisibleRootItem().appendRows([QStandardItem() for _ in tiles])
        self._fit()
        self.describe()
        self.setCurrentIndex(self._items.index(0, 0))

    def lock(self) -> None:
        self.is_locked = True

    def enlarge(self) -> None:
        self.is_enlarged = not self.is_enlarged
        self.viewport().update()

    def describe(self) -> None:
        """After any change to the tiles."""
        self._wording.request()
        self.viewport().update()

    def _put_in_words(self) -> None:
        for at, tile in enumerate(self.tiles):
            words = f"{self._opened.project.pictures[tile.picture].path}\n{tile}"
            self._items.item(at).setAccessibleText(words)
            self._items.item(at).setToolTip(tooltip(words))

    def pictures(self, answer: State) -> list[int]:
        return [tile.picture for tile in self.tiles if tile.answer == answer]

    def paint(self, painter: QPainter, box: QRectF, at: int) -> None:
        tile, thumbnails = self.tiles[at], self._opened.thumbnails
        pixmap = thumbnails.pixmap(tile.picture, round(box.width() * self.devicePixelRatioF()))
        if self.is_enlarged or len(self.tiles) <= self._shape[0] <= 3:
            pixmap = thumbnails.preview(tile.picture) or pixmap
        if tile.frame and not self.is_enlarged:
            pixmap = thumbnails.preview(tile.picture, _ZOOMED_SIDE) or pixmap
            pixmap = pixmap and pixmap.copy(within(QRectF(pixmap.rect()), tile.frame).toRect())
        box = box.adjusted(GAP, GAP, -GAP, -GAP)
        has_keyboard = tile is self.current and self.hasFocus()
        paint_tile(painter, box, tile, pixmap, self._keys[at : at + 1], has_keyboard)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.is_enlarged:
            with QPainter(self.viewport()) as painter:
                self.paint(painter, QRectF(self.viewport().rect()), self.currentIndex().row())
        else:
            super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def event(self, event: QEvent) -> bool:
        """On a sheet, the keys that it shows come before keywords' hotkeys."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = event.modifiers() == Qt.KeyboardModifier.NoModifier
            if plain and event.text().upper() in {*self._keys, *self.letters}:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, typed = event.key(), typed_text(event).upper()
        deeds = {" ": self._flip, "?": self._doubt, ".": self._cut, "0": self._flip_all}
        if self.is_locked or not self.tiles:
            event.ignore()
        elif key in _ARROWS:
            step = (-1, 1, -self._shape[0], self._shape[0])[_ARROWS.index(Qt.Key(key))]
            self._move_to(self.currentIndex().row() + step)
        elif typed in set(self._keys):
            self._move_to(self._keys.index(typed))
            self._flip()
        elif typed == "L" or (key == Qt.Key.Key_Escape and self.is_enlarged):
            self.enlarge()
        elif typed in deeds:
            deeds[typed]()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        under = self.indexAt(event.position().toPoint())
        index = self.currentIndex() if self.is_enlarged else under
        if self.is_locked or not index.isValid():
            return
        self.setCurrentIndex(index)
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        deeds = {
            Qt.MouseButton.RightButton: self._doubt,
            Qt.MouseButton.MiddleButton: self.enlarge,
        }
        deeds.get(event.button(), self._cut if shifted else self._flip)()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging selects nothing."""

    def _move_to(self, at: int) -> None:
        if 0 <= at < len(self.tiles):
            self.setCurrentIndex(self._items.index(at, 0))

    def _flip(self) -> None:
        if tile := self.current:
            self._answer([tile], NO if tile.answer == YES else YES)

    def _doubt(self) -> None:
        if tile := self.current:
            self._answer([tile], tile.proposed if tile.answer == UNSURE else UNSURE)

    def _cut(self) -> None:
        end = self.currentIndex().row() + 1
        self._answer(self.tiles[:end], YES)
        self._answer(self.tiles[end:], NO)

    def _flip_all(self) -> None:
        self._answer(self.tiles, NO if self.pictures(YES) else YES)

    def _answer(self, tiles: Sequence[Tile], answer: State) -> None:
        for tile in tiles:
            tile.answer = answer
        self.describe()
        self.answered.emit()

    def _fit(self) -> None:
        (columns, rows), room = self._shape, self.maximumViewportSize().height()
        words = words_height(self.tiles[0], self.fontMetrics().height()) if self.tiles else 0
        height = max((room - 1) // rows, _LEAST_HEIGHT + words)
        scrolls, bar = height * math.ceil(len(self.tiles) / columns) > room, Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            bar.ScrollBarAlwaysOn if scrolls else bar.ScrollBarAlwaysOff
        )
        width = self.maximumViewportSize().width()
        self.setGridSize(QSize((width - 2) // columns, height))

    def _follow_cursor(self) -> None:
        self.viewport().update()
        self.cursor_moved.emit()


class _Tiles(QStyledItemDelegate):
    def __init__(self, sheet: SheetView) -> None:
        super().__init__(sheet)
        self._sheet = sheet

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._sheet.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._sheet.paint(painter, QRectF(option.rect), index.row())

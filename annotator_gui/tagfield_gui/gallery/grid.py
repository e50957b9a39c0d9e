"""The virtual grid of thumbnails, kept in step with the project's list and selection."""

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QPointF,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QDrag,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QListView, QToolTip

from tagfield.arrays import Bools
from tagfield.browsing import Occasions
from tagfield_gui.focus import PICTURES_MIME
from tagfield_gui.gallery.flow import Flow
from tagfield_gui.gallery.headings import Headings
from tagfield_gui.gallery.tiles import Cell, Tiles
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import tooltip, typed_text
from tagfield_gui.widgets.throttle import Throttle

_Flag = QItemSelectionModel.SelectionFlag
_CELLS_AT_ONCE = 12
_CONTROL = Qt.KeyboardModifier.ControlModifier
_TURNS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Grid(Flow):
    zoomed = Signal(int)
    """Larger (+1) or smaller (-1) thumbnails were asked for."""

    def __init__(self, opened: OpenProject) -> None:
        self._following = True
        """While true, a change of Qt's selection is not the person's."""
        super().__init__()
        self._opened, self._focus = opened, opened.focus
        self.tiles = Tiles(opened, self)
        self.headings = Headings(opened, self)
        self._wanted_width = 168
        self._chosen: Bools = np.zeros(0, bool)
        self._pressed: QPointF | None = None
        self._watch = Throttle(self, 30, self._name_visible)
        self._repaint = Throttle(self, 15, self._finish_tiles)
        self._unfinished: set[int] = set()
        self.setAccessibleName("Pictures")
        self.setProperty("role", "canvas")
        self.setDragEnabled(True)  # So that pressing on a selection does not shrink it.
        self.setViewportMargins(6, 4, 0, 0)
        for signal in (
            opened.decisions_changed,
            opened.vocabulary_changed,
            self._focus.keyword_changed,
        ):
            signal.connect(self._recaption)
        for signal in (opened.scores_changed, opened.pictures_changed):
            signal.connect(self._recaption_gradually)
        theme().changed.connect(self._fit_cells)
        self._focus.list_changed.connect(self._follow_list)
        self._focus.selection_changed.connect(self._follow_selection)
        self.verticalScrollBar().valueChanged.connect(self._watch.request)
        self.doubleClicked.connect(lambda: opened.show_view("picture"))
        self._follow_list(True)

    def set_thumbnail_width(self, width: int) -> None:
        self._wanted_width = width
        self._fit_cells()
        self.scrollTo(self.currentIndex())

    def show_headings(self, occasions: Occasions | None) -> None:
        self.headings.follow(occasions)
        if (band := 0 if occasions is None else self.headings.height) != self.tiles.band:
            top, self.tiles.band = self.rows_in_view().start, band
            self._fit_cells()
            self.jump_to(top)
            self.scrollTo(self.currentIndex())
        self.viewport().update()

    def jump_to(self, row: int) -> None:
        self.scrollTo(self.index_of(row), QListView.ScrollHint.PositionAtTop)

    def rows_in_view(self) -> range:
        return self.rows_between(0, self.viewport().height())

    def visible(self) -> list[int]:
        rows = self.rows_in_view()
        pictures: list[int] = self._focus.pictures[rows.start : rows.stop].tolist()
        return pictures

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Qt would work out the place of every selected cell, in order to repaint just those.
        self.viewport().update()
        self._publish_selection()

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        if current.isValid():  # The text of a row is what a screen reader says.
            self.rows.setData(current, self._description(self._picture(current)))
        super().currentChanged(current, previous)
        self._publish_selection()

    def paintEvent(self, event: QPaintEvent) -> None:
        region, across = event.region(), self._cells_across(event.rect())
        cells = [cell for cell in across if region.intersects(cell.box.toRect())]
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme().colour("canvas"))
            self._unfinished |= self.tiles.paint_cells(painter, cells)
            self.headings.paint(painter, across)
        if self._unfinished:
            self._repaint.request()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_cells()
        self._watch.request()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._opened.show_view("picture")
        elif key == Qt.Key.Key_Escape:
            self._focus.select([])
        elif self.tiles.band and key in _TURNS and event.modifiers() & _CONTROL:
            self._focus.select(self.headings.beyond(self.currentIndex().row(), _TURNS[Qt.Key(key)]))
        elif typed_text(event):
            event.ignore()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not event.modifiers():
            self._focus.step(1 if key == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & _CONTROL:
            self.zoomed.emit(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._pressed = event.position() if index.isValid() and is_left else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            super().mouseMoveEvent(event)
        elif (event.position() - self._pressed).manhattanLength() > 16:
            self._pressed = None
            self._drag_selection()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._pressed, index = None, self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            point = event.position() - QPointF(self.visualRect(index).topLeft())
            if point.y() < self.tiles.band:
                kept = self._focus.selection if event.modifiers() else []
                chosen = self.headings.beyond(index.row(), 0)
                self._focus.select(list(dict.fromkeys(kept + chosen)), self._picture(index))
            elif (keyword := self.tiles.keyword_at(self._picture(index), point)) is not None:
                self._opened.why_requested.emit(keyword)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            is_heading = event.y() - self.visualRect(index).top() < self.tiles.band
            heading = self.headings.description(index.row()) if is_heading else ""
            text = tooltip(heading or self._description(self._picture(index)))
            QToolTip.showText(event.globalPos(), text, self.viewport(), self.visualRect(index))
            return True
        return super().viewportEvent(event)

    def _cells_across(self, bounds: QRect) -> list[Cell]:
        """Worked out here, since each question to Qt would give up the interpreter's lock."""
        top = self.verticalScrollBar().value()
        current = self.currentIndex().row() if self.hasFocus() else -1
        columns, width, height = self.columns, self.cell.width(), self.cell.height()
        cells = []
        for row in self.rows_between(bounds.top(), bounds.bottom()):
            box = QRectF(row % columns * width, row // columns * height - top, width, height)
            picture, is_chosen = int(self._focus.pictures[row]), bool(self._chosen[row])
            cells.append(Cell(row, picture, box, is_chosen, row == current))
        return cells

    def _fit_cells(self) -> None:
        """Cells stretch a little, so that the columns fill the width."""
        width = self.viewport().width()
        columns = max(round(width / self._wanted_width), 1)
        self.tiles.set_width(max((width - 2) // columns, 40))
        self.set_cells(columns, self.tiles.cell)
        self._watch.request()

    def _picture(self, index: QModelIndex) -> int:
        return int(self._focus.pictures[index.row()])

    def _description(self, picture: int) -> str:
        project, words = self._opened.project, self.tiles.captions.words(picture)
        lines = [project.pictures[picture].path]
        for mark in dict.fromkeys(word.mark for word in words):
            names = ", ".join(word.text for word in words if word.mark is mark)
            lines.append(f"{mark.value.capitalize()}: {names}")
        lines += [f"Stacked with {name}" for name in self.tiles.stacks.get(picture, ())]
        lines += ["Done"] * (picture in project.catalog.done)
        lines += ["Kept out of training"] * (picture in project.catalog.held_out)
        if split := project.catalog.splits.get(picture):
            lines.append(f"In the {split} split")
        return "\n".join(lines)

    def _recaption(self) -> None:
        self.tiles.captions.doubt()
        self.viewport().update()

    def _recaption_gradually(self) -> None:
        """For what background work brings, at a time when a whole frame would be slow."""
        self.tiles.captions.doubt()
        self._unfinished.update(self.rows_in_view())
        self._repaint.request()

    def _finish_tiles(self) -> None:
        rows = sorted(self._unfinished.intersection(self.rows_in_view()))
        self._unfinished = set(rows[_CELLS_AT_ONCE:])
        for row in rows[:_CELLS_AT_ONCE]:
            self.update(self.index_of(row))

    def _name_visible(self) -> None:
        if self.isVisible():
            self._opened.watch(self.visible())

    def _follow_list(self, another: bool) -> None:
        top, self._following = self.verticalScrollBar().value(), True
        self.selectionModel().clear()
        self._chosen = np.zeros(len(self._focus.pictures), bool)
        self.set_count(len(self._chosen))
        self._following = False
        self.verticalScrollBar().setValue(0 if another else top)
        self.setAutoScroll(another)
        self._follow_selection()
        self.setAutoScroll(True)
        self._watch.request()

    def _follow_selection(self) -> None:
        if self._following:
            return
        self._chosen = chosen = np.isin(self._focus.pictures, self._focus.selection)
        runs = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
        selection, row = QItemSelection(), self._focus.row(self._focus.current)
        for start, stop in runs.tolist():
            selection.select(self.index_of(start), self.index_of(stop - 1))
        self._following = True
        self.selectionModel().select(selection, _Flag.ClearAndSelect)
        if row is not None:
            self.selectionModel().setCurrentIndex(self.index_of(row), _Flag.NoUpdate)
        self._following = False
        self.viewport().update()

    def _publish_selection(self) -> None:
        if self._following:
            return
        chosen, current = np.zeros(len(self._focus.pictures), bool), self.currentIndex()
        selection = self.selectionModel().selection()
        for run in (selection.at(at) for at in range(selection.count())):
            chosen[run.top() : run.bottom() + 1] = True
        self._chosen = chosen
        is_chosen = current.isValid() and chosen[current.row()]
        self._following = True
        self._focus.select(
            self._focus.pictures[chosen].tolist(), self._picture(current) if is_chosen else None
        )
        self._following = False

    def _drag_selection(self) -> None:
        if self._focus.current is not None:
            drag, data = QDrag(self), QMimeData()
            data.setData(PICTURES_MIME, b"")
            drag.setMimeData(data)
            if thumbnail := self._opened.thumbnails.pixmap(self._focus.current, 96):
                drag.setPixmap(thumbnail.scaledToHeight(48))
            drag.exec(Qt.DropAction.CopyAction)

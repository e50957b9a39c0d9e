"""The large picture with its light, on which a click or a drag says where the keyword is."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QApplication

from tagfield.editing import point
from tagfield.regions import Spot
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.canvas import PictureCanvas
from tagfield_gui.widgets.light import paint_light, paint_spot, pointed_spot

_STEP = 0.025
_MOVES = {
    Qt.Key.Key_Left: (-_STEP, 0),
    Qt.Key.Key_Right: (_STEP, 0),
    Qt.Key.Key_Up: (0, -_STEP),
    Qt.Key.Key_Down: (0, _STEP),
}
_TAKING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class PointingCanvas(PictureCanvas):
    """Zoomed in, a drag pans as ever, and takes Shift to point."""

    aim_changed = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened)
        self._spotlight = opened.spotlight
        self.is_aiming = False
        """Whether the arrow keys move the draft."""
        self._draft: Spot | None = None
        self._subject: tuple[int | None, int | None] = (None, None)
        self._pressed: QPointF | None = None
        self._has_moved = False
        # A click has to wait for a second one, with which it would zoom.
        self._clicked = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._clicked.timeout.connect(self._store)
        self._spotlight.add_viewer(self)
        self._spotlight.changed.connect(self._follow_light)
        self.zoom_changed.connect(self._follow_light)
        opened.decisions_changed.connect(self.update)

    @property
    def can_point(self) -> bool:
        spotlight = self._spotlight
        return spotlight.is_on and bool(spotlight.keyword) and spotlight.picture == self.picture

    def aim(self) -> None:
        """Point with the keyboard, starting where the light is."""
        if self.can_point:
            light = self._spotlight.light
            self._set_draft(_spot(*(light.location.peak if light else (0.5, 0.5))), aiming=True)

    def take_key(self, event: QKeyEvent) -> bool:
        """False if the key is not for aiming."""
        key, draft = Qt.Key(event.key()), self._draft
        if not (self.is_aiming and draft):
            return False
        if key in _MOVES:
            across, down = _MOVES[key]
            self._set_draft(_spot(draft.left + across, draft.top + down), aiming=True)
        elif key in _TAKING:
            self._store()
        elif key == Qt.Key.Key_Escape:
            self._set_draft(None)
        return key in (*_MOVES, *_TAKING, Qt.Key.Key_Escape)

    def paint_over(self, painter: QPainter, place: QRectF) -> None:
        if self.can_point:
            paint_light(painter, place, self._opened)
            if spot := self._draft or pointed_spot(self._opened):
                paint_spot(painter, place, spot)

    def showEvent(self, event: QShowEvent) -> None:
        self._spotlight.ask()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_on_picture = self.place.contains(event.position())
        points = self.can_point and is_on_picture and event.button() == Qt.MouseButton.LeftButton
        self._pressed, self._has_moved = event.position() if points else None, False
        if not (points and self._drag_points(event)):
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._pressed is not None:
            way = (event.position() - self._pressed).manhattanLength()
            self._has_moved |= way >= QApplication.startDragDistance()
            if self._has_moved and self._grip is None:
                self._set_draft(self._spot_between(self._pressed, event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is not None and not self._has_moved:
            self._set_draft(self._spot_between(pressed, pressed))
            self._clicked.start()
        elif pressed is not None and self._grip is None:
            self._store()
        super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed = None
        self._set_draft(None)
        super().mouseDoubleClickEvent(event)

    def _drag_points(self, event: QMouseEvent) -> bool:
        return self.zoom == 1 or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def _spot_between(self, first: QPointF, second: QPointF) -> Spot:
        place = self.place
        corners = (each - place.topLeft() for each in (first, second))
        return _spot(*(n for c in corners for n in (c.x() / place.width(), c.y() / place.height())))

    def _set_draft(self, spot: Spot | None, aiming: bool = False) -> None:
        self._clicked.stop()
        self._draft, self.is_aiming = spot, aiming
        self._subject = self._spotlight.picture, self._spotlight.keyword
        self.update()
        self.aim_changed.emit()

    def _store(self) -> None:
        (picture, keyword), spot, opened = self._subject, self._draft, self._opened
        self._set_draft(None)
        if picture and keyword and spot:
            work = partial(point, picture=picture, keyword=keyword, spot=spot)
            opened.edit(work, lambda _: opened.notify(f"{opened.undo_label}. Ctrl+Z undoes it."))

    def _follow_light(self) -> None:
        if self._subject != (self._spotlight.picture, self._spotlight.keyword):
            self._pressed = None
            if self._clicked.isActive():  # The person has clicked and gone straight on.
                self._store()
            self._set_draft(None)
        if self.zoom == 1:
            shapes = Qt.CursorShape
            self.setCursor(shapes.CrossCursor if self.can_point else shapes.ArrowCursor)
        self.update()


def _spot(*fractions: float) -> Spot:
    return Spot.checked(*(round(min(max(each, 0), 1), 4) for each in fractions))

"""The graph under the pointer and the keys: pan, zoom, hover, choose and drag."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from tagfield.arrays import Floats
from tagfield_gui.graph.painting import Emphasis
from tagfield_gui.graph.scene import Scene
from tagfield_gui.graph.surface import Surface
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme

ZOOM_STEP = 1.5
_NUDGE = 12
_MOST_HOVERED = 60
"""Edges that light up under the pointer, which the window's own thread paints."""
_Key = Qt.Key
_DIRECTIONS: dict[int, tuple[int, int]] = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}
_ZOOMS: dict[int, float] = {
    _Key.Key_Plus: ZOOM_STEP,
    _Key.Key_Equal: ZOOM_STEP,
    _Key.Key_Minus: 1 / ZOOM_STEP,
}


class GraphCanvas(Surface):
    picked = Signal(tuple)
    """One node, the two ends of an edge, or nothing."""
    activated = Signal(int)
    moved = Signal(int)
    escaped = Signal()
    stepped = Signal(int)

    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened)
        self.describe: Callable[[tuple[int, ...]], str] = lambda nodes: ""
        """Gives the line that is shown for what is under the pointer."""
        self._pressed: Floats | None = None
        self._last: Floats = np.zeros(2)
        self._held: tuple[int, ...] = ()
        self._dragging = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(240, 100)
        self.setAccessibleName("Concept graph")

    def present(self, scene: Scene, chosen: tuple[int, ...], reframe: bool = False) -> None:
        if len(scene.names) != len(self.scene.names):
            self._pressed, self._held = None, ()
        super().present(scene, chosen, reframe)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            if self.hovered.nodes:
                self._paint_readout(painter, self.describe(self.hovered.nodes))
            window = self.window()
            if self.hasFocus() and window.testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(theme().colour("accent"))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = _spot(event.position())
        left = event.button() == Qt.MouseButton.LeftButton
        self._held, self._dragging = self._under(event.position()) if left else (), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = _spot(event.position())
        if self._pressed is None:
            self._hover(self._under(event.position()))
        elif (
            self._dragging or np.abs(spot - self._pressed).sum() > QApplication.startDragDistance()
        ):
            self._dragging = True
            self._drag(spot - self._last)
            self._last = spot

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed, held, chosen = self._pressed, None, self._held, self.chosen.nodes
        if pressed is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if not self._dragging:
            joining = event.modifiers() and len(held) == 1 and chosen and chosen[:1] != held
            self.picked.emit(chosen[:1] + held if joining else held)
        elif len(held) == 1:
            self.moved.emit(held[0])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if len(self._held) == 1:
            self.activated.emit(self._held[0])
        else:
            self.zoom(ZOOM_STEP, _spot(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.2 ** (event.angleDelta().y() / 120), _spot(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(())

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(1 + event.value(), _spot(event.position()))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, chosen = event.key(), self.chosen.nodes
        if key in _DIRECTIONS:
            self._steer(np.array(_DIRECTIONS[key], float), event.modifiers())
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[key])
        elif key in (_Key.Key_0, _Key.Key_Home):
            self.frame()
        elif key in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space) and len(chosen) == 1:
            self.activated.emit(chosen[0])
        elif key in (_Key.Key_Comma, _Key.Key_Period):
            self.stepped.emit(1 if key == _Key.Key_Period else -1)
        elif key == _Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def _steer(self, direction: Floats, modifiers: Qt.KeyboardModifier) -> None:
        chosen = self.chosen.nodes
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            self.look(self.view.camera.panned(-5 * _NUDGE * direction))
        elif modifiers & Qt.KeyboardModifier.ShiftModifier and len(chosen) == 1:
            self._nudge(chosen[0], _NUDGE * direction)
            self.moved.emit(chosen[0])
        elif len(lit := self.scene.lit):
            node = self.view.node_towards(chosen[0], direction) if chosen else int(lit[0])
            if node is not None:
                self.picked.emit((node,))
                self.reveal(node)

    def _drag(self, pixels: Floats) -> None:
        if len(self._held) == 1:
            self._hover(self._held)
            self._nudge(self._held[0], pixels)
        else:
            self._hover(())
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.look(self.view.camera.panned(pixels))

    def _nudge(self, node: int, pixels: Floats) -> None:
        self.shift(node, self.scene.positions[node] + pixels / self.view.camera.scale)

    def _under(self, point: QPointF) -> tuple[int, ...]:
        """A label counts as its node. Under a veil, only the edges that stand out can be picked."""
        spot, view = _spot(point), self.view
        named = (label.node for label in self.labels if label.box.contains(point))
        for node in (next(named, None), view.node_at(spot)):
            if node is not None and node in view.scene.lit:
                return (node,)
        return (
            view.stroke_at(spot, self.chosen.strokes if self.chosen.nodes else view.strokes) or ()
        )

    def _hover(self, nodes: tuple[int, ...]) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor if nodes else Qt.CursorShape.ArrowCursor)
        if nodes != self.hovered.nodes:
            self.hovered = Emphasis.of(self.scene, nodes, _MOST_HOVERED)
            self.update()

    def _paint_readout(self, painter: QPainter, text: str) -> None:
        flags = Qt.TextFlag.TextWordWrap
        box = painter.boundingRect(QRectF(18, 14, self.width() - 36, 60), flags, text)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme().colour("border"))
        painter.setBrush(theme().colour("raised"))
        painter.drawRoundedRect(box.adjusted(-9.5, -5.5, 9.5, 5.5), 6, 6)
        painter.setPen(theme().colour("text"))
        painter.drawText(box, flags, text)
        painter.restore()


def _spot(point: QPointF) -> Floats:
    return np.array([point.x(), point.y()])

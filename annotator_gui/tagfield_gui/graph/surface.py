"""The widget that shows a scene through a camera, and glides from one to the next."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tagfield.arrays import Floats
from tagfield_gui.graph.frame import Frames
from tagfield_gui.graph.geometry import Projection
from tagfield_gui.graph.labels import Label
from tagfield_gui.graph.painting import Emphasis, paint_hover
from tagfield_gui.graph.scene import Camera, Scene, Strokes
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme

_GLIDE_MILLISECONDS = 280
_NOTHING = Scene(np.empty((0, 2)), np.empty(0), np.empty(0), [], np.empty(0, int), Strokes.of(), [])


class Surface(QWidget):
    presented = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self.view = Projection(_NOTHING, Camera(self.width(), self.height()))
        self.chosen = self.hovered = Emphasis.of(_NOTHING, ())
        self._goal = self._origin = self.view
        self._framed: np.ndarray | None = None
        """The nodes to keep in view, until the person moves the camera."""
        self._frames = Frames(opened, self)
        self._frames.arrived.connect(self.update)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setDuration(_GLIDE_MILLISECONDS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._advance)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def scene(self) -> Scene:
        """Where any glide will end."""
        return self._goal.scene

    @property
    def labels(self) -> list[Label]:
        """Empty while the frame lags behind the view."""
        frame = self._frames.latest
        return frame.labels if frame and frame.view is self.view else []

    def present(self, scene: Scene, chosen: tuple[int, ...], reframe: bool = False) -> None:
        """The camera stays where the person left it, unless `reframe`."""
        before, camera = self.view.scene, self._goal.camera
        if reframe or (self._framed is not None and not np.array_equal(self.scene.lit, scene.lit)):
            self._framed = scene.lit
            camera = camera.framing(scene.positions[scene.lit])
        self.chosen, self.hovered = Emphasis.of(scene, chosen), Emphasis.of(scene, ())
        self._go(Projection(scene, camera), glide=len(before.names) == len(scene.names))
        self.presented.emit()

    def choose(self, nodes: tuple[int, ...]) -> None:
        self.chosen = Emphasis.of(self.scene, nodes)
        self.update()

    def frame(self, nodes: np.ndarray | None = None) -> None:
        """Fit some nodes, or all that are lit, into the view."""
        self._framed = self.scene.lit if nodes is None else nodes
        camera = self._goal.camera.framing(self.scene.positions[self._framed])
        self._go(Projection(self.scene, camera), glide=True)

    def reveal(self, node: int, least_scale: float = 0) -> None:
        camera, position = self._goal.camera, self.scene.positions[node]
        if camera.scale < least_scale or not camera.sees(camera.to_screen(position), -30):
            scale = max(camera.scale, least_scale)
            self.look(replace(camera, x=position[0], y=position[1], scale=scale), glide=True)

    def zoom(self, factor: float, spot: Floats | None = None) -> None:
        camera = self._goal.camera
        middle = np.array([camera.width, camera.height]) / 2
        self.look(camera.zoomed(factor, middle if spot is None else spot), glide=spot is None)

    def look(self, camera: Camera, glide: bool = False) -> None:
        self._framed = None
        self._go(Projection(self.scene, camera), glide)

    def shift(self, node: int, position: Floats) -> None:
        positions = self.scene.positions.copy()
        positions[node] = position
        self._go(Projection(replace(self.scene, positions=positions), self.view.camera), False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        camera = replace(self._goal.camera, width=self.width(), height=self.height())
        if self._framed is not None:
            camera = camera.framing(self.scene.positions[self._framed])
        self._go(Projection(self.scene, camera), glide=self.view is not self._goal)

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.view
        self._frames.ask(view, self.chosen, self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().colour("canvas"))
            if frame := self._frames.latest:
                frame.paint(painter, view.camera)
            if self.hovered.nodes:
                paint_hover(painter, view, self.hovered, self.labels)

    def _go(self, goal: Projection, glide: bool) -> None:
        self._glide.stop()
        still = np.array_equal(self.view.scene.positions, goal.scene.positions)
        self._origin, self._goal = self.view, goal
        if glide and self.isVisible() and not (still and goal.camera == self.view.camera):
            self._advance(0)
            self._glide.start()
        else:
            self.view = goal
            self.update()

    def _advance(self, share: float) -> None:
        origin, scene = self._origin, self.scene
        if share >= 1 or len(origin.scene.names) != len(scene.names):
            self.view = self._goal
        else:
            if (way := scene.positions - origin.scene.positions).any():
                scene = replace(scene, positions=origin.scene.positions + share * way)
            self.view = Projection(scene, origin.camera.towards(self._goal.camera, share))
        self.update()

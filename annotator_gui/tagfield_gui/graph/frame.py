"""Scenes are painted off the window's thread, which only shifts and scales the latest frame."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from tagfield_gui.graph.geometry import Projection
from tagfield_gui.graph.labels import Label
from tagfield_gui.graph.painting import Emphasis, paint_scene
from tagfield_gui.graph.scene import Camera
from tagfield_gui.open_project import OpenProject


@dataclass(frozen=True)
class Frame:
    view: Projection
    image: QImage
    labels: list[Label]

    @classmethod
    def of(cls, view: Projection, chosen: Emphasis, pixel_ratio: float) -> "Frame":
        width, height = (round(s * pixel_ratio) for s in (view.camera.width, view.camera.height))
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(pixel_ratio)
        with QPainter(image) as painter:
            labels = paint_scene(painter, view, chosen)
        return cls(view, image, labels)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Where `camera`, which may have moved on, sees it."""
        then = self.view.camera
        corners = then.to_layout(np.array([[0, 0], [then.width, then.height]]))
        (left, top), (right, bottom) = camera.to_screen(corners).round().tolist()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, then.scale != camera.scale)
        painter.drawImage(QRectF(left, top, right - left, bottom - top), self.image)


class Frames(QObject):
    """Paints one frame at a time, each of what was last asked for when it began."""

    arrived = Signal()

    def __init__(self, opened: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self.latest: Frame | None = None
        self._wanted: tuple[Projection, Emphasis, float] | None = None
        self._painting = opened.latest(self, self._keep)

    def ask(self, view: Projection, chosen: Emphasis, pixel_ratio: float) -> None:
        before, self._wanted = self._wanted, (view, chosen, pixel_ratio)
        if before is None:
            self._painting.ask(lambda _: self._wanted and Frame.of(*self._wanted))
        elif before != self._wanted:
            # A new question would drop the frame on its way, and in motion none would arrive.
            self._painting.ask_again()

    def _keep(self, frame: Frame) -> None:
        self.latest = frame
        self.arrived.emit()

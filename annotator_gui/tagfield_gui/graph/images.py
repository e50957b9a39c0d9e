"""The graph as it is shown, with its legend, as a PNG or SVG file."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from tagfield.graph import xml_safe
from tagfield.runtime.atomic import replacing
from tagfield_gui.graph.geometry import Projection
from tagfield_gui.graph.legend import legend_height, paint_legend
from tagfield_gui.graph.painting import Emphasis, paint_scene
from tagfield_gui.graph.scene import Camera, Key

_SCALE = 20
"""Pixels to a unit of the layout, at which nearly every label fits."""
_SIDES = (800, 3000)
_MARGIN = 90
_PNG_PIXELS_PER_POINT = 2


def write_image(path: Path, view: Projection, chosen: Emphasis, keys: Sequence[Key]) -> None:
    """By the suffix of `path`. Safe on any thread."""
    view = Projection(view.scene, _sheet(view))
    width, height = int(view.camera.width), int(view.camera.height)
    legend = QRectF(0, height, width, legend_height(keys, width) + 6)

    def paint(sheet: QPaintDevice) -> None:
        with QPainter(sheet) as painter:
            paint_scene(painter, view, chosen)
            paint_legend(painter, keys, legend)

    encode = _svg if path.suffix.lower() == ".svg" else _png
    with replacing(path) as draft:
        draft.write_bytes(encode(QSize(width, int(legend.bottom())), paint))


def _png(size: QSize, paint: Callable[[QPaintDevice], None]) -> bytes:
    buffer, image = QBuffer(), QImage(size * _PNG_PIXELS_PER_POINT, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_PIXELS_PER_POINT)
    paint(image)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def _svg(size: QSize, paint: Callable[[QPaintDevice], None]) -> bytes:
    buffer, drawing = QBuffer(), QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setSize(size)
    drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
    drawing.setTitle("Concept graph")
    paint(drawing)
    return xml_safe(bytes(buffer.data().data()).decode()).encode()


def _sheet(view: Projection) -> Camera:
    """Around the nodes that are in view, however small the window is."""
    lit = view.scene.lit
    seen = lit[view.camera.sees(view.spots[lit])]
    points = view.scene.positions[seen if len(seen) else lit]
    extent = np.maximum(np.ptp(points, axis=0), 1)
    scale = float(np.clip(_SCALE * extent.max(), *_SIDES) / max(extent.max(), _SCALE))
    width, height = np.maximum(extent * scale + 2 * _MARGIN, (_SIDES[0], 0)).round().tolist()
    x, y = (points.min(axis=0) + points.max(axis=0)) / 2
    return Camera(width, height, x, y, scale)

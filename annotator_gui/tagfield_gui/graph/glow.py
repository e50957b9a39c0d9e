"""The soft colour behind each community, which shows its shape at any distance."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from tagfield.arrays import Floats
from tagfield_gui.graph.geometry import Projection
from tagfield_gui.graph.scene import Scene

_GLOW_CELLS = 150
_GLOW_REACH = 1.25


def paint_glow(painter: QPainter, view: Projection) -> None:
    image, corner, cell = _glow(view.scene)
    scale, (x, y) = cell * view.camera.scale, view.camera.to_screen(corner)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setOpacity(0.13)
    painter.setTransform(QTransform(scale, 0, 0, scale, x, y), combine=True)
    painter.drawImage(0, 0, image)
    painter.restore()


@lru_cache(maxsize=1)
def _glow(scene: Scene) -> tuple[QImage, Floats, float]:
    """The nodes' colours, blurred: an image, its corner in the layout, and the side of a pixel."""
    from scipy.ndimage import gaussian_filter  # Here, off the window's thread: it takes a while.

    corner = scene.positions.min(axis=0) - 4 * _GLOW_REACH
    extent = scene.positions.max(axis=0) + 4 * _GLOW_REACH - corner
    cell = extent.max() / _GLOW_CELLS
    inks, which = np.unique(scene.inks, return_inverse=True)
    colours = np.array([QColor(ink).getRgb() for ink in inks], np.float32)[which]
    field = np.zeros((*(extent[::-1] // cell + 1).astype(int), 4), np.float32)
    area = np.pi * (scene.sizes[:, None] + 1) ** 2 / cell**2
    np.add.at(
        field, tuple(((scene.positions - corner) // cell).astype(int).T[::-1]), colours * area
    )
    field = gaussian_filter(field, _GLOW_REACH / cell, axes=(0, 1), mode="constant")
    cover = field[..., 3:] / 255
    field[..., :3] /= np.maximum(cover, 1e-6)
    field[..., 3:] = 255 * np.tanh(2 * cover)
    pixels = field.clip(0, 255).astype(np.uint8)
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied), corner, cell

"""The keyword that is being explained on the current picture, and where it was seen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from tagfield.learning import Location, is_trained, locate
from tagfield.project import Project
from tagfield_gui.background import Workers
from tagfield_gui.queries import Latest

_SHADE, _RIM = 0.38, 0.2
"""The most that the rest of the picture is darkened, and that the light's edge is whitened."""


@dataclass(frozen=True)
class Light:
    location: Location
    veil: QImage | None
    """To be stretched over the picture; None where nothing is lit."""


class Spotlight(QObject):
    """Works only while one of its viewers is on screen."""

    changed = Signal()

    def __init__(self, project: Project, askers: Workers, parent: QObject) -> None:
        super().__init__(parent)
        self.picture: int | None = None
        self.keyword: int | None = None
        self.light: Light | None = None
        self.is_on = True
        self._viewers: list[Callable[[], bool]] = []
        self._questions = Latest(project, askers, self._show, lambda _: self._show(None), self)
        # A correction is followed by several rescorings.
        self._again = QTimer(self, singleShot=True, interval=120)
        self._again.timeout.connect(self.ask)

    @property
    def busy(self) -> bool:
        return self._again.isActive()

    def add_viewer(self, viewer: QWidget) -> None:
        """It calls `ask` when it is shown."""
        self._viewers.append(viewer.isVisible)

    def follow(self, picture: int | None, keyword: int | None) -> None:
        """With the same picture and keyword as before, bring the light up to date."""
        if (picture, keyword) != (self.picture, self.keyword):
            self.picture, self.keyword = picture, keyword
            self._show(None)
            self.ask()
        elif keyword is not None:
            self._again.start()

    def switch(self, on: bool) -> None:
        self.is_on = on
        self._show(None)
        self.ask()

    def ask(self) -> None:
        wanted = self.is_on and any(is_visible() for is_visible in self._viewers)
        if wanted and self.picture is not None and self.keyword is not None:
            self._questions.ask(partial(_find_light, self.picture, self.keyword))
        else:
            self._questions.forget()

    def _show(self, light: Light | None) -> None:
        self.light = light
        self.changed.emit()


def _find_light(picture: int, keyword: int, project: Project) -> Light | None:
    if not is_trained(project):
        return None
    (location,) = locate(project, [picture], keyword)
    return Light(location, _veil(location) if location.is_lit else None)


def _veil(location: Location) -> QImage:
    """Clear over the keyword, so that its colours are true. The rim shows on a dark picture too."""
    height = scipy.ndimage.zoom(location.map, 4, order=1, mode="nearest", grid_mode=True)
    strength = 0.5 + 0.5 * location.strength
    shade = _SHADE * strength * scipy.special.expit((0.3 - height) / 0.06)
    rim = _RIM * strength * np.exp(-(((height - 0.33) / 0.018) ** 2))
    channels = np.stack([rim, rim, rim, rim + shade * (1 - rim)], axis=-1)
    pixels = np.rint(255 * channels).astype(np.uint8)
    rows, columns = height.shape
    layout = QImage.Format.Format_RGBA8888_Premultiplied
    return QImage(pixels.data, columns, rows, 4 * columns, layout).copy()

"""Thumbnails and large previews, loaded off the window's thread, those asked for last first."""

import time
from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage, QPixmap

from tagfield.arrays import Pixels
from tagfield.browsing import preview, thumbnail_pixels
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield_gui.background import Outcome, Workers

PREVIEW_SIDE = 2048

_SIDES = (96, 192, 512)
"""A thumbnail is kept at the first of these that is enough, so painting never shrinks it far."""
_THREADS = 2
_LATE_SECONDS = 1.0

_Key = tuple[int, str, int]
"""A picture, its content, and the longer side."""


class Thumbnails(QObject):
    """Ask while painting, and paint again on `arrived`. An unreadable picture is a null pixmap."""

    arrived = Signal()

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._small = _Loader(partial(_read_thumbnail, project), 96 << 20, self)
        self._large = _Loader(partial(_read_preview, project), 160 << 20, self)

    @property
    def busy(self) -> bool:
        return self._small.workers.busy or self._large.workers.busy

    def pixmap(self, picture: int, side: int = _SIDES[-1]) -> QPixmap | None:
        """For a box of `side` device pixels; another size, or None, until it has arrived."""
        if (found := self._small.get(self._key(picture, _enough(side)))) is not None:
            return found
        others = (self._small.kept.get(self._key(picture, each)) for each in reversed(_SIDES))
        return next((other for other in others if other is not None), None)

    def has_arrived(self, picture: int, side: int) -> bool:
        return self._key(picture, _enough(side)) in self._small.kept

    def preview(self, picture: int, side: int = PREVIEW_SIDE) -> QPixmap | None:
        """The picture at up to `side` pixels, or None until it has arrived."""
        return self._large.get(self._key(picture, side))

    def preload(self, pictures: Iterable[int]) -> None:
        """Get previews ready, after those that are being waited for."""
        for picture in pictures:
            self._large.get(self._key(picture, PREVIEW_SIDE), urgent=False)

    def forget(self) -> None:
        """Once a drive is back: what could not be read, and previews, which may be stand-ins."""
        self._small.drop(QPixmap.isNull)
        self._large.drop(lambda _: True)
        self.arrived.emit()

    def close(self) -> None:
        self._small.workers.close()
        self._large.workers.close()

    def _key(self, picture: int, side: int) -> _Key:
        return picture, self._project.pictures.columns.text("content", picture), side


class _Loader:
    def __init__(self, read: Callable[[int, int], QImage], budget: int, owner: Thumbnails) -> None:
        self.workers = Workers("pictures", _THREADS, owner)
        self.kept: OrderedDict[_Key, QPixmap] = OrderedDict()
        self._read, self._room, self._owner = read, budget, owner
        self._wanted: OrderedDict[_Key, float] = OrderedDict()
        self._loading: set[_Key] = set()

    def get(self, key: _Key, urgent: bool = True) -> QPixmap | None:
        if key in self.kept:
            self.kept.move_to_end(key)
        elif key not in self._loading:
            self._wanted[key] = time.monotonic()
            self._wanted.move_to_end(key, last=urgent)
            self._load_next()
        return self.kept.get(key)

    def drop(self, is_unwanted: Callable[[QPixmap], bool]) -> None:
        for key in [key for key, pixmap in self.kept.items() if is_unwanted(pixmap)]:
            self._room += _bytes(self.kept.pop(key))

    def _load_next(self) -> None:
        """What is still on screen is asked for at every paint, so an old request can be dropped."""
        while self._wanted and len(self._loading) < 2 * _THREADS:
            key, asked = self._wanted.popitem()
            if time.monotonic() - asked < _LATE_SECONDS:
                self._loading.add(key)
                self.workers.run(partial(self._read, key[0], key[2]), partial(self._keep, key))

    def _keep(self, key: _Key, outcome: Outcome) -> None:
        self._loading.remove(key)
        self.kept[key] = QPixmap() if outcome.error else QPixmap.fromImage(outcome.value)
        self._room -= _bytes(self.kept[key])
        while self._room < 0 and len(self.kept) > 2:
            self._room += _bytes(self.kept.popitem(last=False)[1])
        self._load_next()
        self._owner.arrived.emit()
        if outcome.error and not isinstance(outcome.error, TagfieldError):
            raise outcome.error


def _enough(side: int) -> int:
    return next((each for each in _SIDES if each >= side), _SIDES[-1])


def _bytes(pixmap: QPixmap) -> int:
    return 4 * pixmap.width() * pixmap.height()


def _read_thumbnail(project: Project, picture: int, side: int) -> QImage:
    """Qt must not decode it. Its reader takes a lock while holding the GIL, and deadlocks with the
    window's thread, which takes the two in the other order whenever it destroys an object.
    """
    pixels = thumbnail_pixels(project, project.pictures[picture], side)
    return QImage() if pixels is None else _image(pixels)


def _read_preview(project: Project, picture: int, side: int) -> QImage:
    return _image(preview(project, project.pictures[picture], side))


def _image(pixels: Pixels) -> QImage:
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)

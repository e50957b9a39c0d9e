"""Zooming each picture of a sheet to where its keyword was seen."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPushButton

from tagfield.learning import GoesBy, locate
from tagfield.project import Project
from tagfield.regions import Spot
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.sheet import SheetView
from tagfield_gui.review.tiles import Tile
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import tooltip

Frames = list[tuple[Tile, Spot]]


class SpotZoom(QPushButton):
    KEY = "M"

    def __init__(self, opened: OpenProject, sheet: SheetView) -> None:
        super().__init__(theme().icon("magnify-scan"), "Zoom")
        self.setCheckable(True)
        self.setIconSize(QSize(22, 16))
        self._opened, self._sheet = opened, sheet
        self._questions = opened.latest(self, self._found, lambda _: self._found([]))
        self.setToolTip(tooltip(f"Zoom each picture to where the keyword was seen ({self.KEY})"))
        sheet.letters.add(self.KEY)
        self.toggled.connect(self.follow)

    def follow(self) -> None:
        self._questions.forget()
        self._frame([(tile, None) for tile in self._sheet.tiles])
        if self.isChecked():
            self._questions.ask(partial(_frames, self._sheet.tiles))

    def _found(self, frames: Frames) -> None:
        self._frame(frames)
        if not frames:
            self._opened.notify("Nothing to zoom to: this goes by the whole picture or by context.")

    def _frame(self, frames: Sequence[tuple[Tile, Spot | None]]) -> None:
        for tile, frame in frames:
            tile.frame = frame
        self._sheet.viewport().update()


def _frames(tiles: Sequence[Tile], project: Project) -> Frames:
    """Also where the light would be too faint: the best place is what there is to judge."""
    frames = []
    for keyword in {tile.keyword for tile in tiles if tile.keyword is not None}:
        own = [tile for tile in tiles if tile.keyword == keyword]
        found = zip(own, locate(project, [tile.picture for tile in own], keyword), strict=True)
        frames += [(tile, each.frame) for tile, each in found if each.basis is GoesBy.REGIONS]
    return frames

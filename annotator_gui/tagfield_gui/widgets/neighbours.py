"""The other pictures that speak for a keyword and against it, in words and as thumbnails."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QWidget

from tagfield.learning import Neighbours
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.strip import ThumbnailStrip
from tagfield_gui.widgets.wording import signed

_LEAST_SHOWN = 0.05
"""A side that moves the score by less is left out."""


class NeighbourStrips(QFrame):
    """Hidden while there is nothing to show."""

    def __init__(self, opened: OpenProject, side_by_side: bool = False) -> None:
        super().__init__()
        self.sides = (_Side(opened), _Side(opened))
        margins = (12, 6, 8, 4) if side_by_side else (0, 0, 0, 0)
        layout = (horizontal if side_by_side else vertical)(self, spacing=8, margins=margins)
        for side in self.sides:
            layout.addWidget(side, 1)
        self.hide()

    def show_neighbours(self, neighbours: Sequence[Neighbours], keyword: str = "") -> None:
        """`keyword` is named where it is not plain which one is meant."""
        shown = [each for each in neighbours if abs(each.value) >= _LEAST_SHOWN]
        shown.sort(key=lambda each: -abs(each.value))
        for side, each in zip(self.sides, shown, strict=False):
            words = f"“{keyword}” is {each.words}" if keyword else each.words.capitalize()
            side.words.setText(words)
            pictures = [edge.picture for edge in each.edges]
            side.strip.set_pictures(pictures, [signed(edge.value) for edge in each.edges])
        for at, side in enumerate(self.sides):
            side.setVisible(at < len(shown))
        self.setVisible(bool(shown))


class _Side(QWidget):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self.words = label("", "muted", wrap=True)
        self.strip = ThumbnailStrip(opened, "Neighbouring pictures", side=56)
        self.strip.activated.connect(opened.show_picture)
        column = vertical(self, spacing=4)
        column.addWidget(self.words, 1)
        column.addWidget(self.strip)

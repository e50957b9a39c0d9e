"""Which picture, or how many, the inspector is about."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from tagfield.store.records import Picture
from tagfield.wording import counted
from tagfield_gui.inspector.facts import FactLines
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import ElidedLabel
from tagfield_gui.widgets.layouts import vertical
from tagfield_gui.widgets.painting import paint_picture


class Heading(QWidget):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened, self._preview = opened, _Preview(opened)
        self.name, self.details = (
            ElidedLabel("heading", is_path=True),
            ElidedLabel("muted", is_path=True),
        )
        words = vertical(spacing=2)
        words.addStretch()
        words.addWidget(self.name)
        words.addWidget(self.details)
        words.addStretch()
        self._layout = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._layout.setSpacing(10)
        self._layout.addWidget(self._preview)
        self._layout.addLayout(words, 1)
        self.facts = FactLines(opened)
        column = vertical(self, spacing=4)
        column.addLayout(self._layout)
        column.addWidget(self.facts)
        self.set_roomy(False)
        opened.focus.selection_changed.connect(self._follow)
        opened.pictures_changed.connect(self._follow)
        opened.drives.changed.connect(self._follow)

    def set_roomy(self, roomy: bool) -> None:
        """With room to spare the preview is large; without, it stands beside the name."""
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.TopToBottom if roomy else direction.LeftToRight)
        self._preview.setMinimumSize(60, 210 if roomy else 44)
        self._preview.setMaximumSize(10_000 if roomy else 60, 210 if roomy else 44)

    def _follow(self) -> None:
        focus = self._opened.focus
        self._preview.update()
        if len(focus.selection) > 1:
            self.name.setText(counted(len(focus.selection), "picture"))
            self.details.setText("A decision applies to all of them")
        elif focus.current is not None:
            picture = self._opened.project.pictures[focus.current]
            self.name.setText(picture.file_name)
            self.details.setText(_details(picture, picture.root in self._opened.drives.offline))


class _Preview(QWidget):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        opened.thumbnails.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (picture := self._opened.focus.current) is not None:
            side = round(self.width() * self.devicePixelRatioF())
            with QPainter(self) as painter:
                pixmap = self._opened.thumbnails.pixmap(picture, side)
                paint_picture(painter, QRectF(self.rect()), pixmap)


def _details(picture: Picture, is_offline: bool) -> str:
    size = f"{picture.width} × {picture.height}" if picture.width else "Not read yet"
    parts = ("Offline" if is_offline else picture.problem or size, picture.directory)
    return "  ·  ".join(filter(None, parts))

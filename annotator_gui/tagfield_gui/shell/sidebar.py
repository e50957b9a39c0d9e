"""The sidebar: places, saved searches, the folders, the keywords, and how eager to be."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSizePolicy, QSlider, QWidget

from tagfield_gui.open_project import OpenProject
from tagfield_gui.shell.folder_commands import FolderCommands
from tagfield_gui.shell.folder_tree import FolderTree
from tagfield_gui.shell.indexer import Indexer
from tagfield_gui.shell.places import Places
from tagfield_gui.vocabulary.panel import KeywordPanel
from tagfield_gui.widgets.controls import label
from tagfield_gui.widgets.layouts import vertical
from tagfield_gui.widgets.throttle import Throttle

_EAGERNESS_STEPS = 20


class Sidebar(QScrollArea):
    """It scrolls only in a window too low for the keywords' least rows."""

    def __init__(self, opened: OpenProject, indexer: Indexer, commands: FolderCommands) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.places, self.keywords = Places(opened, indexer), KeywordPanel(opened)
        self.folders, self.eagerness = FolderTree(opened, commands), Eagerness(opened)
        page = QWidget()
        page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        column = vertical(page, spacing=0, margins=(0, 6, 0, 0))
        top = vertical(spacing=0, margins=(8, 0, 8, 0))
        top.addWidget(self.places)
        top.addWidget(self.folders)
        column.addLayout(top)
        column.addWidget(self.keywords, 1)
        column.addWidget(self.eagerness)
        self.setWidget(page)
        self.setMinimumWidth(190)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.places.setFocus()


class Eagerness(QFrame):
    """The one control over how many keywords are suggested."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self.setProperty("role", "foot")
        self._opened = opened
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, _EAGERNESS_STEPS)
        self.slider.setPageStep(2)
        self.slider.setAccessibleName("Suggestions, from fewer and surer to more and rarer")
        ends = QHBoxLayout()
        ends.addWidget(label("fewer, surer", "muted"))
        ends.addStretch()
        ends.addWidget(label("more, rarer", "muted"))
        column = vertical(self, spacing=2, margins=(12, 8, 12, 8))
        column.addWidget(label("Suggestions", "heading"))
        column.addWidget(self.slider)
        column.addLayout(ends)
        self._follow()
        self._storing = Throttle(self, 80, self._store)
        self.slider.valueChanged.connect(self._storing.request)
        opened.settings_changed.connect(self._follow)

    def _store(self) -> None:
        self._opened.configure(eagerness=self.slider.value() / _EAGERNESS_STEPS)

    def _follow(self) -> None:
        settings = self._opened.project.settings
        applies = settings.model == "fused"
        self.slider.setEnabled(applies)
        self.setToolTip("" if applies else f"The {settings.model} model decides this by itself.")
        if not self.slider.hasFocus():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(settings.eagerness * _EAGERNESS_STEPS))

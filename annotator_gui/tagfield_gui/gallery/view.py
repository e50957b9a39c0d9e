"""The gallery: the grid, with a bar that counts, sorts and sizes it."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QComboBox, QSlider, QStackedLayout, QWidget

from tagfield.browsing import TO_REVIEW, UNTAGGED
from tagfield.wording import counted
from tagfield_gui.gallery.chronology import Chronology
from tagfield_gui.gallery.grid import Grid
from tagfield_gui.open_project import OpenProject
from tagfield_gui.preferences import Preferences
from tagfield_gui.widgets.controls import ElidedLabel, button, tooltip
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.layouts import horizontal, vertical

_ORDERS = {
    "": "By name or likeness",
    "date": "By date taken",
    "occasion": "By occasion",
    "rating": "Best rated first",
    "camera": "By camera",
    "probability": "Most probable first",
    "uncertainty": "Most uncertain first",
}
_FINISHED = {
    UNTAGGED: "Every picture has a keyword",
    TO_REVIEW: "No suggestions are waiting",
}


class GalleryView(QWidget):
    def __init__(self, opened: OpenProject, preferences: Preferences) -> None:
        super().__init__()
        self._opened, self._focus, self._preferences = opened, opened.focus, preferences
        self.setProperty("role", "canvas")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.count = ElidedLabel("muted")
        self.refresh = button("Refresh", self._focus.refresh, "link", "refresh")
        self.refresh.setToolTip(tooltip("This search now finds other pictures (F5)"))
        self.order = QComboBox()
        self.order.setAccessibleName("Sort by")
        for order, title in _ORDERS.items():
            self.order.addItem(title, order)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(104, 360)
        self.slider.setPageStep(32)
        self.slider.setAccessibleName("Thumbnail size")
        self.slider.setToolTip("Thumbnail size")
        self.slider.setFixedWidth(96)
        self.grid, self.empty = Grid(opened), EmptyState("image-search-outline")
        self.chronology = Chronology(opened, self.grid)
        self._lay_out()

        self.order.currentIndexChanged.connect(self._sort)
        self.slider.valueChanged.connect(self._resize_thumbnails)
        self.slider.setValue(preferences.thumbnail_width)
        self.grid.zoomed.connect(self.zoom)
        for signal in (
            self._focus.query_changed,
            self._focus.selection_changed,
            opened.tasks_changed,
        ):
            signal.connect(self._show_state)
        self._show_state()

    def zoom(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps * self.slider.pageStep())

    def toggle_occasions(self) -> None:
        is_on = self._focus.order == "occasion" and self.isVisible()
        self._opened.show_search(self._focus.query, "" if is_on else "occasion")

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.grid.setFocus()  # A focus proxy would make Tab skip the controls before it.

    def _lay_out(self) -> None:
        bar = horizontal(spacing=12, margins=(14, 6, 14, 0))
        bar.addWidget(self.count, 1)
        for control in (self.chronology.widen, self.refresh, self.order, self.slider):
            bar.addWidget(control)
        self._pages = QStackedLayout()
        column = vertical(self, spacing=0)
        column.addLayout(bar)
        column.addWidget(self.chronology)
        column.addLayout(self._pages, 1)
        self._pages.addWidget(self.grid)
        self._pages.addWidget(self.empty)

    def _sort(self) -> None:
        self._focus.search(self._focus.query, self.order.currentData())

    def _resize_thumbnails(self, width: int) -> None:
        self._preferences.thumbnail_width = width
        self.grid.set_thumbnail_width(width)

    def _show_state(self) -> None:
        focus = self._focus
        parts = [focus.title, counted(len(focus.pictures), "picture")]
        parts += [f"{len(focus.selection):,} selected"] * (len(focus.selection) > 1)
        self.count.setText("  ·  ".join(filter(None, parts)))
        self.refresh.setVisible(focus.outdated)
        self.order.setEnabled(not focus.title)
        with QSignalBlocker(self.order):
            self.order.setCurrentIndex(max(self.order.findData(focus.order), 0))
        is_empty = len(focus.pictures) == 0 and not focus.searching
        if is_empty:
            self._say_why_empty()
        self._pages.setCurrentWidget(self.empty if is_empty else self.grid)

    def _say_why_empty(self) -> None:
        opened, query = self._opened, self._focus.query.strip()
        if query or self._focus.title:
            self.empty.say(
                _FINISHED.get(query, "No picture matches"),
                "" if query in _FINISHED else "Try fewer words, or join them with “or”.",
                "Show all pictures",
                lambda: opened.show_search(""),
            )
        elif opened.tasks:
            self.empty.say("Looking for pictures…", "They appear here as they are found.")
        else:
            self.empty.say(
                "There are no pictures in this folder",
                f"Put some into {opened.project.folder} or a folder inside it, and choose "
                "File › Rescan folder. Or open another folder.",
            )

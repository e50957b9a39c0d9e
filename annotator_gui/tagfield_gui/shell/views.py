"""The middle of the window: tabs for the five views, and the search box."""

from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QTabBar, QWidget

from tagfield_gui.gallery.picture import PictureView
from tagfield_gui.gallery.view import GalleryView
from tagfield_gui.open_project import OpenProject, ViewName
from tagfield_gui.preferences import Preferences
from tagfield_gui.shell.search_box import SearchBox
from tagfield_gui.widgets.layouts import horizontal, is_low, vertical
from tagfield_gui.widgets.pages import Pages

if TYPE_CHECKING:
    from tagfield_gui.graph.view import GraphView
    from tagfield_gui.review.view import ReviewView

VIEWS: tuple[ViewName, ...] = ("gallery", "picture", "review", "graph", "quality")
_LEAST_SEARCH_WIDTH = 240
_CHART_WIDTH = 720


class Views(QWidget):
    changed = Signal()

    def __init__(self, opened: OpenProject, preferences: Preferences) -> None:
        super().__init__()
        self._opened = opened
        self.gallery, self.picture = GalleryView(opened, preferences), PictureView(opened)
        self._made: dict[str, QWidget] = {"gallery": self.gallery, "picture": self.picture}
        self._graph: GraphView | None = None
        self._review: ReviewView | None = None
        self._pages = Pages()
        self._pages.addWidget(self.gallery)
        self._pages.addWidget(self.picture)
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Views")
        for at, name in enumerate(VIEWS):
            self.tabs.addTab(name.capitalize())
            self.tabs.setTabToolTip(at, f"Ctrl+{at + 1}")
        self.search = SearchBox(opened)
        self._lay_out()
        self.tabs.currentChanged.connect(lambda at: opened.show_view(VIEWS[at]))
        self.search.textChanged.connect(self._place_search)
        self.search.left.connect(self.setFocus)
        opened.view_requested.connect(self._show)
        self._loading = opened.latest(self, lambda _: None)
        opened.arrived.connect(lambda: self._loading.ask(lambda _: _import_views()))

    @property
    def current(self) -> ViewName:
        return VIEWS[self.tabs.currentIndex()]

    @property
    def shows_selection(self) -> bool:
        """Whether the view is about the selected pictures, so that the inspector belongs by it."""
        if self.current == "graph":
            return self._graph is not None and self._graph.shows_picture
        return self.current in ("gallery", "picture")

    @property
    def slack(self) -> int:
        """The width beyond its least that the view has more use for than the sidebar has."""
        is_chart = self.current in ("graph", "quality")
        return max(_CHART_WIDTH - self.minimumSizeHint().width(), 0) if is_chart else 0

    def view(self, name: str) -> QWidget:
        """The heavy views are made when they are first wanted."""
        if name not in self._made:
            self._made[name] = self._make(name)
            self._pages.addWidget(self._made[name])
        return self._made[name]

    def zoom(self, steps: int) -> None:
        (self.picture if self.current == "picture" else self.gallery).zoom(steps)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.view(self.current).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_search()

    def _place_search(self) -> None:
        """Where a query could not be read beside the tabs, it gets a line under them."""
        is_narrow = self.width() < self.tabs.sizeHint().width() + _LEAST_SEARCH_WIDTH
        is_under = is_narrow and (bool(self.search.text()) or not is_low(self))
        direction = QBoxLayout.Direction
        self._bar.setDirection(direction.TopToBottom if is_under else direction.LeftToRight)
        self._bar.setSpacing(6 if is_under else 16)
        self._box.setContentsMargins(*((6, 0, 0, 6) if is_under else (0, 0, 0, 0)))

    def _lay_out(self) -> None:
        bar = QFrame()
        bar.setProperty("role", "bar")
        self._bar = horizontal(bar, spacing=16, margins=(4, 0, 10, 0))
        self._box = horizontal(spacing=0)
        self._box.addStretch(1)
        self._box.addWidget(self.search, 1000)
        self._bar.addWidget(self.tabs)
        self._bar.addLayout(self._box, 1)
        column = vertical(self, spacing=0)
        column.addWidget(bar)
        column.addWidget(self.search.problem)
        column.addWidget(self._pages, 1)

    def _show(self, name: ViewName, mode: str) -> None:
        view, takes_focus = self.view(name), not self.tabs.hasFocus()
        if (left := self._pages.currentWidget()) and left is not view:
            left.hide()  # Or it would be laid out again for the inspector.
        if mode and self._review:
            self._review.show_mode(mode)
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(VIEWS.index(name))
        self.changed.emit()
        self._pages.setCurrentWidget(view)
        if takes_focus:
            view.setFocus()

    def _make(self, name: str) -> QWidget:
        """Imported here, so that opening the window does not wait for them."""
        if name == "graph":
            from tagfield_gui.graph.view import GraphView

            self._graph = GraphView(self._opened)
            self._graph.mode_changed.connect(self.changed)
            return self._graph
        if name == "quality":
            from tagfield_gui.quality.view import QualityView

            return QualityView(self._opened)
        from tagfield_gui.review.view import ReviewView

        self._review = ReviewView(self._opened)
        return self._review


def _import_views() -> None:
    """On a worker, so that showing one for the first time does not stall."""
    for name in ("review.view", "graph.view", "quality.view", "gallery.timeline"):
        import_module(f"tagfield_gui.{name}")

"""The Graph view, which keeps its page up with the project."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from tagfield.graph import Measure
from tagfield_gui.graph.atlas import Atlas, survey
from tagfield_gui.graph.page import GraphPage
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.throttle import Throttle

_INDEXING_MILLISECONDS = 2000
"""Pictures arrive in a stream, and seldom change the graph."""


class GraphView(QWidget):
    """It follows the project only while it is visible, and catches up when it is shown."""

    mode_changed = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened, self._outdated = opened, True
        self._asked: Measure | None = None
        self._afresh = False
        self.page: GraphPage | None = None
        self.empty = EmptyState("graph-outline")
        self.empty.say("Arranging the keywords…", "")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._question = opened.latest(self, self._surveyed)
        opened.decisions_changed.connect(self._refresh)
        opened.vocabulary_changed.connect(self._refresh)
        opened.pictures_changed.connect(
            Throttle(self, _INDEXING_MILLISECONDS, self._refresh).request
        )
        opened.learning.learned.connect(self._follow_training)

    @property
    def shows_picture(self) -> bool:
        """Otherwise the selection plays no part, and the inspector can give up its room."""
        return self.page is not None and self.page.shows_picture

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._refresh()

    @property
    def _measure(self) -> Measure:
        return self.page.map.controls.measure if self.page else Measure.CONDITIONAL

    def _follow_training(self) -> None:
        if self._measure == Measure.LEARNED:
            self._refresh()

    def _refresh(self, afresh: bool = False) -> None:
        self._outdated = not self.isVisible()
        if self._outdated:
            return
        # Asking again still delivers what is on its way, so a stream of changes cannot starve it.
        if self._measure == self._asked and not (afresh or self._afresh):
            self._question.ask_again()
        else:
            self._asked, self._afresh = self._measure, afresh
            self._question.ask(partial(survey, measure=self._measure, afresh=afresh))

    def _surveyed(self, atlas: Atlas) -> None:
        if not atlas.graph.names:
            self.empty.say(
                "No keywords to map yet",
                "Add a few to your pictures, or import some. Keywords that go together will "
                "gather here, joined by the edges that the model learns from.",
                "Go to the gallery",
                lambda: self._opened.show_view("gallery"),
            )
            self._stack.setCurrentWidget(self.empty)
            return
        if self.page is None:
            self.page = GraphPage(self._opened, atlas, self)
            self.page.map.outdated.connect(self._refresh)
            self.page.map.overview.rearranged.connect(lambda: self._refresh(afresh=True))
            self._stack.addWidget(self.page)
            self.page.modes.currentChanged.connect(self.mode_changed)
            # Making it and filling it are too much for one turn.
            QTimer.singleShot(0, self, partial(self._fill, self.page))
        else:
            self._fill(self.page, atlas)

    def _fill(self, page: GraphPage, atlas: Atlas | None = None) -> None:
        waiting = self.hasFocus()
        self._stack.setCurrentWidget(page)
        self.setFocusProxy(page.canvas)
        if waiting:
            page.canvas.setFocus()
        page.show_atlas(atlas or page.atlas, reframe=self._afresh)

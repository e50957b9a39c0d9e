"""The fixed places in a collection, with their counts, and the saved searches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QTreeWidgetItem

from tagfield.browsing import UNTAGGED, Counts, counts
from tagfield.search import forget_search
from tagfield_gui.open_project import OpenProject
from tagfield_gui.shell.indexer import Indexer
from tagfield_gui.shell.problems import ProblemsDialog
from tagfield_gui.theme import theme
from tagfield_gui.widgets.controls import action, tooltip
from tagfield_gui.widgets.listing import TwoColumns
from tagfield_gui.widgets.throttle import PatientThrottle

_LEAST_ROWS, _MOST_ROWS = 3, 10


@dataclass(frozen=True)
class Place:
    title: str
    icon: str
    hint: str
    query: str | None = None
    go: Callable[[], object] | None = None
    """For a place that is no search."""
    is_saved: bool = False


class Places(TwoColumns):
    def __init__(self, opened: OpenProject, indexer: Indexer) -> None:
        super().__init__("Places")
        self._opened, self._indexer = opened, indexer
        self._places: list[Place] = []
        self._counts = opened.latest(self, self._show_counts)
        self.setProperty("role", "flat")
        self.forget = action(self, "Forget this search", self._forget, "Del")
        self.forget.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(self.forget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.currentItemChanged.connect(self._follow_current)
        self.itemClicked.connect(self._go)
        self.itemActivated.connect(self._go)
        self._recount = PatientThrottle(self, 700, self._count)
        for signal in (opened.decisions_changed, opened.scores_changed, opened.pictures_changed):
            signal.connect(self._recount.request)
        indexer.finished.connect(self._recount.request)
        opened.vocabulary_changed.connect(self._fill)
        opened.focus.query_changed.connect(self._follow_search)
        self._searches: dict[str, str] | None = None
        self._fill()

    def item(self, title: str) -> QTreeWidgetItem:
        return self.findItems(title, Qt.MatchFlag.MatchExactly)[0]

    def sizeHint(self) -> QSize:
        """All rows, but in a low window the keywords come first."""
        return QSize(super().sizeHint().width(), self.maximumHeight())

    def _fill(self) -> None:
        searches = self._opened.project.catalog.searches()
        if searches == self._searches:
            return
        self._searches = searches
        self._places = self._built_in() + [
            Place(name, "bookmark-outline", query, query, is_saved=True)
            for name, query in searches.items()
        ]
        self.clear()
        for place in self._places:
            item = QTreeWidgetItem(self, [place.title])
            item.setIcon(0, theme().icon(place.icon, "muted"))
            item.setToolTip(0, tooltip(place.hint))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setMinimumHeight(_LEAST_ROWS * self.sizeHintForRow(0) + 4)
        self.setMaximumHeight(min(len(self._places), _MOST_ROWS) * self.sizeHintForRow(0) + 4)
        self._follow_search()
        self._recount.request()

    def _built_in(self) -> list[Place]:
        def review(mode: str) -> Callable[[], None]:
            return partial(self._opened.show_view, "review", mode)

        def review_all() -> None:
            self._opened.focus.search("")
            review("picture")()

        def problems() -> None:
            ProblemsDialog(self._opened, self._indexer, self).open()

        return [
            Place("All pictures", "image-multiple-outline", "Everything in the folder", ""),
            Place("Untagged", "tag-off-outline", "Without a confirmed keyword", UNTAGGED),
            Place("To review", "playlist-check", "With suggestions to answer", go=review_all),
            Place("Suspects", "help-rhombus-outline", "Likely mistakes", go=review("suspects")),
            Place("Near-duplicates", "content-copy", "All but the same", go=review("duplicates")),
            Place("Problems", "alert-outline", "Files that cannot be read", go=problems),
        ]

    def _count(self) -> None:
        self._counts.ask(counts)

    def _show_counts(self, found: Counts) -> None:
        problems = found.problems + len(self._indexer.unlisted)
        for title, count in (
            ("All pictures", found.pictures),
            ("Untagged", found.untagged),
            ("To review", found.to_review),
            ("Problems", problems),
        ):
            self.item(title).setText(1, f"{count:,}" if count else "")
        self.item("Problems").setIcon(
            0, theme().icon("alert-outline", "warning" if problems else "muted")
        )

    def _place(self, item: QTreeWidgetItem | None) -> Place | None:
        return self._places[self.indexOfTopLevelItem(item)] if item else None

    def _go(self, item: QTreeWidgetItem) -> None:
        place = self._places[self.indexOfTopLevelItem(item)]
        if place.go:
            place.go()
        else:
            self._opened.focus.set_keyword(None)
            self._opened.show_search(place.query or "")

    def _follow_current(self) -> None:
        place = self._place(self.currentItem())
        self.forget.setVisible(bool(place and place.is_saved))

    def _follow_search(self) -> None:
        focus = self._opened.focus
        for at, place in enumerate(self._places):
            if (item := self.topLevelItem(at)) is not None:
                item.setSelected(place.query == focus.query and not focus.title)

    def _forget(self) -> None:
        if (place := self._place(self.currentItem())) and place.is_saved:
            self._opened.edit(partial(forget_search, name=place.title))

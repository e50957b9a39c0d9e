"""What the person is looking at: a list of pictures, a selection among them, and a keyword."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal

from tagfield.arrays import Ints
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.search import search
from tagfield_gui.background import Workers
from tagfield_gui.queries import Latest

PICTURES_MIME = "application/x-tagfield-pictures"
"""A drag that carries it means the selection."""


class Focus(QObject):
    """While something is selected, the list stays put: tagging never moves a picture away."""

    query_changed = Signal()
    """`query`, `order`, `title`, `error` or `outdated` changed."""
    list_changed = Signal(bool)
    """True for another list, false for the same one brought up to date."""
    selection_changed = Signal()
    keyword_changed = Signal()

    def __init__(self, project: Project, workers: Workers, parent: QObject) -> None:
        super().__init__(parent)
        self.query = self.order = ""
        self.title = ""
        """Names a list that was handed over; empty for a search."""
        self.error: TagfieldError | None = None
        self.pictures: Ints = np.empty(0, np.int64)
        self.outdated = False
        """Whether the search would now give another list."""
        self.selection: list[int] = []
        self.current: int | None = None
        """The one picture that is shown large and explained."""
        self.keyword: int | None = None
        self.keyword_query = ""
        """The search that came with choosing keywords in the sidebar."""
        self._asked = True
        self._project = project
        self._search = Latest(project, workers, self._found, self._refused, self)

    @property
    def searching(self) -> bool:
        return self._asked

    @property
    def narrowed_to(self) -> Ints | None:
        """The list, unless it is that of all pictures."""
        return self.pictures if self.query.strip() or self.title else None

    def search(self, query: str, order: str | None = None) -> None:
        order = self.order if order is None else order
        self.query, self.order, self.title, self.error, self._asked = query, order, "", None, True
        self._search.ask(lambda project: search(project, query, order))
        self.query_changed.emit()

    def refresh(self) -> None:
        if not self.title:
            self.search(self.query)

    def list_pictures(self, pictures: Sequence[int] | Ints, title: str) -> None:
        self._search.forget()
        self.query, self.title, self.error, self._asked = "", title, None, True
        self._adopt(np.array(pictures, np.int64))

    def select(self, pictures: Sequence[int], current: int | None = None) -> None:
        """`current` defaults to the first. The pictures need not be in the list."""
        selection = list(pictures)
        current = next(iter(selection), None) if current is None or not selection else current
        if (current, selection) != (self.current, self.selection):
            self.selection, self.current = selection, current
            self.selection_changed.emit()

    def step(self, by: int) -> None:
        """Select the picture that lies `by` places further along the list."""
        if len(self.pictures):
            row = self.row(self.current)
            row = 0 if row is None else min(max(row + by, 0), len(self.pictures) - 1)
            self.select([int(self.pictures[row])])

    def row(self, picture: int | None) -> int | None:
        rows = np.flatnonzero(self.pictures == (picture or 0))
        return int(rows[0]) if len(rows) else None

    def set_keyword(self, keyword: int | None) -> None:
        if keyword != self.keyword:
            self.keyword = keyword
            self.keyword_changed.emit()

    def follow_pictures(self) -> None:
        self._search.ask_again()

    def follow_decisions(self) -> None:
        """Or the scores."""
        if self.query or self.order in ("date", "probability", "uncertainty"):
            self._search.ask_again()

    def follow_vocabulary(self) -> None:
        if self.keyword not in self._project.vocabulary:
            self.set_keyword(None)
        self.follow_decisions()

    def _found(self, pictures: Ints) -> None:
        differs = not np.array_equal(pictures, self.pictures)
        follows = not (self.selection or self.outdated) or not (self.query or self.order)
        if self._asked or self.error or (differs and follows):
            self._adopt(pictures)
        elif differs != self.outdated:
            self.outdated = differs
            self.query_changed.emit()

    def _adopt(self, pictures: Ints) -> None:
        another, self._asked = self._asked, False
        self.pictures, self.outdated, self.error = pictures, False, None
        self.list_changed.emit(another)
        self.query_changed.emit()
        if another:
            kept = np.array(self.selection, np.int64)
            kept = kept[np.isin(kept, pictures)]
            self.select(kept.tolist(), self.current if self.current in kept else None)

    def _refused(self, error: TagfieldError) -> None:
        self.error, self._asked = error, False
        self.query_changed.emit()

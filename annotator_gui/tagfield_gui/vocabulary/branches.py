"""The rows of the keyword tree. Those of a branch are made when it is first unfolded."""

from collections.abc import Iterable, Mapping
from heapq import nsmallest

from PySide6.QtCore import QModelIndex, QObject
from PySide6.QtGui import QStandardItem, QStandardItemModel

from tagfield.names import fold, natural
from tagfield.project import Project
from tagfield_gui.vocabulary.rows import KEYWORD_ROLE

SMALL = 500
"""A larger vocabulary starts folded but for what is in use, and a filter shows so many of it."""


class Branches(QStandardItemModel):
    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self.wanted = ""
        """Only keywords with this in a name or an alias show, with all above and under them."""
        self.is_nested = False
        self.left_off = 0
        """How many more keywords the filter matches than it shows."""
        self._items: dict[int, QStandardItem] = {}
        self._choices: dict[int, bool] = {}
        """Whether the person left a branch unfolded."""
        self._counts: Mapping[int, int] = {}
        self._matches: set[int] = set()
        self._on_the_way: set[int] = set()
        """The branches that lead to a match or, without a filter, to a keyword in use."""

    def index_of(self, keyword: int | None) -> QModelIndex:
        item = self._items.get(keyword or 0)
        return item.index() if item else QModelIndex()

    def rebuild(self, counts: Mapping[int, int], kept: Iterable[int]) -> list[int]:
        """The highest `counts` come first, and `kept` get rows. Returns the branches to unfold."""
        self._counts, self._items = counts, {}
        self._matches = self._matching()
        goals = self._matches if self.wanted.strip() else self._project.catalog.decided_keywords()
        self._on_the_way, to_kept = self._above(goals), self._above(kept)
        self.clear()
        rows = self._rows(None)
        self.is_nested = any(row.hasChildren() for row in rows)
        self.invisibleRootItem().appendRows(rows)
        unfolded = []
        for row in rows:  # The list grows as it is walked.
            keyword = row.data(KEYWORD_ROLE)
            if row.hasChildren() and (self._is_unfolded(keyword) or keyword in to_kept):
                rows += self._fill(row)
                unfolded += [keyword] * self._is_unfolded(keyword)
        return unfolded

    def unfold(self, index: QModelIndex) -> None:
        if item := self.itemFromIndex(index):
            self._fill(item)
            self._remember(index, True)

    def fold(self, index: QModelIndex) -> None:
        self._remember(index, False)

    def _remember(self, index: QModelIndex, is_unfolded: bool) -> None:
        if not self.wanted.strip():
            self._choices[index.data(KEYWORD_ROLE)] = is_unfolded

    def _is_unfolded(self, keyword: int) -> bool:
        by_itself = len(self._project.vocabulary) <= SMALL or keyword in self._on_the_way
        return by_itself if self.wanted.strip() else self._choices.get(keyword, by_itself)

    def _matching(self) -> set[int]:
        typed = fold(self.wanted)
        names = self._project.vocabulary.containing(typed) if typed else {}
        self.left_off = max(len(names) - SMALL, 0)
        return set(
            nsmallest(SMALL, names, lambda k: (not names[k].startswith(typed), len(names[k])))
        )

    def _above(self, keywords: Iterable[int]) -> set[int]:
        return {above for each in keywords for above in self._project.vocabulary.ancestors(each)}

    def _fill(self, item: QStandardItem) -> list[QStandardItem]:
        """Replace the blank row that makes a folded branch show its arrow."""
        if not item.hasChildren() or item.child(0).data(KEYWORD_ROLE) is not None:
            return []
        item.appendRows(rows := self._rows(item.data(KEYWORD_ROLE)))
        item.removeRow(0)
        return rows

    def _rows(self, parent: int | None) -> list[QStandardItem]:
        vocabulary = self._project.vocabulary
        keywords = vocabulary.children(parent)
        if self.wanted.strip() and self._matches.isdisjoint(vocabulary.line(parent or 0)):
            keywords = [k for k in keywords if k in self._matches or k in self._on_the_way]
        keywords.sort(key=lambda k: (-self._counts.get(k, 0), natural(vocabulary[k].name)))
        for keyword in keywords:
            item = self._items[keyword] = QStandardItem(vocabulary[keyword].name)
            item.setData(keyword, KEYWORD_ROLE)
            if vocabulary.has_children(keyword):
                item.appendRow(QStandardItem())
        return [self._items[keyword] for keyword in keywords]

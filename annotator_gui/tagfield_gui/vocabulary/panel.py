"""The sidebar's keywords: a click filters the gallery, and the box finds or adds a keyword."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QWidget

from tagfield.editing import add_keywords, has_commas, lock
from tagfield.learning import attend
from tagfield.names import fold
from tagfield.search import quote
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.vocabulary.adding import AddKeywordsDialog, show_first_suggestions
from tagfield_gui.vocabulary.commands import Commands
from tagfield_gui.vocabulary.hotkeys import Hotkeys
from tagfield_gui.vocabulary.tree import KeywordTree
from tagfield_gui.widgets.controls import icon_button, label
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.throttle import Throttle


class KeywordPanel(QWidget):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self._query: str | None = None
        """The search that the selected keywords stand for."""
        self.order = icon_button("sort-numeric-descending", "Most used first", self._sort)
        self.order.setCheckable(True)
        self.add = icon_button("plus", "Add keywords…", self.ask_for_keywords)
        self.lock = icon_button(
            "lock-open-variant-outline", "Lock the vocabulary", self.toggle_lock
        )
        self.lock.setCheckable(True)
        self.more = label("", "muted", wrap=True)
        self.box = _FilterBox(placeholderText="Find or add a keyword", clearButtonEnabled=True)
        self.box.setAccessibleName("Find or add a keyword")
        self.tree = KeywordTree(opened)
        self.empty = EmptyState("tag-multiple-outline", "")
        self.commands = Commands(opened, self.tree)
        self.menu = QMenu(self)
        for group in self.commands.groups:
            self.menu.addActions(group)
            self.menu.addSeparator()
        Hotkeys(opened, self)
        self._lay_out()
        self.box.textChanged.connect(self._filter)
        self.box.returnPressed.connect(self._enter)
        self.box.stepped_down.connect(self._choose_first)
        self.box.list_pasted.connect(self.ask_for_keywords)
        self.tree.chosen.connect(self._search)
        self.tree.doubleClicked.connect(self.commands.review.trigger)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._offer_commands)
        opened.vocabulary_changed.connect(self._follow_vocabulary)
        opened.focus.query_changed.connect(self._follow_search)
        opened.focus.keyword_changed.connect(self._attend_to_keyword)
        self._looking = Throttle(self, 600, self._attend_to_view)
        for moved in (
            self.tree.verticalScrollBar().valueChanged,
            self.tree.expanded,
            self.box.textChanged,
            opened.arrived,
            opened.vocabulary_changed,
            opened.settings_changed,
        ):
            moved.connect(self._looking.request)
        opened.tasks_changed.connect(self._follow_tasks)
        theme().changed.connect(self._follow_lock)
        self._follow_lock()
        self._show_tree_or_advice()

    def toggle_lock(self) -> None:
        locked = not self._opened.project.catalog.is_locked
        said = "Locked: typing and importing make no keyword." if locked else "Unlocked."
        self._opened.edit(partial(lock, locked=locked), lambda _: self._opened.notify(said))

    def ask_for_keywords(self, text: str = "") -> None:
        AddKeywordsDialog(self._opened, self, text).open()

    def _lay_out(self) -> None:
        top = horizontal(spacing=0, margins=(4, 0, 0, 0))
        top.addWidget(label("Keywords", "heading"), 1)
        top.addWidget(self.order)
        top.addWidget(self.lock)
        top.addWidget(self.add)
        column = vertical(self, spacing=6, margins=(8, 6, 8, 0))
        column.addLayout(top)
        column.addWidget(self.box)
        column.addWidget(self.tree, 1)
        column.addWidget(self.more)
        column.addWidget(self.empty, 1)

    def _follow_lock(self) -> None:
        locked = self._opened.project.catalog.is_locked
        self.lock.setChecked(locked)
        self.lock.setIcon(theme().icon("lock-outline" if locked else "lock-open-variant-outline"))
        self.lock.setToolTip(f"{'Unlock' if locked else 'Lock'} the vocabulary")
        self.add.setEnabled(not locked)
        self.box.setPlaceholderText("Find a keyword" if locked else "Find or add a keyword")

    def _attend_to_keyword(self) -> None:
        keyword = self._opened.focus.keyword
        if keyword is not None and attend(self._opened.project, [keyword]):
            self._opened.learning.training.changed([keyword])

    def _attend_to_view(self) -> None:
        self._opened.learning.terms.watch(self.tree.in_view())

    def _follow_tasks(self) -> None:
        self._opened.learning.terms.may_read_on = not self._opened.tasks

    def _filter(self, text: str) -> None:
        self.tree.filter(text)
        self._show_tree_or_advice()

    def _show_tree_or_advice(self) -> None:
        listed = self.tree.model().rowCount() > 0
        left_off = self.tree.branches.left_off
        self.more.setText(f"{left_off:,} more match. Type on to narrow them.")
        self.more.setVisible(left_off > 0)
        if self._opened.project.catalog.is_locked and not listed:
            vocabulary = self._opened.project.vocabulary
            nearest = " or ".join(
                f"“{vocabulary[k].name}”" for k in vocabulary.nearest(self.box.text())
            )
            advice = f"Did you mean {nearest}?" if nearest else "The vocabulary is locked."
            self.empty.say("No such keyword", advice)
        elif self.box.text().strip():
            self.empty.say("No such keyword", "Press Enter to add it.", "Add it", self._enter)
        else:
            advice = "Type one above and press Enter, paste a list, or start from everyday ones."
            self.empty.say("No keywords yet", advice, "Add keywords…", self.ask_for_keywords)
        self.tree.setVisible(listed)
        self.empty.setVisible(not listed)

    def _enter(self) -> None:
        """Enter means the text exactly, so that “car” can be added beside “carrot”."""
        opened, text = self._opened, self.box.text()
        if not text.strip():
            opened.show_view("review", "keyword")
            return
        vocabulary = opened.project.vocabulary
        self.box.clear()
        if found := next(iter(vocabulary.named(text)), vocabulary.alias_owner(text)):
            self._choose(found)
        elif has_commas(text):
            self.ask_for_keywords(text)
        else:
            opened.edit(lambda project: add_keywords(project, [text]), self._added)

    def _added(self, keywords: list[int]) -> None:
        """The keyboard stays here: on a sheet, the letters of the next keyword would be answers."""
        show_first_suggestions(self._opened, keywords)
        self.box.setFocus()
        name = self._opened.project.vocabulary[keywords[0]].name
        self._opened.notify(f"Added “{name}”. Type another, or press Enter to review it.")

    def _choose_first(self) -> None:
        vocabulary, typed = self._opened.project.vocabulary, fold(self.box.text())
        if listed := list(self.tree.listed()):
            self._choose(next((k for k in listed if typed in fold(vocabulary[k].name)), listed[0]))

    def _choose(self, keyword: int) -> None:
        self.tree.setCurrentIndex(self.tree.reveal(keyword))
        self.tree.setFocus()
        self._search()

    def _search(self) -> None:
        keywords, focus = self.tree.selected(), self._opened.focus
        self._query = focus.keyword_query = self._written(keywords)
        focus.search(self._query)
        focus.set_keyword(next(iter(keywords), None))

    def _written(self, keywords: list[int]) -> str:
        vocabulary = self._opened.project.vocabulary
        return " or ".join(quote(vocabulary.label(k)) for k in keywords if k in vocabulary)

    def _follow_search(self) -> None:
        if self._query is not None and self._opened.focus.query != self._query:
            self._query = None
            self.tree.clearSelection()

    def _follow_vocabulary(self) -> None:
        """The gallery must not be left searching for a name that is gone."""
        self._follow_lock()
        self._show_tree_or_advice()
        if (
            self._query
            and not self.box.text()
            and self._query != self._written(self.tree.selected())
        ):
            self._search()

    def _sort(self) -> None:
        self.tree.by_count = self.order.isChecked()
        self.tree.rebuild()

    def _offer_commands(self, place: QPoint) -> None:
        if self.tree.selected():
            self.menu.popup(self.tree.viewport().mapToGlobal(place))


class _FilterBox(QLineEdit):
    stepped_down = Signal()
    list_pasted = Signal(str)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        pasted = QApplication.clipboard().text() if event == QKeySequence.StandardKey.Paste else ""
        if "\n" in pasted.strip():
            self.list_pasted.emit(pasted)
        elif event.key() == Qt.Key.Key_Down:
            self.stepped_down.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
        else:
            super().keyPressEvent(event)
